package analyzer_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sqlc-go/sqlc-go/frontend/analyzer"
	"github.com/sqlc-go/sqlc-go/frontend/builtin"
	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/frontend/parser"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/backend/interp"
	"github.com/sqlc-go/sqlc-go/internal/check"
	"github.com/sqlc-go/sqlc-go/internal/registry"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/rule"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

func newAnalyzer(t *testing.T) *analyzer.Analyzer {
	t.Helper()
	schema, err := parser.Schema("id BIGINT, buyer STRING, total DECIMAL(12,2), day DATE, tags ARRAY<STRING>")
	if err != nil {
		t.Fatal(err)
	}
	names, orders := catalog.New(), catalog.NewTable(nil, schema.Fields, nil)
	if err := names.CreateTable(catalog.Name{"orders"}, orders, catalog.Permanent, catalog.Fail); err != nil {
		t.Fatal(err)
	}
	binder := &builtin.Binder{Functions: registry.Builtins, Evaluate: interp.Evaluator(context.Background(), fn.Settings{Zone: time.UTC})}
	return &analyzer.Analyzer{Catalog: names, Binder: binder}
}

func parse(t *testing.T, sql string) ir.Plan {
	t.Helper()
	statement, err := parser.Statement(parser.Whole(&sqlerr.Source{Name: "test.sql", Text: sql}), parser.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return statement.(*syntax.Query).Plan
}

func analyze(t *testing.T, a *analyzer.Analyzer, plan ir.Plan) ir.Plan {
	t.Helper()
	resolved, err := a.Analyze(t.Context(), plan)
	if err == nil {
		err = check.Plan(resolved)
	}
	if err != nil {
		t.Fatal(err)
	}
	return resolved
}

func TestUnknownNamesGetASuggestion(t *testing.T) {
	for sql, want := range map[string]string{
		"SELECT totl FROM orders":                               "did you mean `total`?",
		"SELECT o.byer FROM orders o":                           "did you mean `o.buyer`?",
		"SELECT * FROM order_s":                                 "did you mean `orders`?",
		"WITH recent AS (SELECT 1) SELECT * FROM resent":        "did you mean `recent`?",
		"SELECT * FROM orders a JOIN orders b USING (buyr)":     "did you mean `buyer`?",
		"SELECT nothing_like_any_of_them FROM orders WHERE 1=1": "",
	} {
		_, err := newAnalyzer(t).Analyze(t.Context(), parse(t, sql))
		if got, ok := errors.AsType[*sqlerr.Error](err); !ok || got.Hint != want || got.Span.Source == nil {
			t.Errorf("%s: got %#v, want a place and the hint %q", sql, err, want)
		}
	}
}

func TestParameterTypesAreInferred(t *testing.T) {
	for sql, want := range map[string]string{
		"SELECT id FROM orders WHERE day >= :p":                     "date",
		"SELECT id FROM orders WHERE buyer IN ('a', :p)":            "string",
		"SELECT id FROM orders WHERE :p IN (SELECT id FROM orders)": "bigint",
		"SELECT id FROM orders LIMIT :p":                            "int",
		"SELECT id + :p FROM orders":                                "bigint",
		"SELECT total * :p FROM orders":                             "decimal(12,2)",
		"SELECT repeat(buyer, :p) FROM orders":                      "int",
		"SELECT CAST(:p AS DOUBLE)":                                 "double",
		"SELECT id FROM orders WHERE :p":                            "boolean",
		"SELECT id FROM orders WHERE :p IS NULL OR buyer = :p":      "string",
		"SELECT id FROM orders WHERE day BETWEEN :p AND day + 1":    "date",
		"SELECT id FROM orders WHERE :p BETWEEN day AND day + 1":    "date",
		"SELECT id FROM orders WHERE buyer LIKE :p":                 "string",
		"SELECT coalesce(:p, total) FROM orders":                    "decimal(12,2)",
		"SELECT * FROM range(:p)":                                   "bigint",
	} {
		t.Run(sql, func(t *testing.T) {
			a := newAnalyzer(t)
			a.InferParams = true
			var got []string
			for node := range tree.All(analyze(t, a, parse(t, sql))) {
				for _, param := range tree.Collect[*ir.Param](ir.Expr(&ir.And{Terms: node.Exprs()})) {
					got = append(got, param.T.String())
				}
			}
			if !slices.Equal(slices.Compact(got), []string{want}) {
				t.Errorf("got %v, want %s", got, want)
			}
		})
	}
}

func TestRefusals(t *testing.T) {
	inferring := newAnalyzer(t)
	inferring.InferParams = true
	for _, test := range []struct {
		analyzer *analyzer.Analyzer
		sql      string
		want     sqlerr.Class
	}{
		{newAnalyzer(t), "SELECT id FROM orders WHERE id = :p", "UNBOUND_SQL_PARAMETER"},
		{inferring, "SELECT :p", "UNBOUND_SQL_PARAMETER"},
		{newAnalyzer(t), "SELECT TRANSFORM(id) USING 'cat' FROM orders", "UNSUPPORTED_FEATURE"},
	} {
		_, err := test.analyzer.Analyze(t.Context(), parse(t, test.sql))
		if got, ok := errors.AsType[*sqlerr.Error](err); !ok || got.Class != test.want {
			t.Errorf("%s: got %v, want %s", test.sql, err, test.want)
		}
	}
}

func TestResolvedPlanIsALeaf(t *testing.T) {
	a := newAnalyzer(t)
	frame := &analyzer.Resolved{Plan: analyze(t, a, parse(t, "SELECT buyer, sum(total) AS spent FROM orders GROUP BY 1 ORDER BY 2"))}
	both := analyze(t, a, &syntax.Join{Kind: ir.Inner, Left: frame, Right: frame, Using: []string{"buyer"}}).Output()
	if len(both) != 3 || both[1] != frame.Output()[1] || both[2] == both[1] || both[2].Name != "spent" {
		t.Errorf("a self-join gave %v; want the left side's own columns, and new ones for the right", both)
	}
	picked := analyze(t, a, &syntax.Select{Input: frame, Items: []ir.Expr{frame.Output()[1]}})
	if !slices.Equal(picked.Output(), frame.Output()[1:]) {
		t.Errorf("selecting a resolved column gave %v", picked.Output())
	}
}

func TestUserRulesSeeUnresolvedTrees(t *testing.T) {
	a := newAnalyzer(t)
	a.Rules = []rule.Rule{rule.Up("renameSales", func(r *syntax.Relation) ir.Plan {
		return &syntax.Relation{Parts: []string{strings.Replace(r.Parts[0], "sales", "orders", 1)}}
	})}
	if plan := analyze(t, a, parse(t, "SELECT * FROM sales")); !tree.Has[*ir.Scan](plan) {
		t.Errorf("got %s", ir.Explain(plan))
	}
}

func repeated(n int, separator string, part func(i int) string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = part(i)
	}
	return strings.Join(parts, separator)
}

// Each of these would give a plan of exponential size if a name were replaced by its definition.
func TestPlansGrowWithTheQuery(t *testing.T) {
	const depth = 60
	for _, sql := range []string{
		"WITH c0 AS (SELECT id FROM orders), " + repeated(depth, ", ", func(i int) string {
			return fmt.Sprintf("c%d AS (SELECT a.id + b.id AS id FROM c%d a, c%[2]d b)", i+1, i)
		}) + " SELECT * FROM c60",
		"SELECT " + strings.Repeat("CASE ", depth) + "id + 1" +
			strings.Repeat(" WHEN 1 THEN 2 WHEN 2 THEN 1 END", depth) + " FROM orders",
		"SELECT id AS c0, " + repeated(depth, ", ", func(i int) string {
			return fmt.Sprintf("c%d + c%[1]d AS c%d", i, i+1)
		}) + " FROM orders GROUP BY id HAVING c60 > 0 ORDER BY c60",
	} {
		if size := len(ir.Explain(analyze(t, newAnalyzer(t), parse(t, sql)))); size > 50*len(sql) {
			t.Errorf("a query of %d bytes gave a plan of %d", len(sql), size)
		}
	}
}
