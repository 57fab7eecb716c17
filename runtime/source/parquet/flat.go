package parquet

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet/internal/encoding"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet/internal/format"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// flatColumn reads a primitive that is in no list or map, and so has one level and at most one value for each row.
type flatColumn struct {
	leaf

	// The open page holds the group's rows from pageStart up to pageEnd, and has been read up to position.
	pageStart, position, pageEnd int64

	hasNulls bool // whether the page may have any
	present  encoding.Presence

	window encoding.Window // of the rows being read
	ranks  [vector.Size]vector.Row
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
	values := c.rank(row) - c.rank(c.position)
	c.position = row
	return c.skipValues(values)
}

// rank returns how many values of the open page come before a row.
func (c *flatColumn) rank(row int64) int {
	if c.hasNulls {
		return c.present.Rank(int(row - c.pageStart))
	}
	return int(row - c.pageStart)
}

func (c *flatColumn) openPage() error {
	data, err := c.openLevels()
	if err != nil {
		return err
	}
	count := c.pages.current.count()
	c.position, c.hasNulls = c.pageStart, c.stored.defined > 0 && !c.definitions.Repeats(uint32(c.stored.defined), count)
	if c.hasNulls {
		if err := c.present.Read(&c.definitions, count, byte(c.stored.defined)); err != nil {
			return err
		}
	}
	return c.openValues(data, c.rank(c.pageEnd))
}

// read loads rows, which are all in the open page and start at its position.
func (c *flatColumn) read(rows []vector.Row, into *vector.Vector) error {
	start, end := int(rows[0]), int(rows[len(rows)-1])+1
	values := end - start
	if c.hasNulls {
		values = c.window.Set(c.present.Bitmap(), int(c.position-c.pageStart), end-start)
	}
	c.position += int64(end - start)
	switch {
	case values == end-start && 3*len(rows) < end-start:
		return c.readValues(into, start, end, rows)
	case values == end-start:
		return c.readValues(into, start, end, nil)
	case !c.nullable:
		return errNull
	case values == 0:
		c.window.Nulls(into.WriteNulls()[start:end])
		clear(into.Codes()[start:end])
		return nil
	}
	// The values are read to the front of the span, and then moved to their rows.
	var ranks []vector.Row
	if nulls := into.WriteNulls(); 8*len(rows) < end-start {
		ranks = c.locate(rows, nulls, values)
	} else {
		c.window.Nulls(nulls[start:end])
	}
	if err := c.readValues(into, start, start+values, ranks); err != nil {
		return err
	}
	c.spread(rows, ranks, into)
	return nil
}

// locate sets the NULL flags of rows, and returns where their values will be read to. A NULL row gets a neighbour's.
func (c *flatColumn) locate(rows []vector.Row, nulls *[vector.Size]bool, values int) []vector.Row {
	ranks := c.ranks[:len(rows)]
	for n, i := range rows {
		rank, null := c.window.Locate(i - rows[0])
		ranks[n], nulls[i&vector.Mask] = rows[0]+min(rank, vector.Row(values-1)), null
	}
	return ranks
}

func (c *flatColumn) spread(rows, ranks []vector.Row, into *vector.Vector) {
	switch width := c.want.Layout().Width(); {
	case width == 0 && c.coded:
		spread(into.Codes()[:], rows, ranks, &c.window)
	case width == 0:
		spread(vector.Values[string](into)[:], rows, ranks, &c.window)
	case width == 1:
		spread(into.Bytes(), rows, ranks, &c.window)
	case width == 2:
		spread(as[uint16](into.Bytes()), rows, ranks, &c.window)
	case width == 4:
		spread(as[uint32](into.Bytes()), rows, ranks, &c.window)
	case width == 8:
		spread(as[uint64](into.Bytes()), rows, ranks, &c.window)
	default:
		spread(as[decimal.Int128](into.Bytes()), rows, ranks, &c.window)
	}
}

// spread moves values to every row of the window, or, if there are ranks, only to rows.
func spread[T any](values []T, rows, ranks []vector.Row, window *encoding.Window) {
	if ranks == nil {
		encoding.Spread(values[rows[0]:], window)
	}
	for n, rank := range slices.Backward(ranks) {
		values[rows[n]] = values[rank]
	}
}
