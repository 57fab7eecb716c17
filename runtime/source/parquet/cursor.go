package parquet

import (
	format "github.com/xitongsys/parquet-go/parquet"

	"github.com/sqlc-go/sqlc-go/runtime/source/parquet/internal/encoding"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// cursor steps through the entries of a primitive inside a nested column. An entry is two levels and perhaps a value.
type cursor struct {
	leaf
	inPage int // entries not yet decoded

	// The decoded entries are those from next up to end.
	next, end                          int
	repetitionLevels, definitionLevels [vector.Size]uint32
	values                             *vector.Vector // nil if only levels are read
	nextValue                          vector.Row
}

func newCursor(b *binding, in *input) *cursor {
	c := &cursor{leaf: newLeaf(b, in)}
	if b.want != nil {
		c.values = vector.New(b.want)
	}
	return c
}

func (c *cursor) open(group *format.RowGroup) {
	c.leaf.open(group)
	c.inPage, c.next, c.end = 0, 0, 0
}

// definition returns the definition level of the next entry, which must exist.
func (c *cursor) definition() (int, error) {
	if c.next == c.end {
		if err := c.decode(); err != nil {
			return 0, err
		}
	}
	return int(c.definitionLevels[c.next]), nil
}

// repetition returns the repetition level of the next entry, or 0 if there is none.
func (c *cursor) repetition() (int, error) {
	if c.stored.repeated == 0 || c.next == c.end && c.inPage == 0 && c.pages.unread == 0 {
		return 0, nil
	}
	if _, err := c.definition(); err != nil {
		return 0, err
	}
	return int(c.repetitionLevels[c.next]), nil
}

// advance passes over the entry whose level was last returned.
func (c *cursor) advance() {
	c.nextValue += vector.Row(vector.Count(int(c.definitionLevels[c.next]) == c.stored.defined))
	c.next++
}

// take is advance for an entry that has a value, which is valid until the cursor is next used.
func (c *cursor) take() value.Cell {
	c.advance()
	return c.values.Cell(c.nextValue - 1)
}

// skipValue passes over an entry and those after it that repeat deeper than level.
func (c *cursor) skipValue(level int) error {
	if _, err := c.definition(); err != nil {
		return err
	}
	for {
		c.advance()
		if next, err := c.repetition(); err != nil || next <= level {
			return err
		}
	}
}

// skipRows passes over n rows, and checks that a row starts there.
func (c *cursor) skipRows(n int64) error {
	for range n {
		if err := c.skipValue(0); err != nil {
			return err
		}
	}
	level, err := c.repetition()
	if level != 0 {
		return errLevels
	}
	return err
}

// decode decodes the next entries, which all come from one page.
func (c *cursor) decode() error {
	if c.inPage == 0 {
		if err := c.openPage(); err != nil {
			return err
		}
	}
	n := min(c.inPage, vector.Size)
	if c.stored.repeated > 0 {
		if _, err := readLevels(&c.repetitions, c.repetitionLevels[:n], c.stored.repeated); err != nil {
			return err
		}
	}
	values, err := readLevels(&c.definitions, c.definitionLevels[:n], c.stored.defined)
	if err != nil {
		return err
	}
	c.inPage, c.next, c.end, c.nextValue = c.inPage-n, 0, n, 0
	if c.values == nil || values == 0 {
		return nil
	}
	if c.values.Reset(); c.coded {
		c.values.Dictionary = c.dictionary.strings
	}
	return c.readValues(c.values, 0, values, nil)
}

func (c *cursor) openPage() error {
	if err := c.pages.next(); err != nil {
		return err
	}
	data, err := c.openLevels()
	if err != nil {
		return err
	}
	c.recycle()
	if c.inPage = c.pages.current.count(); c.values == nil {
		return nil
	}
	values, ahead := 0, c.definitions
	for left := c.inPage; left > 0; left -= vector.Size {
		n, err := readLevels(&ahead, c.definitionLevels[:min(left, vector.Size)], c.stored.defined)
		if err != nil {
			return err
		}
		values += n
	}
	return c.openValues(data, values)
}

// readLevels fills dst, and returns how many of the levels are the greatest possible.
func readLevels(from *encoding.Hybrid, dst []uint32, limit int) (full int, err error) {
	if limit == 0 {
		return len(dst), nil
	}
	greatest, err := from.Read(dst)
	if err != nil {
		return 0, err
	}
	if uint(greatest) > uint(limit) {
		return 0, errLevels
	}
	for _, level := range dst {
		full += vector.Count(int(level) == limit)
	}
	return full, nil
}
