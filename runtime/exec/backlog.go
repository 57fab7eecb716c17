package exec

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// backlogTableBytes is the size at which a table of a backlog is full.
const backlogTableBytes = 1 << 20

// backlog is results that wait for their turn. They are in several tables, so that growing never copies more than the first.
type backlog struct {
	tables  []*vector.Table // those past the open ones are empty, and keep their memory
	open    int
	closed  int // the bytes of the open tables but the last
	vectors []*vector.Vector
}

func (b *backlog) isEmpty() bool { return b.open == 0 }

// size returns the bytes of the open tables. The backlog must not be empty.
func (b *backlog) size() int {
	if b.open == 1 {
		return b.tables[0].SizeAfter(nil)
	}
	return b.closed + b.tables[b.open-1].SizeAfter(b.tables[b.open-2])
}

func (b *backlog) add(columns []*vector.Vector, rows []vector.Row) {
	if b.isEmpty() || b.tables[b.open-1].Used() >= backlogTableBytes {
		b.openNext(columns)
	}
	b.tables[b.open-1].Append(columns, rows)
}

func (b *backlog) openNext(columns []*vector.Vector) {
	if !b.isEmpty() {
		b.closed = b.size()
	}
	switch {
	case b.tables == nil:
		first := new(vector.Table)
		for _, column := range columns {
			first.Columns = append(first.Columns, vector.NewCodedColumn(column.Type))
			b.vectors = append(b.vectors, vector.New(column.Type))
		}
		b.tables = append(b.tables, first)
	case b.open == len(b.tables):
		b.tables = append(b.tables, b.tables[b.open-1].Successor())
	}
	b.open++
}

// drain removes the rows, and passes them on.
func (b *backlog) drain(sink source.Sink) error {
	open := b.tables[:b.open]
	b.open = 0
	b.closed = 0
	for _, table := range open {
		for start := 0; start < table.Len; start += vector.Size {
			rows := table.Load(b.vectors, start, table.Len)
			if err := sink(b.vectors, rows); err != nil {
				return err
			}
		}
		table.Recycle()
	}
	if slices.ContainsFunc(open, func(table *vector.Table) bool { return table.Size() > 4*backlogTableBytes }) {
		*b = backlog{} // or each table would come to keep room for the longest values
	}
	return nil
}
