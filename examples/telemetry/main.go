// Command telemetry shows an observer that makes each query a span of OpenTelemetry, and counts it for Prometheus.
// It is a module of its own, so that sqlc-go depends on neither.
package main

import (
	"context"
	"errors"
	"flag"
	"log"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"go.opentelemetry.io/otel/exporters/stdout/stdouttrace"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"

	sqlcgo "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/runtime/observe"
	"github.com/sqlc-go/sqlc-go/runtime/output"
)

func main() {
	address := flag.String("listen", "localhost:8080", "the address to serve on")
	flag.Parse()
	log.Fatal(serve(*address))
}

func serve(address string) error {
	exporter, err := stdouttrace.New()
	if err != nil {
		return err
	}
	traces := sdktrace.NewTracerProvider(sdktrace.WithSyncer(exporter))
	spans := spanObserver(traces.Tracer("sqlc-go"))
	metrics := metricObserver(prometheus.DefaultRegisterer)
	s, err := sqlcgo.Open(sqlcgo.WithObserver(func(ctx context.Context, q observe.Query) {
		spans(ctx, q)
		metrics(ctx, q)
	}))
	if err != nil {
		return err
	}

	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.Handler())
	mux.HandleFunc("GET /spent", func(w http.ResponseWriter, r *http.Request) {
		ctx := observe.WithName(r.Context(), "Spent")
		spent := s.SQLContext(ctx, "SELECT sum(total) AS spent FROM parquet.`../shop/orders.parquet`")
		if err := spent.Print(ctx, w, output.JSON); err != nil {
			http.Error(w, "the query failed", http.StatusInternalServerError)
		}
	})
	log.Printf("try http://%s/spent, and then /metrics", address)
	server := &http.Server{Addr: address, Handler: mux, ReadHeaderTimeout: 10 * time.Second}
	return errors.Join(server.ListenAndServe(), s.Close())
}
