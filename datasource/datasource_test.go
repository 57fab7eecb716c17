package datasource_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strconv"
	"strings"
	"testing"

	sqlcgo "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/datasource"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// squares has the numbers below a limit, and the square of each.
type squares struct{ limit int64 }

func (squares) Schema(context.Context) ([]types.Field, error) {
	return []types.Field{{Name: "n", Type: types.BigInt}, {Name: "square", Type: types.BigInt}}, nil
}

func (s squares) Size(context.Context) (int64, error) { return s.limit, nil }

func (s squares) rows(from int64, columns []string) datasource.Rows {
	return func(yield func([]any, error) bool) {
		row := make([]any, len(columns))
		for n := from; n < s.limit; n++ {
			for i, column := range columns {
				row[i] = map[string]int64{"n": n, "square": n * n}[column]
			}
			if !yield(row, nil) {
				return
			}
		}
	}
}

type full struct{ squares }

func (s full) Scan(context.Context) datasource.Rows { return s.rows(0, []string{"n", "square"}) }

type pruned struct{ squares }

func (s pruned) ScanColumns(_ context.Context, columns []string) datasource.Rows {
	fmt.Println("reading", columns)
	return s.rows(0, columns)
}

type filtered struct{ squares }

func (s filtered) ScanFiltered(_ context.Context, columns []string, filters []datasource.Filter) datasource.Rows {
	var from int64
	for _, filter := range filters {
		if filter.Column == "n" && filter.Op == source.Greater {
			from = max(from, filter.Values[0].(int64))
		}
	}
	fmt.Println("reading", columns, "from", from)
	return s.rows(from, columns)
}

type whole struct{ squares }

func (s whole) ScanExprs(_ context.Context, columns []string, filters []ir.Expr) datasource.Rows {
	fmt.Println("reading", columns, "where", ir.List(new(ir.Printer), filters))
	return s.rows(0, columns)
}

func show(relation datasource.Relation, column, condition string) {
	s, err := sqlcgo.Open()
	if err != nil {
		log.Fatal(err)
	}
	defer s.Close()
	df := s.FromSource(datasource.Table(relation)).Where(condition).Select(column)
	fmt.Println(sqlcgo.Collect[int](context.Background(), df))
}

func ExampleProvider() {
	provider := datasource.Provider("squares", func(options source.Options) (datasource.Relation, error) {
		limit, err := strconv.ParseInt(options.Text("limit", "10"), 10, 64)
		return full{squares{limit}}, err
	})
	s, err := sqlcgo.Open(sqlcgo.WithProvider(provider))
	if err != nil {
		log.Fatal(err)
	}
	defer s.Close()

	ctx := context.Background()
	fmt.Println(sqlcgo.Collect[int](ctx, s.Read().Format("squares").Option("limit", 4).Load().Select("square")))
	if err := s.Exec(ctx, "CREATE TEMPORARY VIEW many USING squares OPTIONS (limit '3000')"); err != nil {
		log.Fatal(err)
	}
	fmt.Println(sqlcgo.Collect[int](ctx, s.SQL("SELECT max(square) FROM many")))
	// Output:
	// [0 1 4 9] <nil>
	// [8994001] <nil>
}

func ExamplePrunedScan() {
	show(pruned{squares{5}}, "square", "square > 4")
	// Output:
	// reading [square]
	// [9 16] <nil>
}

func ExampleFilteredScan() {
	show(filtered{squares{1000}}, "n", "n > 997")
	// Output:
	// reading [n] from 997
	// [998 999] <nil>
}

func ExampleExprScan() {
	show(whole{squares{5}}, "n", "square = n + n")
	// Output:
	// reading [n square] where (square = (n + n))
	// [0 2] <nil>
}

type faulty struct {
	squares
	row []any
	err error
}

func (f faulty) Scan(context.Context) datasource.Rows {
	return func(yield func([]any, error) bool) { _ = yield([]any{1, 1}, nil) && yield(f.row, f.err) }
}

func TestFaultsAreNamed(t *testing.T) {
	s, _ := sqlcgo.Open()
	defer s.Close()
	for want, relation := range map[string]datasource.Relation{
		"row 2 of the source: it has 1 values": faulty{row: []any{1}},
		"column square: it may not be NULL":    faulty{row: []any{1, nil}},
		"string cannot stand for BIGINT":       faulty{row: []any{"one", 1}},
		"the line is down":                     faulty{err: errors.New("the line is down")},
		"none of the four methods":             squares{},
	} {
		rows, err := sqlcgo.Collect[sqlcgo.Row](t.Context(), s.FromSource(datasource.Table(relation)))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, %v; want %q", rows, err, want)
		}
	}
}
