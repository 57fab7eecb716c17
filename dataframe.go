package sqlcgo

import (
	"context"
	"io"

	"github.com/sqlc-go/sqlc-go/internal/engine"
	"github.com/sqlc-go/sqlc-go/runtime/output"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// DataFrame is a query that has been analysed, and runs each time that its rows are asked for.
// That of a statement with no result has no columns and no rows.
type DataFrame struct {
	session *Session
	result  *engine.Result
	err     error
}

// Batch is some rows of a result. It is valid until the function that is given it returns.
type Batch struct {
	Columns []*vector.Vector
	Rows    []vector.Row // the positions in Columns that hold rows
}

// Err returns what is wrong with the query. Every action returns it too.
func (df *DataFrame) Err() error { return df.err }

// Schema returns the columns.
func (df *DataFrame) Schema() []types.Field {
	if df.result == nil {
		return nil
	}
	return df.result.Schema()
}

// EachBatch runs the query and calls visit with its rows, in order, until that returns an error.
func (df *DataFrame) EachBatch(ctx context.Context, visit func(Batch) error) error {
	if df.result == nil {
		return df.err
	}
	return df.session.whileOpen(ctx, func(ctx context.Context) error {
		return df.result.Each(ctx, func(columns []*vector.Vector, rows []vector.Row) error { return visit(Batch{columns, rows}) })
	})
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
