// Command service serves a shop's reports as JSON, and records and reports its billing, by queries that were compiled into it.
package main

import (
	"context"
	"embed"
	"flag"
	"log"
	"log/slog"
	"net/http"
	"time"

	"github.com/sqlc-go/sqlc-go/examples/service/shop"
	"github.com/sqlc-go/sqlc-go/runtime/observe"
	"github.com/sqlc-go/sqlc-go/runtime/prepared"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet"
)

//go:embed orders.parquet
var sample embed.FS

var customers = []shop.Customer{
	{ID: 1, Email: "one@example.com"},
	{ID: 2, Email: "two@example.org"},
	{ID: 3, Email: "three@example.com"},
	{ID: 4, Email: "four@example.net"},
}

var inUTC = prepared.WithTimeZone(time.UTC)

func logQuery(ctx context.Context, q observe.Query) {
	slog.InfoContext(ctx, "query", "name", q.Name, "elapsed", q.Elapsed, "rows", q.Rows, "files", q.FilesRead, "error", q.Err)
}

func main() {
	address := flag.String("listen", "localhost:8080", "the address to serve on")
	path := flag.String("orders", "", "a Parquet file or folder of orders (default: a few that are built in)")
	events := flag.String("events", "events", "the folder in which billing events are kept")
	flag.Parse()
	orders := parquet.TableFS(sample, "orders.parquet")
	if *path != "" {
		orders = parquet.Table(*path)
	}
	options := []prepared.Option{inUTC, prepared.WithObserver(logQuery)}
	mux := http.NewServeMux()
	shopService{shop.New(shop.Tables{Orders: orders, Customers: source.Slice(customers)}, options...)}.addRoutes(mux)
	newBillingService(parquet.Table(*events), options...).addRoutes(mux)
	server := &http.Server{Addr: *address, Handler: mux, ReadHeaderTimeout: 10 * time.Second}
	log.Printf("try http://%s/domains?since=2026-01-01", *address)
	log.Fatal(server.ListenAndServe())
}
