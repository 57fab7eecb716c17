package prepared

import (
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/gotype"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Row is one row of a result, in buffers that are reused.
type Row struct {
	fn.Context
	output  []types.Field
	columns []*vector.Vector
	index   vector.Row
	err     error
}

// IsNull reports whether a column is NULL.
func (r *Row) IsNull(column int) bool { return r.columns[column].Nulls()[r.index&vector.Mask] }

// Value returns a column in its layout.
func Value[T value.Scalar](r *Row, column int) T {
	return vector.Values[T](r.columns[column])[r.index&vector.Mask]
}

// Decode sets a zero value to a column. If it does not fit, the query fails.
func Decode[T any](r *Row, column int, codec gotype.Typed[T], to *T) {
	if err := codec.Decode(&r.Context, r.columns[column].Cell(r.index), to); err != nil && r.err == nil {
		r.err = gotype.Explain(err, "column %s", types.QuoteName(r.output[column].Name))
	}
}

// Reader copies a row to a zero T.
type Reader[T any] func(from *Row, to *T)

func (read Reader[T]) append(all []T, from *Row, rows []vector.Row) ([]T, error) {
	start := len(all)
	all = slices.Grow(all, len(rows))[:start+len(rows)]
	for n, i := range rows {
		from.index = i
		read(from, &all[start+n])
	}
	return all, from.err
}

// Many returns all the rows.
func Many[T any](ctx context.Context, c *Call, read Reader[T]) ([]T, error) {
	var all []T
	err := c.run(ctx, func(from *Row, rows []vector.Row) (err error) {
		all, err = read.append(all, from, rows)
		return err
	})
	if err != nil {
		return nil, err
	}
	return all, nil
}

var errEnough = errors.New("no more rows are wanted")

// One returns the first row, or [ErrNoRows].
func One[T any](ctx context.Context, c *Call, read Reader[T]) (T, error) {
	var first []T
	var none T
	err := c.run(ctx, func(from *Row, rows []vector.Row) (err error) {
		if first == nil {
			first, _ = read.append(nil, from, rows[:1])
		}
		if from.err != nil {
			return from.err
		}
		return errEnough
	})
	switch {
	case err == nil:
		return none, ErrNoRows
	case errors.Is(err, errEnough):
		return first[0], nil
	default:
		return none, err
	}
}

// Iter runs the query each time it is ranged over. The loop's body runs on the caller's goroutine, while the workers
// make the next batch; however the loop ends, they have stopped by then. An error is the last thing yielded.
func Iter[T any](ctx context.Context, c *Call, read Reader[T]) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		batches := make(chan []T)
		var failure error
		go func() {
			defer close(batches)
			failure = c.run(ctx, func(from *Row, rows []vector.Row) error {
				batch, err := read.append(nil, from, rows)
				if err != nil {
					return err
				}
				batches <- batch
				return context.Cause(ctx)
			})
		}()
		defer func() {
			cancel()
			for range batches { // until the workers have stopped
			}
		}()
		for batch := range batches {
			for _, row := range batch {
				if !yield(row, nil) {
					return
				}
			}
		}
		if failure != nil {
			var none T
			yield(none, failure)
		}
	}
}
