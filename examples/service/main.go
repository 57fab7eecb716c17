// Command service serves reports as JSON, from queries that were compiled into it.
package main

import (
	"embed"
	"flag"
	"log"
	"net/http"
	"time"

	"github.com/sqlc-go/sqlc-go/examples/service/shop"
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

func main() {
	address := flag.String("listen", "localhost:8080", "the address to serve on")
	path := flag.String("orders", "", "a Parquet file or folder of orders (default: a few that are built in)")
	flag.Parse()
	orders := parquet.TableFS(sample, "orders.parquet")
	if *path != "" {
		orders = parquet.Table(*path)
	}
	queries := shop.New(shop.Tables{Orders: orders, Customers: source.Slice(customers)}, prepared.WithTimeZone(time.UTC))
	server := &http.Server{Addr: *address, Handler: routes(queries), ReadHeaderTimeout: 10 * time.Second}
	log.Printf("try http://%s/domains?since=2026-01-01", *address)
	log.Fatal(server.ListenAndServe())
}
