package spill

import "github.com/sqlc-go/sqlc-go/runtime/vector"

// Cursor gives some rows of a table a batch at a time. It is all of a source.Reader but Open, which a reader of blocks
// adds. The zero value has no rows.
type Cursor struct {
	table       *vector.Table
	start, next int // of the batch, and of the one after it
	end         int
}

// Reset starts on the rows of a table from start up to end.
func (c *Cursor) Reset(table *vector.Table, start, end int) {
	*c = Cursor{table: table, start: start, next: start, end: end}
}

// Done reports whether no batch is left.
func (c *Cursor) Done() bool { return c.next == c.end }

// Start returns the table's number for the first row of the batch.
func (c *Cursor) Start() int { return c.start }

// Next moves to the next batch, and returns its size.
func (c *Cursor) Next() (int, error) {
	c.start = c.next
	c.next = min(c.next+vector.Size, c.end)
	return c.next - c.start, nil
}

// Load gives some rows of the batch.
func (c *Cursor) Load(column int, rows []vector.Row, into *vector.Vector) error {
	c.table.Columns[column].Load(into, rows, c.start)
	return nil
}

// Close does nothing, since the table is not the cursor's.
func (c *Cursor) Close() error { return nil }
