package sqlcgo

import (
	"context"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/compile"
	"github.com/sqlc-go/sqlc-go/runtime/output"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Batch is some rows of a result, in the engine's own memory. It is valid until the function that is given it returns.
type Batch struct {
	Columns []*vector.Vector
	Rows    []vector.Row   // the positions in Columns that hold rows
	Zone    *time.Location // the query's time zone
}

// EachBatch runs the query and calls visit with its rows, in order, until that returns an error.
// The calls come one at a time, but from any of the query's goroutines.
func (df *DataFrame) EachBatch(ctx context.Context, visit func(Batch) error) error {
	if df.result == nil {
		return df.err
	}
	return df.session.whileOpen(ctx, func(ctx context.Context) error {
		return df.result.Each(ctx, func(columns []*vector.Vector, rows []vector.Row) error {
			return visit(Batch{Columns: columns, Rows: rows, Zone: df.result.Zone})
		})
	})
}

// Count runs the query for its number of rows.
func (df *DataFrame) Count(ctx context.Context) (int64, error) {
	counts, err := Collect[int64](ctx, df.Agg(Count("*")))
	if err != nil {
		return 0, err
	}
	return counts[0], nil
}

// Print runs the query and writes its rows in a format, such as output.Table or output.CSV.
func (df *DataFrame) Print(ctx context.Context, w io.Writer, format output.Format) error {
	if df.result == nil {
		return df.err
	}
	writer := format(w, df.Schema(), df.result.Zone)
	if err := df.EachBatch(ctx, func(b Batch) error { return writer.Write(b.Columns, b.Rows) }); err != nil {
		return err
	}
	return writer.Finish()
}

// Show prints the first 20 rows as a table on standard output, or as many as are asked for.
func (df *DataFrame) Show(ctx context.Context, rows ...int) error {
	if df.result == nil {
		return df.err
	}
	return df.Limit(firstOr(rows, 20)).Print(ctx, os.Stdout, output.Table)
}

// PrintSchema prints a line for each column on standard output.
func (df *DataFrame) PrintSchema() error {
	for _, column := range df.Schema() {
		line := types.QuoteName(column.Name) + " " + column.Type.SQL()
		if !column.Nullable {
			line += " NOT NULL"
		}
		if _, err := fmt.Println(sqlerr.Printable(line)); err != nil {
			return err
		}
	}
	return df.err
}

// Stage is a point in the compiler at which a query can be shown.
type Stage = compile.Stage

// The stages, in order.
const (
	Analyzed  = compile.Analyzed
	Optimized = compile.Optimized
	Physical  = compile.Physical
	Pipelines = compile.Pipelines
	GoSource  = compile.GoSource
	Measured  = compile.Measured // runs the query, and adds rows, estimates and times to the physical plan
)

// Explain returns the physical plan, or the query as it stands after the stage that is given.
func (df *DataFrame) Explain(ctx context.Context, stage ...Stage) (text string, err error) {
	if df.result == nil {
		return "", df.err
	}
	err = df.session.whileOpen(ctx, func(ctx context.Context) error {
		text, err = df.result.Explain(ctx, firstOr(stage, Physical))
		return err
	})
	return text, err
}

// firstOr reads an optional argument.
func firstOr[T any](given []T, otherwise T) T {
	if len(given) > 0 {
		return given[0]
	}
	return otherwise
}
