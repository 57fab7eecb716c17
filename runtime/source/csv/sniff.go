package csv

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/source/internal/textfile"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// file is a file with what its first records say about it.
type file struct {
	*textfile.File
	dialect
	// header has a name, or "", for each field of a record. It is nil if the file has no record.
	header    []string
	hasHeader bool

	profiles []profile // of each field, once the file has been surveyed
}

// row is one of the first records.
type row struct {
	cells      []string
	start, end int
	malformed  bool
}

const sampleRows = 200

// sniff settles a file's dialect, its header and where its data starts.
func (t *table) sniff(ctx context.Context, listed files.File) (*file, error) {
	text, err := textfile.Open(ctx, listed, t.Encoding)
	if err != nil {
		return nil, err
	}
	f := &file{File: text}
	var head string
	var rows []row
	err = text.Head(ctx, func(start string, whole bool) bool {
		head = start
		f.dialect, rows = t.chooseDialect(head, whole)
		return len(rows) > 1
	})
	if f.Framing = f.framing(); err != nil || len(rows) == 0 {
		f.Start = int64(len(head))
		return f, err
	}
	f.Estimate(len(rows), rows[len(rows)-1].end)
	if t.detect && t.header {
		rows = rows[titleRows(rows):]
	}
	first := rows[0]
	f.header, f.Start = make([]string, len(first.cells)), int64(first.start)
	if f.hasHeader = t.header && (!t.works("header") || isHeader(rows)); f.hasHeader {
		return f, t.takeHeader(ctx, f, head, first)
	}
	return f, nil
}

func (t *table) takeHeader(ctx context.Context, f *file, head string, header row) error {
	if err := f.CheckText(ctx, head[:header.end], 0); err != nil {
		return err
	}
	var c cutter
	c.reset(f.dialect, head)
	if _, at, fault := c.record(header.start); fault != nil {
		return f.Malformed(ctx, int64(at), fault)
	}
	for i, name := range header.cells {
		if f.header[i] = strings.Clone(name); t.detect {
			f.header[i] = strings.TrimSpace(f.header[i])
		}
	}
	f.Start = int64(header.end)
	return nil
}

// sample returns the first records of head, from the line at pos. It leaves out one that may go on past head.
func sample(d dialect, head string, pos int, whole bool) (rows []row) {
	var c cutter
	var arena value.Arena
	c.reset(d, head)
	for pos = c.skipToRecord(pos); pos < len(head) && len(rows) < sampleRows; pos = c.skipToRecord(pos) {
		c.bounds = c.bounds[:0]
		end, _, fault := c.record(pos)
		if end == len(head) && !whole {
			break
		}
		r := row{start: pos, end: end, malformed: fault != nil}
		for i, fieldEnd := range c.bounds[1:] {
			text, _ := c.field(&arena, c.bounds[i], fieldEnd)
			r.cells = append(r.cells, text)
		}
		rows, pos = append(rows, r), end
	}
	return rows
}

// separatorLine is how Excel is told a file's separator.
var separatorLine = regexp.MustCompile(`^"?sep=([^"\r\n])"?[\r\n]`)

// chooseDialect returns the dialect that makes the most regular table of head, and that table.
func (t *table) chooseDialect(head string, whole bool) (best dialect, rows []row) {
	best, start, separators := t.dialect, 0, []string{"\t", ";", "|", ","}
	if told := separatorLine.FindStringSubmatch(head); told != nil && t.works("sep", "delimiter") {
		best.separator, start, separators = strings.Clone(told[1]), len(told[0]), nil
	} else if !t.works("sep", "delimiter") {
		separators = nil
	}
	rows = sample(best, head, start, whole)
	try := func(change func(*dialect)) {
		d := best
		change(&d)
		if other := sample(d, head, start, whole); regularity(other) > regularity(rows) {
			best, rows = d, other
		}
	}
	for _, separator := range separators {
		try(func(d *dialect) { d.separator = separator })
	}
	if t.works("escape") && strings.Contains(head, `\"`) {
		try(func(d *dialect) { d.escape = '\\' })
	}
	if t.works("ignoreLeadingWhiteSpace") && len(rows) > 0 && isSpacedOut(rows[titleRows(rows)]) {
		best.trimLeading = true
		rows = sample(best, head, start, whole)
	}
	return best, rows
}

// isSpacedOut reports whether a space follows each separator.
func isSpacedOut(r row) bool {
	return len(r.cells) > 1 && !slices.ContainsFunc(r.cells[1:], func(cell string) bool { return !strings.HasPrefix(cell, " ") })
}

// usualWidth returns the commonest number of fields, the greatest of several, and how many rows have it.
func usualWidth(rows []row) (width, count int) {
	counts := map[int]int{}
	for _, r := range rows {
		n := len(r.cells)
		if counts[n]++; counts[n] > count || counts[n] == count && n > width {
			width, count = n, counts[n]
		}
	}
	return width, count
}

// regularity scores a table. It is the share of rows that are as wide as the header, so a comma in each of a column's values
// does not make two columns. Among equals, the table wins whose cells hold the fewest other separators.
func regularity(rows []row) float64 {
	if len(rows) == 0 {
		return 0
	}
	titles := titleRows(rows)
	rows = rows[titles:]
	width, fitting, leftovers := len(rows[0].cells), 0.0, 0.0
	for _, r := range rows {
		if len(r.cells) == width && !r.malformed {
			fitting++
		}
		for _, cell := range r.cells {
			if strings.ContainsAny(cell, "\t;|\"") || strings.Contains(cell, ",") && !isTyped(cell) {
				leftovers++
			}
		}
	}
	const tieBreak, lastResort = 1e-4, 1e-3
	n := float64(len(rows))
	if width == 1 {
		return lastResort * fitting / n
	}
	return fitting/n - tieBreak*(leftovers/n/float64(width)+float64(titles))
}

// titleRows counts the rows above the header. They are narrower than the table, or have text in their first cell alone.
// They are titles only if a row of names and then data follow.
func titleRows(rows []row) int {
	width, _ := usualWidth(rows)
	first := slices.IndexFunc(rows, func(r row) bool {
		return len(r.cells) >= width && (width == 1 || slices.ContainsFunc(r.cells[1:], isFilled))
	})
	if first >= 0 && isGroupHeader(rows[first:]) {
		return first + 1
	}
	if first <= 0 || first == len(rows)-1 || slices.ContainsFunc(rows[first].cells, isTyped) && !namesTypedColumn(rows[first:]) {
		return 0
	}
	for _, title := range rows[:first] {
		// Several names may be a header that lacks some, unless the types show another.
		if slices.ContainsFunc(title.cells[1:], isFilled) && !namesTypedColumn(rows[first:]) {
			return 0
		}
	}
	return first
}

// isGroupHeader reports whether the first row names groups of columns, as merged cells do, and the second names each.
func isGroupHeader(rows []row) bool {
	isBlank := func(cell string) bool { return !isFilled(cell) }
	return len(rows) > 2 && slices.ContainsFunc(rows[0].cells[1:], isBlank) && !slices.ContainsFunc(rows[0].cells, isTyped) &&
		!slices.ContainsFunc(rows[1].cells, isBlank) && !slices.ContainsFunc(rows[1].cells, isTyped) && namesTypedColumn(rows[1:])
}

func isFilled(cell string) bool { return strings.TrimSpace(cell) != "" }

var typedCell = regexp.MustCompile(`^\s*([-+]?[.,]?\d[\d.,/:+\-TZ ]*([eE][-+]?\d+)?|(?i:true|false))\s*$`)

// isTyped reports whether a cell looks like a number, a time or a boolean rather than a name.
func isTyped(cell string) bool { return typedCell.MatchString(cell) }

// namesTypedColumn reports whether the first row has a name above a column of numbers, times or booleans.
func namesTypedColumn(rows []row) bool {
	for i, name := range rows[0].cells {
		typed, texts := 0, 0
		for _, r := range rows[1:min(len(rows), 20)] {
			if i < len(r.cells) && isTyped(r.cells[i]) {
				typed++
			} else if i < len(r.cells) && isFilled(r.cells[i]) {
				texts++
			}
		}
		if isFilled(name) && !isTyped(name) && typed > texts {
			return true
		}
	}
	return false
}

// isHeader reports whether the first row names the columns.
func isHeader(rows []row) bool {
	typed := slices.DeleteFunc(slices.Clone(rows[0].cells), func(cell string) bool { return !isTyped(cell) })
	return len(typed) == 0 || namesTypedColumn(rows) || len(typed) < len(rows[0].cells) && areYears(typed)
}

// areYears reports whether cells are rising years, as above a table of figures.
func areYears(cells []string) bool {
	last := 1800
	for _, cell := range cells {
		year, _ := strconv.Atoi(strings.TrimSpace(cell))
		if year <= last || year > 2200 {
			return false
		}
		last = year
	}
	return len(cells) > 1
}

// names returns the names of the columns as Spark makes them: _c0 for one that has none, and a position after a repeat.
func (f *file) names() []string {
	counts, names := map[string]int{}, slices.Clone(f.header)
	for _, name := range names {
		counts[strings.ToLower(name)]++
	}
	for i, name := range names {
		if name == "" {
			names[i] = fmt.Sprintf("_c%d", i)
		} else if counts[strings.ToLower(name)] > 1 {
			names[i] += strconv.Itoa(i)
		}
	}
	return names
}
