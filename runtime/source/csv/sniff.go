package csv

import (
	"context"
	"path"
	"slices"
	"strings"

	csvfmt "github.com/sqlc-go/sqlc-go/internal/base/textfmt/csv"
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
	// marked says that its name or its header shows that we wrote it. Then "" is an empty string, and "12" is text.
	marked bool
	// endsInLF says that its lines do, so that CRLF can mean something; see [csvfmt.IsLoneEmpty].
	endsInLF bool

	profiles []profile // of each field, once the file has been surveyed
}

// row is one of the first records.
type row struct {
	cells      []string
	quoted     []bool // of each cell
	start, end int
	malformed  bool
	// loose says that a cell starts with a quote, but is not one quoted text.
	loose bool
}

const sampleRows = 200

// sniff settles a file's dialect, its header and where its data starts.
func (t *table) sniff(ctx context.Context, listed files.File) (*file, error) {
	if t.detect && listed.Stream() != nil {
		return nil, errDetectInStream()
	}
	text, err := textfile.Open(ctx, listed, t.Encoding)
	if err != nil {
		return nil, err
	}
	f := &file{File: text}
	markedByName := t.detect && hasMark(listed, quotesMark)
	var head string
	var rows []row
	err = text.Head(ctx, func(start string, whole bool) bool {
		head = start
		if t.works("sep", "delimiter", "quote", "escape") && hasMark(listed, sparkMark) {
			f.dialect = t.dialect
			f.separator, f.escape, f.skipEmptyRows = ",", '\\', false
			rows = sample(f.dialect, head, 0, whole)
		} else {
			f.dialect, rows = t.chooseDialect(head, whole, markedByName)
		}
		return len(rows) > 1 || len(rows) == 1 && listed.Stream() != nil // which must not wait for a second
	})
	f.Framing = f.framing()
	if err != nil || len(rows) == 0 {
		f.Start = int64(len(head))
		return f, err
	}
	f.Estimate(len(rows), rows[len(rows)-1].end)
	mayHaveHeader := t.header && (!t.works("header") || !hasMark(listed, noHeaderMark))
	f.marked = markedByName || t.detect && mayHaveHeader && hasMarkedHeader(head, rows)
	f.endsInLF = t.detect && (endsLinesInLF(head, rows) || markedByName && t.writesLF())
	if t.detect && mayHaveHeader && !f.marked {
		rows = rows[titleRows(rows):]
	}
	first := rows[0]
	f.header, f.Start = make([]string, len(first.cells)), int64(first.start)
	f.hasHeader = mayHaveHeader && (!t.works("header") || f.marked || isHeader(rows))
	if f.hasHeader {
		return f, t.takeHeader(ctx, f, head, first)
	}
	return f, nil
}

// hasMark reports whether a file that we wrote has a mark in its name; see [writer.Extension].
func hasMark(f files.File, mark string) bool {
	name := path.Base(f.Name)
	return strings.HasPrefix(name, "part-") && strings.Contains(name, mark+".")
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
		f.header[i] = strings.Clone(name)
		if t.detect {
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
			text, quoted := c.field(&arena, c.bounds[i], fieldEnd)
			r.cells, r.quoted = append(r.cells, text), append(r.quoted, quoted)
			r.loose = r.loose || quoted && text != "" && strings.HasSuffix(head[:fieldEnd], text) && len(text) > 1 && text[0] == d.quote
		}
		rows, pos = append(rows, r), end
	}
	return rows
}

// chooseDialect returns the dialect that makes the most regular table of head, and that table.
func (t *table) chooseDialect(head string, whole, markedByName bool) (best dialect, rows []row) {
	best, start, separators := t.dialect, 0, []string{"\t", ";", "|", ","}
	told := csvfmt.SeparatorLine.FindStringSubmatch(head)
	if told != nil && (markedByName || hasMarkedHeader(head, sample(best, head, 0, whole))) {
		told = nil // we write no such line, so it is a name or a value
	}
	if told != nil && t.works("sep", "delimiter") {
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
	if t.works("escape") && strings.Contains(head, `\"`) && !isFlawless(rows) {
		try(func(d *dialect) { d.escape = '\\' })
	}
	if t.works("ignoreLeadingWhiteSpace") && len(rows) > 0 && isSpacedOut(rows[titleRows(rows)]) {
		best.trimLeading = true
		rows = sample(best, head, start, whole)
	}
	return best, rows
}

// isFlawless reports whether rows are all of one width, with no quote out of place.
func isFlawless(rows []row) bool {
	return !slices.ContainsFunc(rows, func(r row) bool { return r.malformed || r.loose || len(r.cells) != len(rows[0].cells) })
}

// isSpacedOut reports whether a space follows each separator.
func isSpacedOut(r row) bool {
	return len(r.cells) > 1 && !slices.Contains(r.quoted[1:], true) && !slices.ContainsFunc(r.cells[1:], func(cell string) bool { return !strings.HasPrefix(cell, " ") })
}

// usualWidth returns the commonest number of fields, the greatest of several, and how many rows have it.
func usualWidth(rows []row) (width, count int) {
	counts := map[int]int{}
	for _, r := range rows {
		n := len(r.cells)
		counts[n]++
		if counts[n] > count || counts[n] == count && n > width {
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
