package parquet

import (
	"slices"

	format "github.com/xitongsys/parquet-go/parquet"

	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet/internal/encoding"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// flatColumn reads a primitive that is a column by itself, and so has one level and at most one value for each row.
type flatColumn struct {
	leaf

	// The open page holds the group's rows from pageStart up to pageEnd, and has been read up to position.
	pageStart, position, pageEnd int64

	hasNulls bool   // whether the page may have any
	present  []byte // if so, a bit for each of its rows

	ranks, picks [vector.Size]vector.Row
}

func (c *flatColumn) open(group *format.RowGroup) {
	c.leaf.open(group)
	c.pageStart, c.position, c.pageEnd = 0, 0, 0
}

func (c *flatColumn) load(start int64, rows []vector.Row, into *vector.Vector) error {
	c.recycle()
	for done := 0; done < len(rows); {
		if err := c.seek(start + int64(rows[done])); err != nil {
			return err
		}
		inPage := rows[done:]
		if limit := c.pageEnd - start; int64(inPage[len(inPage)-1]) >= limit {
			count, _ := slices.BinarySearch(inPage, vector.Row(limit))
			inPage = inPage[:count]
		}
		if err := c.read(inPage, into); err != nil {
			return err
		}
		if c.convert == nil {
			c.joinStrings(rows[:done], inPage, into)
		}
		done += len(inPage)
	}
	return nil
}

// joinStrings leaves a batch as codes only if every page that it spans is coded.
func (c *flatColumn) joinStrings(earlier, latest []vector.Row, into *vector.Vector) {
	switch {
	case !c.coded:
		into.Decode(earlier)
		into.Dictionary = nil
	case len(earlier) == 0 || into.Dictionary != nil:
		into.Dictionary = c.dictionary.strings
	default:
		into.Dictionary = c.dictionary.strings
		into.Decode(latest)
		into.Dictionary = nil
	}
}

// seek moves to a row. Of the pages before the one that holds it, only the headers are read.
func (c *flatColumn) seek(row int64) error {
	if row >= c.pageEnd {
		for row >= c.pageEnd {
			if err := c.pages.next(); err != nil {
				return err
			}
			c.pageStart, c.pageEnd = c.pageEnd, c.pageEnd+int64(c.pages.current.count())
		}
		if err := c.openPage(); err != nil {
			return err
		}
	}
	_, values := c.advance(int(row - c.position))
	return c.skipValues(values)
}

func (c *flatColumn) openPage() error {
	data, err := c.openLevels()
	if err != nil {
		return err
	}
	count := c.pages.current.count()
	c.position, c.hasNulls = c.pageStart, c.stored.defined > 0 && !c.definitions.Repeats(1, count)
	if c.hasNulls {
		c.present = append(c.present[:0], make([]byte, count/8+9)...)
		if err := c.definitions.ReadBits(c.present, count); err != nil {
			return err
		}
		count = encoding.CountBits(c.present, 0, count)
	}
	return c.openValues(data, count)
}

// advance passes over the levels of n rows. It returns the index in the page of the first, and how many have values.
func (c *flatColumn) advance(n int) (first, values int) {
	first = int(c.position - c.pageStart)
	if c.position += int64(n); c.hasNulls {
		return first, encoding.CountBits(c.present, first, n)
	}
	return first, n
}

// read loads rows, which are all in the open page and start at its position.
func (c *flatColumn) read(rows []vector.Row, into *vector.Vector) error {
	start, end := int(rows[0]), int(rows[len(rows)-1])+1
	first, values := c.advance(end - start)
	var picks []vector.Row
	if 3*len(rows) < end-start {
		picks = rows
	}
	if values == end-start {
		return c.readValues(into, start, end, picks)
	}
	if !c.nullable {
		return errNull
	}
	// The values are read to the front of the span, and then each row takes that of its rank.
	// A NULL row takes a neighbour's, which keeps its code in range.
	encoding.ExpandBits(into.WriteNulls()[start:end], c.ranks[start:end], c.present, first, vector.Row(start))
	if values == 0 {
		clear(into.Codes()[start:end])
		return nil
	}
	for i, last := end-1, vector.Row(start+values-1); c.ranks[i] > last; i-- {
		c.ranks[i] = last
	}
	if picks != nil {
		picks = c.picks[:len(rows)]
		for n, i := range rows {
			picks[n] = c.ranks[i&vector.Mask]
		}
	}
	if err := c.readValues(into, start, start+values, picks); err != nil {
		return err
	}
	c.spread(rows, into)
	return nil
}

func (c *flatColumn) spread(rows []vector.Row, into *vector.Vector) {
	switch width := c.want.Layout().Width(); {
	case width == 0 && c.coded:
		spread(into.Codes(), rows, &c.ranks)
	case width == 0:
		spread(vector.Values[string](into), rows, &c.ranks)
	case width == 1:
		spread(vector.Values[int8](into), rows, &c.ranks)
	case width == 2:
		spread(vector.Values[int16](into), rows, &c.ranks)
	case width == 4:
		spread(vector.Values[int32](into), rows, &c.ranks)
	case width == 8:
		spread(vector.Values[int64](into), rows, &c.ranks)
	default:
		spread(vector.Values[decimal.Int128](into), rows, &c.ranks)
	}
}

// spread moves values to their rows, in place. No row's rank is beyond it, so it goes backwards.
func spread[T any](values *[vector.Size]T, rows []vector.Row, ranks *[vector.Size]vector.Row) {
	_, _ = values[0], ranks[0]
	for n := len(rows) - 1; n >= 0; n-- {
		i := rows[n] & vector.Mask
		values[i] = values[ranks[i]&vector.Mask]
	}
}
