// Command tenants lets each customer of a shop run its own SQL over its own orders, and the shop's compiled reports.
//
//	go build -o tenants ./examples/tenants
//	sqlc-go build --plugin --for tenants -o reports.so examples/tenants/reports.sql
//	TENANT_KEYS=secret=7 ./tenants -reports reports.so
//	curl -u :secret localhost:8080/sql -d 'SELECT count(*) AS orders FROM orders'
//	curl -u :secret localhost:8080/reports/Monthly
//
// It loads the reports again when it gets SIGHUP.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"log/slog"
	"net/http"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
	"time"

	sqlcgo "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/runtime/observe"
)

func main() {
	address := flag.String("listen", "localhost:8080", "the address to serve on")
	orders := flag.String("orders", "examples/shop/orders.parquet", "a Parquet file or folder of all customers' orders")
	reports := flag.String("reports", "", "a plugin of reports")
	flag.Parse()
	log.Fatal(serve(*address, *orders, *reports))
}

func serve(address, orders, reports string) error {
	customers, err := parseKeys(os.Getenv("TENANT_KEYS"))
	if err != nil {
		return err
	}
	host, err := sqlcgo.Open(sqlcgo.WithObserver(logQuery))
	if err != nil {
		return err
	}
	defer host.Close()
	all, err := admit(host, host.Read().Parquet(orders), customers)
	if err != nil {
		return err
	}
	if reports != "" {
		if err := all.loadReports(reports); err != nil {
			return err
		}
		go reloadOnHangup(all, reports)
	}
	server := &http.Server{Addr: address, Handler: all.routes(), ReadHeaderTimeout: 10 * time.Second}
	return server.ListenAndServe()
}

// parseKeys reads KEY=CUSTOMER,KEY=CUSTOMER.
func parseKeys(text string) (map[string]int64, error) {
	customers := map[string]int64{}
	for i, pair := range strings.Split(text, ",") {
		key, number, _ := strings.Cut(pair, "=")
		customer, err := strconv.ParseInt(number, 10, 64)
		if err != nil || key == "" {
			return nil, fmt.Errorf("entry %d of TENANT_KEYS is not KEY=CUSTOMER", i+1)
		}
		customers[key] = customer
	}
	return customers, nil
}

func reloadOnHangup(all tenants, path string) {
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	for range hangups {
		if err := all.loadReports(path); err != nil {
			slog.Error("the old reports stay in use", "error", err)
		}
	}
}

func logQuery(ctx context.Context, q observe.Query) {
	slog.InfoContext(ctx, "query", "tenant", q.Guest, "name", q.Name, "elapsed", q.Elapsed, "rows", q.Rows, "error", q.Err)
}
