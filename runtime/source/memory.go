package source

import (
	"context"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Memory returns the table whose columns, described by schema, are those of rows. Neither may change afterwards.
func Memory(schema []types.Field, rows *vector.Table) Table { return memoryTable{schema, rows} }

type memoryTable struct {
	schema []types.Field
	rows   *vector.Table
}

func (t memoryTable) Schema(context.Context) ([]types.Field, error) { return t.schema, nil }

func (t memoryTable) Statistics(context.Context) (Statistics, error) {
	return Statistics{Rows: int64(t.rows.Len)}, nil
}

func (t memoryTable) Scan(_ context.Context, request Request) (Scan, error) {
	columns := make([]*vector.Column, len(request.Columns))
	for i, want := range request.Columns {
		at := FindColumn(t.schema, want.Name)
		if at < 0 || !t.schema[at].Type.SameShape(want.Type) || !want.Nullable && t.rows.Columns[at].HasNulls() {
			return nil, sqlerr.New("INCOMPATIBLE_DATA_FOR_TABLE", "the table has no column that fits %s %s",
				types.QuoteName(want.Name), want.Type.SQL())
		}
		columns[i] = t.rows.Columns[at]
	}
	return Indexed(t.rows.Len, func(column, start int, rows []vector.Row, into *vector.Vector) error {
		columns[column].Load(into, rows, start)
		return nil
	}), nil
}

// FindColumn returns the index of the field with that name, or else with that name in another case, or -1.
func FindColumn(fields []types.Field, name string) int {
	if exact := slices.IndexFunc(fields, func(f types.Field) bool { return f.Name == name }); exact >= 0 {
		return exact
	}
	return slices.IndexFunc(fields, func(f types.Field) bool { return strings.EqualFold(f.Name, name) })
}
