package source

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Memory returns the table whose columns, described by schema, are those of rows. Neither may change afterwards.
func Memory(schema []types.Field, rows *vector.Table) Table {
	return memoryTable{schema, rows, lastVersion.Add(1)}
}

var lastVersion atomic.Int64

type memoryTable struct {
	schema  []types.Field
	rows    *vector.Table
	version int64
}

func (t memoryTable) Version(context.Context) (string, error) {
	return strconv.FormatInt(t.version, 10), nil
}

func (t memoryTable) Schema(context.Context) ([]types.Field, error) { return t.schema, nil }

func (t memoryTable) Statistics(context.Context) (Statistics, error) {
	return Statistics{Rows: int64(t.rows.Len)}, nil
}

func (t memoryTable) Scan(_ context.Context, request Request) (Scan, error) {
	columns, err := FitColumns(t.schema, request.Columns, func(i int) bool { return t.rows.Columns[i].HasNulls() })
	if err != nil {
		return nil, err
	}
	return Indexed(t.rows.Len, func(column, start int, rows []vector.Row, into *vector.Vector) error {
		t.rows.Columns[columns[column]].Load(into, rows, start)
		return nil
	}), nil
}

// FitColumns returns the index in schema of each wanted column, which must be there with just that type.
func FitColumns(schema, wanted []types.Field, hasNulls func(column int) bool) ([]int, error) {
	columns := make([]int, len(wanted))
	for i, want := range wanted {
		at := FindColumn(schema, want.Name)
		if at < 0 || !schema[at].Type.SameShape(want.Type) || !want.Nullable && hasNulls(at) {
			return nil, sqlerr.New("INCOMPATIBLE_DATA_FOR_TABLE", "the table has no column that fits %s %s",
				types.QuoteName(want.Name), want.Type.SQL())
		}
		columns[i] = at
	}
	return columns, nil
}

// FindColumn returns the index of the field with that name, or else with that name in another case, or -1.
func FindColumn(fields []types.Field, name string) int {
	if exact := slices.IndexFunc(fields, func(f types.Field) bool { return f.Name == name }); exact >= 0 {
		return exact
	}
	return slices.IndexFunc(fields, func(f types.Field) bool { return strings.EqualFold(f.Name, name) })
}
