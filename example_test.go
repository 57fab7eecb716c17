package sqlcgo_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	sqlcgo "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/physical"
	"github.com/sqlc-go/sqlc-go/ir/rule"
)

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

func ExampleDataFrame_Join() {
	s := must(sqlcgo.Open())
	defer s.Close()

	emp := sqlcgo.FromSlice(s, employees)
	boss := emp.As("boss")
	df := emp.Join(boss, emp.Col("boss").Eq(boss.Col("id"))).
		GroupBy(boss.Col("name")).Agg(sqlcgo.Count("*").As("reports")).
		OrderBy(sqlcgo.Desc("reports"))

	type manager struct {
		Name    string
		Reports int
	}
	fmt.Println(sqlcgo.Collect[manager](context.Background(), df))
	// Output: [{Ada 2} {Cyd 1}] <nil>
}

func ExampleFlatMap() {
	s := must(sqlcgo.Open())
	defer s.Close()

	lines := sqlcgo.FromSlice(s, []string{"to be or not", "to be"})
	counts := sqlcgo.FlatMap(lines, strings.FieldsSeq).GroupBy("value").Count().Where("count > 1").OrderBy("value")
	for row, err := range sqlcgo.Rows[sqlcgo.Row](context.Background(), counts) {
		fmt.Println(row, err)
	}
	// Output:
	// [be 2] <nil>
	// [to 2] <nil>
}

func ExampleSession_RegisterFunction() {
	s := must(sqlcgo.Open())
	defer s.Close()

	domain := func(email string) string { return email[strings.LastIndex(email, "@")+1:] }
	if err := s.RegisterFunction("domain", sqlcgo.Func1(domain)); err != nil {
		log.Fatal(err)
	}
	fmt.Println(sqlcgo.Collect[string](context.Background(), s.SQL("SELECT domain(?)", "ada@example.com")))
	// Output: [example.com] <nil>
}

// This rule lets queries keep using the old name of a function.
func ExampleWithAnalyzerRule() {
	rename := rule.Exprs("strlen", func(call *syntax.Call) ir.Expr {
		if call.Name != "strlen" {
			return call
		}
		renamed := *call
		renamed.Name = "length"
		return &renamed
	})
	s := must(sqlcgo.Open(sqlcgo.WithAnalyzerRule(rename)))
	defer s.Close()

	fmt.Println(sqlcgo.Collect[int](context.Background(), s.SQL("SELECT strlen('four') + (SELECT strlen('a'))")))
	// Output: [5] <nil>
}

// This rule knows something of a Go function that the optimizer cannot: applied twice, it changes nothing.
func ExampleWithOptimizerRule() {
	cancel := rule.Exprs("cancelFlips", func(outer *ir.Call) ir.Expr {
		if outer.Func.Name == "flip" {
			if inner, ok := outer.Args[0].(*ir.Call); ok && inner.Func == outer.Func {
				return inner.Args[0]
			}
		}
		return outer
	})
	s := must(sqlcgo.Open(sqlcgo.WithOptimizerRule(cancel)))
	defer s.Close()
	if err := s.RegisterFunction("flip", sqlcgo.Func1(func(n int64) int64 { return ^n })); err != nil {
		log.Fatal(err)
	}

	df := s.SQL("SELECT flip(flip(flip(id))) AS n FROM range(2)")
	fmt.Print(must(df.Explain(context.Background(), sqlcgo.Optimized)))
	// Output:
	// Project [flip(id) AS n]
	//   Range [id] (0, 2, 1)
}

// This strategy joins by a nested loop when the right side is a few rows that are written out.
func ExampleWithStrategy() {
	tinyJoin := func(logical ir.Plan, planInput func(ir.Plan) ir.Plan) ir.Plan {
		join, ok := logical.(*ir.Join)
		if !ok || join.Kind != ir.Inner {
			return nil
		}
		if values, ok := join.Right.(*ir.Values); !ok || len(values.Rows) > 2 {
			return nil
		}
		return &physical.Join{Kind: ir.Inner, Left: planInput(join.Left), Right: planInput(join.Right), Residual: join.Cond}
	}
	s := must(sqlcgo.Open(sqlcgo.WithStrategy("tinyJoin", tinyJoin)))
	defer s.Close()

	df := s.SQL("SELECT * FROM range(1000) JOIN VALUES (7L) ON id = col1")
	plan, _, _ := strings.Cut(must(df.Explain(context.Background())), "\n")
	fmt.Println(plan)
	fmt.Println(sqlcgo.Collect[sqlcgo.Row](context.Background(), df))
	// Output:
	// NestedLoopJoin inner where [(id = col1)]
	// [[7 7]] <nil>
}
