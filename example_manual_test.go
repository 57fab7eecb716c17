package sqlcgo_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math"
	"strings"

	sqlcgo "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/runtime/observe"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

func ExampleDataFrame() {
	ctx := context.Background()
	s := must(sqlcgo.Open())
	defer s.Close()

	orders := s.Read().Parquet("examples/shop/orders.parquet")
	customers := s.Read().Parquet("examples/shop/customers.parquet")
	df := orders.Join(customers, orders.Col("customer_id").Eq(customers.Col("id"))).
		Where(orders.Col("total").Gt(400)).
		GroupBy("region").Agg(sqlcgo.Count("*").As("orders")).
		OrderBy(sqlcgo.Desc("orders")).Limit(1)
	if err := df.Show(ctx); err != nil {
		log.Fatal(err)
	}
	// Output:
	// +--------+--------+
	// | region | orders |
	// +--------+--------+
	// | north  |    154 |
	// +--------+--------+
}

func ExampleSession_Prepare() {
	ctx := context.Background()
	s := must(sqlcgo.Open(sqlcgo.WithEngine(sqlcgo.Interpret)))
	defer s.Close()

	multiples, err := s.Prepare(ctx, "SELECT id FROM range(1, 100) WHERE id % ? = 0 ORDER BY id LIMIT ?")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(sqlcgo.Collect[int](ctx, multiples.With(7, 3)))
	// Output: [7 14 21] <nil>
}

func ExampleTable1() {
	ctx := context.Background()
	s := must(sqlcgo.Open())
	defer s.Close()

	if err := s.RegisterFunction("words", sqlcgo.Table1(strings.FieldsSeq)); err != nil {
		log.Fatal(err)
	}
	fmt.Println(sqlcgo.Collect[string](ctx, s.SQL("SELECT value FROM words('to be or not')")))
	// Output: [to be or not] <nil>
}

// GeoMean is the state of a geometric mean.
type GeoMean struct{ logs, n float64 }

func (g *GeoMean) Add(x float64) {
	g.logs += math.Log(x)
	g.n++
}

func (g *GeoMean) Merge(later *GeoMean) {
	g.logs += later.logs
	g.n += later.n
}

func (g *GeoMean) Result() *float64 {
	if g.n == 0 {
		return nil
	}
	return new(math.Exp(g.logs / g.n))
}

func ExampleAggregate1() {
	ctx := context.Background()
	s := must(sqlcgo.Open())
	defer s.Close()

	geoMean := sqlcgo.Aggregate1((*GeoMean).Add, (*GeoMean).Merge, (*GeoMean).Result)
	if err := s.RegisterFunction("geo_mean", geoMean); err != nil {
		log.Fatal(err)
	}
	fmt.Println(sqlcgo.Collect[float64](ctx, s.SQL("SELECT round(geo_mean(x), 6) FROM VALUES (2), (8) AS t(x)")))
	// Output: [4] <nil>
}

func ExampleSession_Guest() {
	ctx := context.Background()
	s := must(sqlcgo.Open())
	defer s.Close()
	if err := s.Register("orders", parquet.Table("examples/shop/orders.parquet")); err != nil {
		log.Fatal(err)
	}

	tenant, err := s.Guest(sqlcgo.GuestConfig{Tables: []string{"orders"}, MemoryLimit: 64 << 20, MaxRows: 10_000})
	if err != nil {
		log.Fatal(err)
	}
	defer tenant.Close()
	fmt.Println(sqlcgo.Collect[sqlcgo.Row](ctx, tenant.SQL("SELECT count(*) FROM orders")))

	_, err = sqlcgo.Collect[sqlcgo.Row](ctx, tenant.SQL("SELECT * FROM parquet.`examples/shop/customers.parquet`"))
	if refusal, ok := errors.AsType[*sqlerr.Error](err); ok {
		fmt.Println(refusal.Class)
	}
	// Output:
	// [[2000]] <nil>
	// INSUFFICIENT_PERMISSIONS
}

func ExampleWithObserver() {
	s := must(sqlcgo.Open(sqlcgo.WithObserver(func(_ context.Context, q observe.Query) {
		fmt.Println(q.Name, "gave", q.Rows, "rows from", q.FilesRead, "file")
	})))
	defer s.Close()

	ctx := observe.WithName(context.Background(), "Regions")
	must(sqlcgo.Collect[string](ctx, s.SQLContext(ctx, "SELECT DISTINCT region FROM parquet.`examples/shop/customers.parquet`")))
	// Output: Regions gave 4 rows from 1 file
}
