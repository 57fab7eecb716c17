package parquet

import (
	"bytes"
	"math/bits"

	"github.com/sqlc-go/sqlc-go/runtime/source/parquet/internal/encoding"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet/internal/format"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// cursor steps through the entries of a primitive inside a nested column. An entry is two levels and perhaps a value.
type cursor struct {
	leaf
	inPage int // entries whose levels are not yet decoded

	// The decoded entries are those from next up to end. Their values are read only if they are kept.
	next, end                          int
	repetitionLevels, definitionLevels levels

	// The levels of the entries that it has kept, and a value for each that is at least at its place.
	keptRepetitions, keptDefinitions []byte
	kept                             *vector.Column // nil if only levels are read
	place                            place
	limits                           value.Arena

	values, spread *vector.Vector
	ranks          [vector.Size]vector.Row
}

type levels [vector.Size + encoding.LevelSlack]byte

func countLevel(levels []byte, level int) int { return bytes.Count(levels, []byte{byte(level)}) }

func newCursor(b *binding, in *input, at place) *cursor {
	c := &cursor{leaf: newLeaf(b, in), place: at, limits: value.Arena{Warden: in.warden}}
	if b.want != nil {
		c.values, c.spread = vector.New(b.want), vector.New(b.want)
		c.kept = vector.NewCodedColumn(b.want)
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
	if c.kept != nil {
		c.kept.Restart()
	}
}

// pass moves over the entries of that many rows, and keeps them if it is told to.
func (c *cursor) pass(rows int64, keep bool) error {
	if rows == 0 {
		return nil
	}
	take := c.skip
	if keep {
		take = c.keep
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
		if err := take(stop); err != nil {
			return err
		}
		c.next = stop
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
	const stride = 128
	for stop = c.next; stop < c.end; stop += stride {
		some := c.repetitionLevels[stop:min(stop+stride, c.end)]
		if starts := int64(countLevel(some, 0)); starts <= rows {
			rows -= starts
			continue
		}
		for i, level := range some {
			rows -= int64(vector.Count(level == 0))
			if rows < 0 {
				return stop + i, 0
			}
		}
	}
	return c.end, rows
}

func (c *cursor) skip(stop int) error {
	if c.kept == nil {
		return nil
	}
	return c.skipValues(countLevel(c.definitionLevels[c.next:stop], c.stored.defined))
}

func (c *cursor) keep(stop int) error {
	definitions := c.definitionLevels[c.next:stop]
	c.keptRepetitions = append(c.keptRepetitions, c.repetitionLevels[c.next:stop]...)
	c.keptDefinitions = append(c.keptDefinitions, definitions...)
	if err := c.admitKept(len(c.keptDefinitions)); err != nil || c.kept == nil {
		return err
	}
	values, nulls := countLevel(definitions, c.stored.defined), 0
	for level := int(c.place.defined); level < c.stored.defined; level++ { // lower ones stand for something above
		nulls += countLevel(definitions, level)
	}
	if nulls > 0 && !c.nullable {
		return errNull
	}
	c.values.Reset()
	if c.coded {
		c.values.Dictionary = c.dictionary.strings
	}
	if values > 0 {
		if err := c.readValues(c.values, 0, values, nil); err != nil {
			return err
		}
	}
	members := c.values
	if nulls > 0 {
		members = c.withNulls(definitions, values)
	}
	rows := vector.First(values + nulls)
	c.limits.Hold(c.kept.DataSize() + c.kept.Growth(members, rows))
	c.kept.Append(members, rows)
	return nil
}

// admitKept refuses more entries than a span can number, or than a batch may hold.
func (c *cursor) admitKept(entries int) error {
	const leastSize = 4 // of a packed cell
	if entries > value.MaxSize/leastSize {
		return value.ErrTooLarge
	}
	c.limits.Hold(leastSize * entries)
	return nil
}

// withNulls returns the values that were just read, with the NULLs that stand between them.
func (c *cursor) withNulls(definitions []byte, values int) *vector.Vector {
	var nulls [vector.Size]bool
	members, rank := 0, 0
	for _, level := range definitions {
		isValue := int(level) == c.stored.defined
		c.ranks[members&vector.Mask] = vector.Row(max(min(rank, values-1), 0))
		nulls[members&vector.Mask] = !isValue
		members += vector.Count(level >= c.place.defined)
		rank += vector.Count(isValue)
	}
	if values == 0 {
		c.values.Codes()[0] = 0 // which every row takes
	}
	c.spread.Gather(vector.First(members), c.values, &c.ranks)
	*c.spread.WriteNulls() = nulls
	return c.spread
}

// decode decodes the levels of the next entries, which all come from one page.
func (c *cursor) decode() error {
	if c.inPage == 0 {
		if err := c.openPage(); err != nil {
			return err
		}
	}
	n := min(c.inPage, vector.Size)
	if err := readLevels(&c.repetitions, c.repetitionLevels[:n], c.stored.repeated); err != nil {
		return err
	}
	if err := readLevels(&c.definitions, c.definitionLevels[:n], c.stored.defined); err != nil {
		return err
	}
	c.inPage, c.next, c.end = c.inPage-n, 0, n
	return nil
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
	c.inPage = c.pages.current.count()
	if c.kept == nil {
		return nil
	}
	values, ahead := 0, c.definitions
	for left := c.inPage; left > 0; left -= vector.Size {
		some := c.definitionLevels[:min(left, vector.Size)]
		if err := readLevels(&ahead, some, c.stored.defined); err != nil {
			return err
		}
		values += countLevel(some, c.stored.defined)
		if values > 0 && c.pages.current.isCoded() {
			break // codes are checked as they are read
		}
	}
	return c.openValues(data, values)
}

// readLevels fills dst, which is left as zeros if there are no other levels.
func readLevels(from *encoding.Hybrid, dst []byte, limit int) error {
	if limit == 0 {
		return nil
	}
	if err := from.ReadLevels(dst); err != nil {
		return err
	}
	for level := limit + 1; level < 1<<bits.Len(uint(limit)); level++ {
		if bytes.IndexByte(dst, byte(level)) >= 0 {
			return errLevels
		}
	}
	return nil
}
