package jdbc

import (
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// batch keeps rows as the driver gave them, and converts only what is loaded.
type batch struct {
	table   *table
	columns []column
	request source.Request
	values  [][vector.Size]any // by column, and at least one
	cx      fn.Context
}

func newBatch(t *table, columns []column, request source.Request) *batch {
	return &batch{table: t, columns: columns, request: request, values: make([][vector.Size]any, max(len(columns), 1))}
}

func (b *batch) Load(column int, rows []vector.Row, into *vector.Vector) error {
	into.Reset()
	c, want := b.columns[column], b.request.Columns[column]
	b.cx.Zone = c.zoneFor(want.Type, b.request.Zone)
	for _, i := range rows {
		switch raw := c.zeroDates.replace(b.values[column][i]); {
		case raw != nil:
			v, err := c.decode(&b.cx, raw, want.Type)
			if err != nil {
				return b.table.badValue(c, err)
			}
			into.SetCell(i, value.Some(v))
		case want.Nullable:
			into.SetCell(i, value.Null)
		default:
			return b.table.badValue(c, sqlerr.New("NOT_NULL_ASSERT_VIOLATION", "it is declared NOT NULL, but holds a NULL"))
		}
	}
	return nil
}
