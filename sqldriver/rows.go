package sqldriver

import (
	"cmp"
	"context"
	"database/sql/driver"
	"encoding/json"
	"io"
	"reflect"
	"slices"

	sqlcgo "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/internal/cursor"
	"github.com/sqlc-go/sqlc-go/internal/govalue"
	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/gotype"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// rows streams a result.
type rows struct {
	names  []string
	schema []types.Field
	cursor *cursor.Cursor[[]any]
}

// rowDecoder is kept by a statement from one result to the next.
type rowDecoder = govalue.RowDecoder[[]any]

// start runs the query. It replaces the decoder, unless that is for the same columns.
func start(ctx context.Context, df *sqlcgo.DataFrame, kept *rowDecoder) (driver.Rows, error) {
	if df.Err() != nil {
		return nil, df.Err()
	}
	schema := df.Schema()
	if !slices.Equal(kept.Schema, schema) {
		*kept = govalue.NewRowDecoder[[]any](schema)
	}
	decoder := *kept
	query := func(ctx context.Context, emit func([][]any)) error {
		var cx fn.Context
		return df.EachBatch(ctx, func(b sqlcgo.Batch) error {
			cx.Zone = b.Zone
			decoded, err := decoder.Transient(&cx, b.Columns, b.Rows)
			emit(decoded)
			return err
		})
	}
	open := cursor.Start[[]any]
	if df.HasAtMostOneRow() {
		open = cursor.InPlace[[]any]
	}
	return &rows{names: df.Columns(), schema: schema, cursor: open(ctx, query)}, nil
}

func (r *rows) Columns() []string { return r.names }

func (r *rows) Close() error {
	r.cursor.Close()
	return nil
}

func (r *rows) Next(into []driver.Value) error {
	row, ok := r.cursor.Next()
	if !ok {
		return cmp.Or(r.cursor.Err(), io.EOF)
	}
	for i, v := range row {
		into[i] = standard(v)
	}
	return nil
}

// standard gives a number, a TIME or a VARIANT one of the types that every sql.Scanner expects. A decimal stays exact as text.
func standard(v any) driver.Value {
	switch v := v.(type) {
	case int8:
		return int64(v)
	case int16:
		return int64(v)
	case int32:
		return int64(v)
	case float32:
		return float64(v)
	case decimal.Decimal:
		return v.String()
	case gotype.TimeOfDay:
		return v.String()
	case json.RawMessage:
		return []byte(v)
	default:
		return v
	}
}

func (r *rows) ColumnTypeDatabaseTypeName(i int) string {
	if t := r.schema[i].Type; t.Kind != types.DecimalKind {
		return t.SQL()
	}
	return "DECIMAL"
}

func (r *rows) ColumnTypeNullable(i int) (nullable, ok bool) { return r.schema[i].Nullable, true }

func (r *rows) ColumnTypePrecisionScale(i int) (precision, scale int64, ok bool) {
	t := r.schema[i].Type
	return int64(t.Precision), int64(t.Scale), t.Kind == types.DecimalKind
}

// ColumnTypeScanType is a pointer for a column that may be NULL.
func (r *rows) ColumnTypeScanType(i int) reflect.Type {
	t := govalue.NewDecoder(r.schema[i].Type).Type
	if r.schema[i].Nullable {
		return reflect.PointerTo(t)
	}
	return t
}
