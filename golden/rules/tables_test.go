package rules

import (
	"context"
	"math"
	"strings"
	"testing"

	"github.com/sqlc-go/sqlc-go/frontend/analyzer"
	"github.com/sqlc-go/sqlc-go/frontend/builtin"
	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/frontend/parser"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/backend/interp"
	"github.com/sqlc-go/sqlc-go/internal/check"
	"github.com/sqlc-go/sqlc-go/internal/registry"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/optimize"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

type columns = map[string]source.ColumnStatistics

func upTo(n int32) source.ColumnStatistics {
	return source.ColumnStatistics{HasRange: true, Min: value.Pack(int32(1)), Max: value.Pack(n)}
}

// tables has a small star schema with statistics, and tables without.
var tables = []struct {
	name, schema string
	statistics   *source.Statistics
}{
	{"sales", "item_id INT, shop_id INT, buyer_id INT, qty INT, price DECIMAL(9,2), note STRING", &source.Statistics{
		Rows: 10_000_000, Columns: columns{"item_id": upTo(20_000), "shop_id": upTo(100), "buyer_id": upTo(500_000), "qty": upTo(50)},
	}},
	{"items", "id INT NOT NULL, name STRING, brand INT", &source.Statistics{
		Rows: 20_000, Columns: columns{"id": upTo(20_000), "brand": upTo(1000)},
	}},
	{"shops", "id INT NOT NULL, city STRING, region INT", &source.Statistics{
		Rows: 100, Columns: columns{"id": upTo(100), "region": upTo(2)},
	}},
	{"buyers", "id INT NOT NULL, name STRING, age INT", &source.Statistics{
		Rows: 500_000, Columns: columns{"id": upTo(500_000), "age": upTo(100)},
	}},
	{"extremes", "x DOUBLE, n INT", &source.Statistics{
		Rows: 100, Columns: columns{"x": {HasRange: true, Min: value.Pack(-math.MaxFloat64), Max: value.Pack(math.MaxFloat64)}},
	}},
	{"t", "a INT, b INT, k INT NOT NULL, s STRING, f DOUBLE, xs ARRAY<INT>", nil},
	{"nested", "id INT, geo STRUCT<city: STRING, lat: DOUBLE>, items ARRAY<STRUCT<sku: STRING, qty: INT, cents: BIGINT>>, tags ARRAY<STRING>, attrs MAP<STRING, STRING>", nil},
	{"ledger", "account INT NOT NULL, amount DECIMAL(38,2) NOT NULL, rate DECIMAL(38,10) NOT NULL, units BIGINT NOT NULL", nil},
	{"u", "c INT, d INT, m INT NOT NULL", nil},
	{"v", "x INT, y INT", nil},
	{"lines", "order_id INT, qty INT", nil},
	{"orders", "order_id INT, client_id INT, day DATE", nil},
	{"clients", "id INT, name STRING, city STRING, street STRING", nil},
}

var evaluate = interp.Evaluator(context.Background(), fn.Settings{})

// checked is the optimizer with the plan checker after every pass.
var checked = optimize.Optimizer{Functions: registry.Builtins, Evaluate: evaluate, Observe: check.Rewrite}

func analyze(t testing.TB, sql string) ir.Plan {
	t.Helper()
	a := analyzer.Analyzer{Catalog: catalog.New(), Binder: &builtin.Binder{Functions: registry.Builtins, Evaluate: evaluate}}
	for _, table := range tables {
		schema, err := parser.Schema(table.schema)
		must(t, err)
		declared := catalog.NewTable(nil, schema.Fields, table.statistics)
		must(t, a.Catalog.CreateTable(catalog.Name{table.name}, declared, catalog.Temporary, catalog.Fail))
	}
	for name, query := range foreignViews {
		view := catalog.View{Query: parse(t, query), Scope: a.Catalog}
		must(t, a.Catalog.CreateView(catalog.Name{name}, view, catalog.Permanent, catalog.Fail))
	}
	if strings.Contains(sql, "foreign_") {
		a.Catalog, a.Guest = a.Catalog.NewSession(), true
	}
	plan, err := a.Analyze(t.Context(), parse(t, sql))
	must(t, err)
	must(t, check.Plan(plan))
	return plan
}

// foreignViews are another session's. A query that names one is a guest's.
var foreignViews = map[string]string{
	"foreign_whole":    "SELECT a, a + b AS total FROM t",
	"foreign_filtered": "SELECT a, b, a + b AS total FROM t WHERE b > 0",
	"foreign_failing":  "SELECT a FROM t WHERE a / b > 1",
}

func parse(t testing.TB, sql string) ir.Plan {
	t.Helper()
	statement, err := parser.Statement(parser.Whole(&sqlerr.Source{Text: sql}), parser.Options{})
	must(t, err)
	return statement.(*syntax.Query).Plan
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
