package sqldriver

import (
	"context"
	"database/sql/driver"
	"io"
	"iter"
	"reflect"

	sqlcgo "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/internal/govalue"
	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// rows streams a result.
type rows struct {
	names  []string
	schema []types.Field
	next   func() (sqlcgo.Row, error, bool)
	stop   func()
}

func start(ctx context.Context, df *sqlcgo.DataFrame) (driver.Rows, error) {
	if df.Err() != nil {
		return nil, df.Err()
	}
	r := &rows{names: df.Columns(), schema: df.Schema()}
	r.next, r.stop = iter.Pull2(sqlcgo.Rows[sqlcgo.Row](ctx, df))
	return r, nil
}

func (r *rows) Columns() []string { return r.names }

func (r *rows) Close() error {
	r.stop()
	return nil
}

func (r *rows) Next(into []driver.Value) error {
	row, err, ok := r.next()
	if !ok {
		return io.EOF
	}
	for i, v := range row {
		into[i] = standard(v)
	}
	return err
}

// standard gives a number one of the types that every sql.Scanner expects. A decimal stays exact as text.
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
