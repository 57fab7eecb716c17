package gotype

import (
	"unsafe"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Cell returns a column of a single row. It may be a view of the row, or of cx's arena.
func (b Binding[T]) Cell(cx *fn.Context, row *T, column int) (value.Cell, error) {
	m := b.members[column]
	cell, err := m.encode(cx, unsafe.Pointer(row))
	if err != nil {
		return cell, Explain(err, "column %s", types.QuoteName(m.Name))
	}
	return cell, nil
}
