package source

import (
	"context"
	"iter"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/gotype"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Func returns the [Stream] of the rows that open gives, which are of a type that [Slice] takes. Each statement calls
// open once, with a context that is done when it needs no more rows. An error from the iterator fails the statement.
//
// A row is copied before yield returns, so the iterator may reuse its memory.
func Func[T any](open func(context.Context) iter.Seq2[T, error]) Table {
	schema, err := gotype.Schema[T]()
	if err != nil {
		return Failed(err)
	}
	return Stream(schema, func(ctx context.Context, request Request, sink Sink) error {
		return produceRows(ctx, open, request, sink)
	})
}

func produceRows[T any](ctx context.Context, open func(context.Context) iter.Seq2[T, error], request Request, sink Sink) error {
	binding, err := gotype.Bind[T](request.Columns)
	if err != nil {
		return err
	}
	vectors := VectorsFor(request.Columns)
	var cx fn.Context
	var row T
	number := 0
	for row, err = range open(ctx) {
		if err != nil {
			return err
		}
		number++
		cx.Reset()
		for column, v := range vectors {
			cell, err := binding.Cell(&cx, &row, column)
			if err != nil {
				return gotype.Explain(err, "row %d of the stream", number)
			}
			v.SetCell(0, cell)
		}
		if err := sink(vectors, vector.First(1)); err != nil {
			return err
		}
	}
	return nil
}

// Seq is [Func] for an iterator that only one statement may read, since nothing shows whether it could start again.
func Seq[T any](rows iter.Seq[T]) Table {
	return Seq2(func(yield func(T, error) bool) {
		for row := range rows {
			if !yield(row, nil) {
				return
			}
		}
	})
}

// Seq2 is [Seq] for an iterator that may fail.
func Seq2[T any](rows iter.Seq2[T, error]) Table {
	return oneShot(func(context.Context) iter.Seq2[T, error] { return rows })
}

// Chan is [Seq] for the rows that are sent on a channel until it is closed. A statement that ends before that stops
// receiving, and drops the rows that it has received and not used.
func Chan[T any](rows <-chan T) Table {
	if rows == nil {
		return Failed(sqlerr.New("TABLE_OR_VIEW_NOT_FOUND", "the channel of the table is nil"))
	}
	return oneShot(func(ctx context.Context) iter.Seq2[T, error] {
		return func(yield func(T, error) bool) {
			for {
				select {
				case row, open := <-rows:
					if !open || !yield(row, nil) {
						return
					}
				case <-ctx.Done():
					return
				}
			}
		}
	})
}

// oneShot is [Func] for a function that may be called only once.
func oneShot[T any](open func(context.Context) iter.Seq2[T, error]) Table {
	var guard OneShot
	return Func(func(ctx context.Context) iter.Seq2[T, error] {
		if err := guard.Take(); err != nil {
			return func(yield func(T, error) bool) { yield(*new(T), err) }
		}
		return open(ctx)
	})
}
