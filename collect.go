package sqlcgo

import (
	"context"
	"iter"

	"github.com/sqlc-go/sqlc-go/internal/cursor"
	"github.com/sqlc-go/sqlc-go/internal/govalue"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/gotype"
)

// Row is a row of any query. Each value is nil for NULL, or has the Go type that package runtime/gotype gives first for
// its SQL type. An array or a struct is a []any, and a map is a []gotype.Entry[any, any].
type Row []any

// Collect runs the query and returns its rows. T is [Row], a struct with a field for each column, or for a query of one
// column a type that holds that. The values share no memory with the engine.
func Collect[T any](ctx context.Context, df *DataFrame) (rows []T, err error) {
	add, err := appender[T](df)
	if err != nil {
		return nil, err
	}
	err = df.EachBatch(ctx, func(b Batch) (err error) {
		rows, err = add(rows, b)
		return err
	})
	if err != nil {
		return nil, err
	}
	return rows, nil
}

// Rows is Collect as a stream: the query runs while the loop does, and stops when that ends. An error comes last.
func Rows[T any](ctx context.Context, df *DataFrame) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		add, err := appender[T](df)
		if err == nil {
			err = stream(ctx, df, add, func(row T) bool { return yield(row, nil) })
		}
		if err != nil {
			yield(*new(T), err)
		}
	}
}

// stream runs the query aside, so that visit runs on this goroutine, where it may panic or end a test.
func stream[T any](ctx context.Context, df *DataFrame, add func([]T, Batch) ([]T, error), visit func(T) bool) error {
	rows := cursor.Start(ctx, func(ctx context.Context, emit func([]T)) error {
		return df.EachBatch(ctx, func(b Batch) error {
			converted, err := add(nil, b)
			emit(converted)
			return err
		})
	})
	defer rows.Close()
	for {
		row, ok := rows.Next()
		if !ok {
			return rows.Err()
		}
		if !visit(row) {
			return nil
		}
	}
}

// appender returns what adds the rows of df's batches to a slice.
func appender[T any](df *DataFrame) (func([]T, Batch) ([]T, error), error) {
	if df.result == nil {
		return nil, df.err
	}
	cx := &fn.Context{Settings: fn.Settings{Zone: df.result.Zone}}
	if _, untyped := any(*new(T)).(Row); untyped {
		decoder := govalue.NewRowDecoder[Row](df.Schema())
		add := func(rows []Row, b Batch) ([]Row, error) { return decoder.Append(cx, rows, b.Columns, b.Rows) }
		return any(add).(func([]T, Batch) ([]T, error)), nil
	}
	binding, err := gotype.NewWriter[T](df.Schema())
	if err != nil {
		return nil, atCaller(err)
	}
	return func(rows []T, b Batch) ([]T, error) { return binding.Append(cx, rows, b.Columns, b.Rows) }, nil
}
