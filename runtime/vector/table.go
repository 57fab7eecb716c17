package vector

import (
	"iter"

	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Table is rows at rest, as columns of equal length. It may have rows and no columns.
type Table struct {
	Columns []*Column
	Len     int
}

// NewTable returns an empty table with a column of each type.
func NewTable(columns []*types.Type) *Table {
	t := &Table{Columns: make([]*Column, len(columns))}
	for i, columnType := range columns {
		t.Columns[i] = NewColumn(columnType)
	}
	return t
}

// NewCodedTable is NewTable with each column from [NewCodedColumn].
func NewCodedTable(columns []*types.Type) *Table {
	t := &Table{Columns: make([]*Column, len(columns))}
	for i, columnType := range columns {
		t.Columns[i] = NewCodedColumn(columnType)
	}
	return t
}

// Successor returns an empty table for more rows like those of t, with room for as many.
func (t *Table) Successor() *Table {
	next := &Table{Columns: make([]*Column, len(t.Columns))}
	for i, c := range t.Columns {
		next.Columns[i] = c.emptyLike()
		next.Columns[i].Reserve(t.Len+Size, len(c.data)+len(c.data)/16)
	}
	return next
}

// Concat returns the values of columns of one type as one. It calls checkpoint before it copies each.
func Concat(columns []*Column, checkpoint func()) *Column {
	all, values, bytes := columns[0].emptyLike(), 1, 0 // a join table adds a row of NULLs
	for _, c := range columns {
		if _, ok := all.translation(c.dictionary); !ok && c.length > 0 {
			all.flatten()
			all.coder = nil
		}
		values, bytes = values+c.length, bytes+c.DataSize()
	}
	all.Reserve(values, bytes)
	for _, c := range columns {
		checkpoint()
		all.AppendRange(c, 0, c.length)
	}
	return all
}

// AppendRows appends copies of the given rows of src.
func (t *Table) AppendRows(src *Table, rows []int32) {
	for i, c := range t.Columns {
		c.AppendRows(src.Columns[i], rows)
	}
	t.Len += len(rows)
}

// Append appends copies of the given rows of one vector for each column.
func (t *Table) Append(vectors []*Vector, rows []Row) {
	for i, c := range t.Columns {
		c.Append(vectors[i], rows)
	}
	t.Len += len(rows)
}

// AppendRange appends copies of the rows of src from start up to end.
func (t *Table) AppendRange(src *Table, start, end int) {
	for i, c := range t.Columns {
		c.AppendRange(src.Columns[i], start, end)
	}
	t.Len += end - start
}

// Reset empties t and keeps its memory.
func (t *Table) Reset() {
	for _, c := range t.Columns {
		c.Reset()
	}
	t.Len = 0
}

// Size returns the bytes of memory that t holds.
func (t *Table) Size() (bytes int) {
	for _, c := range t.Columns {
		bytes += c.Size()
	}
	return bytes
}

// SizeAfter is Size with the dictionaries that t keeps alive, but for those of the table before it, which may be nil.
func (t *Table) SizeAfter(before *Table) int {
	bytes := t.Size()
	for i, c := range t.Columns {
		if c.dictionary != nil && (before == nil || before.Columns[i].dictionary != c.dictionary) {
			bytes += c.dictionary.Entries.Size()
		}
	}
	return bytes
}

// Load sets vectors, one for each of the first columns, to a batch of the rows from start up to end, and returns
// its selection. Strings are decoded.
func (t *Table) Load(vectors []*Vector, start, end int) []Row {
	rows := First(min(Size, end-start))
	for i, v := range vectors {
		t.Columns[i].Load(v, rows, start)
		v.Decode(rows)
	}
	return rows
}

// Used returns the bytes that the rows take, without the room to grow.
func (t *Table) Used() (bytes int) {
	for _, c := range t.Columns {
		bytes += c.used()
	}
	return bytes
}

// Batches yields the rows a batch at a time, with the number of each batch's first row. The vectors are reused.
func (t *Table) Batches() iter.Seq2[int, []*Vector] { return t.BatchesFrom(0) }

// BatchesFrom is Batches for the rows from the given one on.
func (t *Table) BatchesFrom(first int) iter.Seq2[int, []*Vector] {
	return func(yield func(int, []*Vector) bool) {
		if first >= t.Len {
			return
		}
		vectors := make([]*Vector, len(t.Columns))
		for i, c := range t.Columns {
			vectors[i] = New(c.Type)
		}
		for start := first; start < t.Len; start += Size {
			for i, c := range t.Columns {
				c.Load(vectors[i], First(min(Size, t.Len-start)), start)
			}
			if !yield(start, vectors) {
				return
			}
		}
	}
}

// TableOf returns an empty table with a column for each field.
func TableOf(fields []types.Field) *Table {
	columns := make([]*types.Type, len(fields))
	for i, field := range fields {
		columns[i] = field.Type
	}
	return NewTable(columns)
}

// Each passes the rows to visit a batch at a time, until it returns an error.
func (t *Table) Each(visit func(columns []*Vector, rows []Row) error) error {
	for start, columns := range t.Batches() {
		if err := visit(columns, First(min(Size, t.Len-start))); err != nil {
			return err
		}
	}
	return nil
}
