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

// collector copies the rows of one run.
type collector[T any] struct {
	from Row
	read Reader[T]
	all  []T

	// These are for a :one query.
	only  T
	taken bool
}

func (c *collector[T]) append(columns []*vector.Vector, rows []vector.Row) error {
	start := len(c.all)
	c.all = slices.Grow(c.all, len(rows))[:start+len(rows)]
	c.from.columns = columns
	for n, i := range rows {
		c.from.index = i
		c.read(&c.from, &c.all[start+n])
	}
	return c.from.err
}

var errEnough = errors.New("no more rows are wanted")

func (c *collector[T]) takeFirst(columns []*vector.Vector, rows []vector.Row) error {
	if !c.taken { // another worker may come before it learns that the run has ended
		c.taken = true
		c.from.columns, c.from.index = columns, rows[0]
		c.read(&c.from, &c.only)
	}
	if c.from.err != nil {
		return c.from.err
	}
	return errEnough
}

// Many returns all the rows.
func Many[T any](ctx context.Context, c *Call, read Reader[T]) ([]T, error) {
	e, counted := c.begin(ctx)
	rows := &collector[T]{read: read}
	if err := e.read(counted, &rows.from, rows.append); err != nil {
		e.end(ctx, 0, err)
		return nil, err
	}
	e.end(ctx, int64(len(rows.all)), nil)
	return rows.all, nil
}

// One returns the first row, or [ErrNoRows]. To an observer, finding none is no failure.
func One[T any](ctx context.Context, c *Call, read Reader[T]) (T, error) {
	var none T
	e, counted := c.begin(ctx)
	rows := &collector[T]{read: read}
	switch err := e.read(counted, &rows.from, rows.takeFirst); {
	case err == nil:
		e.end(ctx, 0, nil)
		return none, ErrNoRows
	case errors.Is(err, errEnough):
		e.end(ctx, 1, nil)
		return rows.only, nil
	default:
		e.end(ctx, 0, err)
		return none, err
	}
}

// Iter runs the query each time it is ranged over. The loop's body runs on the caller's goroutine, while the workers
// make the next batch; however the loop ends, they have stopped by then. An error is the last thing yielded.
func Iter[T any](ctx context.Context, c *Call, read Reader[T]) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		e, counted := c.begin(ctx)
		var yielded int64
		var failure error // stays nil if the loop is left early
		defer func() { e.end(ctx, yielded, failure) }()

		s := startStream(counted, &e, read)
		defer s.stop()
		for batch := range s.batches {
			for _, row := range batch {
				yielded++
				if !yield(row, nil) {
					return
				}
			}
		}
		failure = s.err
		if failure != nil {
			var none T
			yield(none, failure)
		}
	}
}

// stream is a query that runs beside its reader.
type stream[T any] struct {
	batches chan []T
	err     error // is set when batches is closed
	cancel  context.CancelFunc
}

func startStream[T any](ctx context.Context, e *execution, read Reader[T]) *stream[T] {
	ctx, cancel := context.WithCancel(ctx)
	s := &stream[T]{batches: make(chan []T), cancel: cancel}
	go func() {
		defer close(s.batches)
		made := &collector[T]{read: read}
		s.err = e.read(ctx, &made.from, func(columns []*vector.Vector, rows []vector.Row) error {
			made.all = nil
			if err := made.append(columns, rows); err != nil {
				return err
			}
			s.batches <- made.all
			return context.Cause(ctx)
		})
	}()
	return s
}

func (s *stream[T]) stop() {
	s.cancel()
	for range s.batches { // until the workers have stopped
	}
}
