package csv

import (
	"slices"
	"strings"

	csvfmt "github.com/sqlc-go/sqlc-go/internal/base/textfmt/csv"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// row is a record of a sample from the start or the end of a file.
type row struct {
	cells      []string
	quoted     []bool            // of each cell
	kinds      []csvfmt.CellKind // of each cell
	start, end int
	malformed  bool
	// loose says that a cell starts with a quote, but is not one quoted text.
	loose bool
	// afterGap says that an empty row stands above it.
	afterGap bool
}

const sampleRows = 200

// sample returns the first records of text, from the line at pos. It leaves out one that may go on past text.
// Lines at the start that look like comments do not count towards its size.
func sample(d dialect, text string, pos int, whole bool) (rows []row) {
	size := sampleRows
	for r := range d.rows(text, pos) {
		if r.end == len(text) && !whole || len(rows) == size {
			break
		}
		if r.isComment() && len(rows) == size-sampleRows {
			size++
		}
		rows = append(rows, r)
	}
	return rows
}

// rows yields the records of text, from the line at pos.
func (d dialect) rows(text string, pos int) func(yield func(row) bool) {
	return func(yield func(row) bool) {
		var c cutter
		var arena value.Arena
		c.reset(d, text)
		for end := pos; ; {
			start := c.skipToRecord(end)
			if start == len(text) {
				return
			}
			r := c.rowAt(&arena, start)
			r.afterGap = lineBreaks(text[end:start]) > 1
			if !yield(r) {
				return
			}
			end = r.end
		}
	}
}

func (c *cutter) rowAt(arena *value.Arena, start int) row {
	c.bounds = c.bounds[:0]
	end, _, fault := c.record(start)
	r := row{start: start, end: end, malformed: fault != nil}
	for i, fieldEnd := range c.bounds[1:] {
		text, quoted := c.field(arena, c.bounds[i], fieldEnd)
		r.cells = append(r.cells, text)
		r.quoted = append(r.quoted, quoted)
		r.kinds = append(r.kinds, csvfmt.KindOf(text))
		r.loose = r.loose || quoted && len(text) > 1 && text[0] == c.quote && strings.HasSuffix(c.text[:fieldEnd], text)
	}
	return r
}

func lineBreaks(text string) int {
	return strings.Count(text, "\n") + strings.Count(text, "\r") - strings.Count(text, "\r\n")
}

// afterLines returns the offset after the first n lines of text, or its length if it has no more.
func afterLines(text string, n int) (pos int) {
	for range n {
		at := strings.IndexAny(text[pos:], "\r\n")
		if at < 0 {
			return len(text)
		}
		pos += at + 1
		if strings.HasPrefix(text[pos-1:], "\r\n") {
			pos++
		}
	}
	return pos
}

func (r row) isComment() bool {
	return strings.HasPrefix(r.cells[0], "#") && !r.quoted[0] && r.kinds[0] != csvfmt.Missing
}

// extent is the number of cells up to the last that is not blank.
func (r row) extent() int {
	n := len(r.kinds)
	for n > 0 && r.kinds[n-1] == csvfmt.Blank {
		n--
	}
	return n
}

func (r row) count(kind csvfmt.CellKind) (n int) {
	for _, k := range r.kinds {
		if k == kind {
			n++
		}
	}
	return n
}

// filled counts the cells that are not blank.
func (r row) filled() int { return len(r.kinds) - r.count(csvfmt.Blank) }

// firstFilled returns the position of the first cell that is not blank, or 0.
func (r row) firstFilled() int {
	return max(slices.IndexFunc(r.kinds, func(k csvfmt.CellKind) bool { return k != csvfmt.Blank }), 0)
}

func (r row) hasTyped() bool { return slices.ContainsFunc(r.kinds, csvfmt.CellKind.IsTyped) }

// isAsWideAs reports whether two rows differ in width only by blank cells at the end.
func (r row) isAsWideAs(other row) bool {
	return max(r.extent(), other.extent()) <= min(len(r.cells), len(other.cells))
}

// usualWidth returns the commonest number of fields, and the greatest of several.
func usualWidth(rows []row) (width int) {
	counts := map[int]int{}
	for _, r := range rows {
		n := len(r.cells)
		counts[n]++
		if counts[n] > counts[width] || counts[n] == counts[width] && n > width {
			width = n
		}
	}
	return width
}

// census counts the cells of each kind in a column.
type census [csvfmt.CellKinds]int

func censusOf(rows []row, column int) (c census) {
	for _, r := range rows {
		if column < len(r.kinds) {
			c[r.kinds[column]]++
		}
	}
	return c
}

func (c census) typed() int { return c[csvfmt.Number] + c[csvfmt.Time] + c[csvfmt.Boolean] }

// isTyped reports whether the column has more figures than words.
func (c census) isTyped() bool { return c.typed() > c[csvfmt.Word] }

// isAllTyped reports whether the column has figures and no word.
func (c census) isAllTyped() bool { return c.typed() > 0 && c[csvfmt.Word] == 0 }
