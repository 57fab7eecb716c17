package main

import (
	"context"
	"fmt"
	"testing"

	"github.com/prometheus/client_golang/prometheus"
	"go.opentelemetry.io/otel/codes"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"

	sqlcgo "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/runtime/observe"
)

// runQueries runs one that reads a file, and one that fails.
func runQueries(ctx context.Context, t *testing.T, observer observe.Observer) {
	s, err := sqlcgo.Open(sqlcgo.WithObserver(observer))
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	if err := s.Exec(observe.WithName(ctx, "Spent"), "SELECT sum(total) FROM parquet.`../shop/orders.parquet`"); err != nil {
		t.Fatal(err)
	}
	if err := s.Exec(observe.WithName(ctx, "Ratio"), "SELECT 1 / id FROM range(1)"); err == nil {
		t.Fatal("it divided by zero")
	}
}

func TestEachQueryIsASpan(t *testing.T) {
	recorder := tracetest.NewSpanRecorder()
	tracer := sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(recorder)).Tracer("test")
	ctx, request := tracer.Start(t.Context(), "request")
	runQueries(ctx, t, spanObserver(tracer))
	spans := recorder.Ended()
	if len(spans) != 2 {
		t.Fatalf("there are %d spans", len(spans))
	}
	if spent := spans[0]; spent.Name() != "Spent" || !spent.Parent().Equal(request.SpanContext()) || !spent.EndTime().After(spent.StartTime()) {
		t.Errorf("the first is %+v", spent)
	}
	if status := spans[1].Status(); status.Code != codes.Error || status.Description != "DIVIDE_BY_ZERO" {
		t.Errorf("the second has the status %+v", status)
	}
}

func TestQueriesAreCounted(t *testing.T) {
	registry := prometheus.NewRegistry()
	runQueries(t.Context(), t, metricObserver(registry))
	families, err := registry.Gather()
	if err != nil {
		t.Fatal(err)
	}
	var counted []string
	for _, family := range families {
		for _, metric := range family.GetMetric() {
			if metric.GetCounter().GetValue() > 0 || metric.GetHistogram().GetSampleCount() > 0 {
				counted = append(counted, family.GetName()+" "+metric.GetLabel()[0].GetValue())
			}
		}
	}
	const want = "[sqlc_query_seconds DIVIDE_BY_ZERO sqlc_query_seconds ok sqlc_read_bytes_total Spent]"
	if fmt.Sprint(counted) != want {
		t.Errorf("got %v", counted)
	}
}
