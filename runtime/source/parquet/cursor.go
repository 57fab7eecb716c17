package parquet

import (
	"math"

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
	nextValue                          int

	// The levels of the entries that it has kept, and a cell for each that is at least at its place.
	keptRepetitions, keptDefinitions []uint32
	kept                             value.Cells
	place                            place
	limits                           value.Arena
}

func newCursor(b *binding, in *input, at place) *cursor {
	c := &cursor{leaf: newLeaf(b, in), place: at, limits: value.Arena{Warden: in.warden}}
	if b.want != nil {
		c.values = vector.New(b.want)
	}
	return c
}

func (c *cursor) open(group *format.RowGroup) {
	c.leaf.open(group)
	c.inPage, c.next, c.end = 0, 0, 0
}

// forget drops what was kept.
func (c *cursor) forget() {
	c.keptRepetitions, c.keptDefinitions = c.keptRepetitions[:0], c.keptDefinitions[:0]
	c.kept.Reset()
}

// pass moves over the entries of that many rows, and keeps them if it is told to.
func (c *cursor) pass(rows int64, keep bool) error {
	if rows == 0 {
		return nil
	}
	for left := rows; ; {
		if c.next == c.end {
			// Only the next entry, if there is one, shows that a row with repeated entries has ended.
			if left == 0 && (c.stored.repeated == 0 || c.inPage == 0 && c.pages.unread == 0) {
				return nil
			}
			if err := c.decode(); err != nil {
				return err
			}
		}
		if left == rows && c.repetitionLevels[c.next] != 0 {
			return errLevels
		}
		var stop int
		stop, left = c.endOfRows(left)
		if !keep {
			c.skip(stop)
		} else if err := c.keep(stop); err != nil {
			return err
		}
		if stop < c.end {
			return nil
		}
	}
}

// endOfRows returns where among the decoded entries the row after that many more starts, and how many are then still to start.
func (c *cursor) endOfRows(rows int64) (stop int, left int64) {
	if c.stored.repeated == 0 {
		n := min(int64(c.end-c.next), rows)
		return c.next + int(n), rows - n
	}
	for i, level := range c.repetitionLevels[c.next:c.end] {
		rows -= int64(vector.Count(level == 0))
		if rows < 0 {
			return c.next + i, 0
		}
	}
	return c.end, rows
}

func (c *cursor) skip(stop int) {
	for _, level := range c.definitionLevels[c.next:stop] {
		c.nextValue += vector.Count(int(level) == c.stored.defined)
	}
	c.next = stop
}

func (c *cursor) keep(stop int) error {
	definitions := c.definitionLevels[c.next:stop]
	c.keptRepetitions = append(c.keptRepetitions, c.repetitionLevels[c.next:stop]...)
	c.keptDefinitions = append(c.keptDefinitions, definitions...)
	first := c.nextValue
	c.skip(stop)
	if err := c.limits.Admit(4 * len(c.keptDefinitions)); err != nil || c.values == nil {
		return err
	}
	// The values between two NULLs are kept together.
	end := first
	for _, level := range definitions {
		end += vector.Count(int(level) == c.stored.defined)
		if level-c.place.defined >= uint32(c.stored.defined)-c.place.defined {
			continue // it is a value, or stands for something above that is NULL or empty
		}
		if !c.nullable {
			return errNull
		}
		if err := c.keepValues(first, end); err != nil {
			return err
		}
		c.kept.AddNull()
		first = end
	}
	return c.keepValues(first, end)
}

func (c *cursor) keepValues(first, end int) error {
	if width := c.want.Layout().Width(); width > 0 {
		c.kept.AddFixed(c.values.Bytes()[first*width:end*width], width)
		return c.limits.Admit(c.kept.Size())
	}
	run := vector.First(end)[first:]
	c.values.Decode(run)
	texts, size := vector.Values[string](c.values)[first:end], int64(c.kept.Size())
	for _, text := range texts {
		size += int64(len(text))
	}
	if err := c.limits.Admit(int(min(size, math.MaxInt))); err != nil {
		return err
	}
	for _, text := range texts {
		c.kept.AddString(text)
	}
	return nil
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
