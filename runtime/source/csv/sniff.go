package csv

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	csvfmt "github.com/sqlc-go/sqlc-go/internal/base/textfmt/csv"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/source/internal/textfile"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// file is a file with what its first records say about it.
type file struct {
	*textfile.File
	dialect
	// header has a name, or "", for each field of a record. It is nil if the file has no record.
	header    []string
	hasHeader bool
	// required is how many fields a record must have. Any others have no name, and come from a separator at the end of a line.
	required int
	// headerLine is set if a record that repeats it cannot be data.
	headerLine string
	// body is set if the file may end in a footer.
	body *bodyShape
	// marked says that its name or its header shows that we wrote it. Then "" is an empty string, and "12" is text.
	marked bool
	// endsInLF says that its lines do, so that CRLF can mean something; see [csvfmt.IsLoneEmpty].
	endsInLF bool
	// mayGroupByPoints says that its separator or the numbers seen so far are those of a country in which 1.250 is more than a thousand.
	mayGroupByPoints atomic.Bool

	profiles []profile // of each field, once the file has been surveyed
}

// sniff settles a file's dialect, its header and where its data starts.
func (t *table) sniff(ctx context.Context, listed files.File) (*file, error) {
	if listed.Stream() != nil && (t.detect || t.skipFooter > 0) {
		return nil, t.errInStream()
	}
	text, err := t.Open(ctx, listed)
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
			rows = sample(f.dialect, head, afterLines(head, t.skipRows), whole)
		} else {
			f.dialect, rows = t.chooseDialect(listed.Name, head, whole, markedByName)
		}
		return len(rows) > t.headerRows || len(rows) == t.headerRows && listed.Stream() != nil // which must not wait for more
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
	l := layout{rows: rows}
	isSaved := t.detect && !f.marked && !taskFile.MatchString(path.Base(listed.Name))
	switch {
	case !mayHaveHeader:
	case t.detect && !f.marked:
		l = t.layoutOf(head, rows, isSaved)
	default:
		l.headerRows = t.headerRows
	}
	if isSaved && l.doubt == nil && t.works("quote") {
		l.doubt = f.strayQuote(head, l.rows)
	}
	if l.doubt != nil {
		return nil, t.errAmbiguous(f.Place(ctx, int64(l.doubt.at)), l.doubt)
	}
	if l.headerRows > 0 {
		if err := f.checkHeader(ctx, head, l.rows[0]); err != nil {
			return nil, err
		}
	}
	t.takeHeader(f, l)
	f.mayGroupByPoints.Store(t.detect && (f.separator == ";" || f.hasDecimalCommas(l.body()) || isSaved && f.hasDottedDates(l.body())))
	if isSaved {
		t.takeBody(f, head, l)
	}
	f.MostlySound = f.fitsMostOf(l.body())
	if f.body != nil || t.skipFooter > 0 {
		f.Tail = 2*csvfmt.FooterReach + int64(t.skipFooter)*footerRowSize
	}
	return f, nil
}

// taskFile matches the names that we and Spark give to the files of a folder. Nobody has added titles or totals to those.
var taskFile = regexp.MustCompile(`^part-\d{5}-`)

func (f *file) fitsMostOf(body []row) bool {
	fitting := 0
	for _, r := range body {
		if !r.malformed && f.required <= len(r.cells) && len(r.cells) <= len(f.header) {
			fitting++
		}
	}
	return 2*fitting > len(body)
}

// hasDecimalCommas reports whether a number in the rows can only be read with a decimal comma.
func (f *file) hasDecimalCommas(rows []row) bool {
	var arena value.Arena
	for _, r := range rows {
		for i, cell := range r.cells {
			if r.kinds[i] != csvfmt.Number || !strings.Contains(cell, ",") || f.marked && r.quoted[i] {
				continue
			}
			_, withPoint := decimalPoint.rewrite(&arena, strings.TrimSpace(cell))
			_, withComma := decimalComma.rewrite(&arena, strings.TrimSpace(cell))
			if withComma && !withPoint {
				return true
			}
		}
	}
	return false
}

// dottedDate matches a date as it is written where points stand between thousands.
var dottedDate = textfmt.LazyRegexp(`^\d\d?\.\d\d?\.\d{4}\b`)

// hasDottedDates reports whether the rows have such a date. Between commas, a point is a decimal mark even so.
func (f *file) hasDottedDates(rows []row) bool {
	for _, r := range rows {
		for i, cell := range r.cells {
			if f.separator != "," && r.kinds[i] == csvfmt.Time && dottedDate().MatchString(cell) {
				return true
			}
		}
	}
	return false
}

func (t *table) errAmbiguous(place string, d *doubt) error {
	return sqlerr.New("FAILED_READ_FILE.NO_HINT", "%s is ambiguous: %s; %s", place, d.cause, t.Advise(d.choices...))
}

// hasMark reports whether a file that we wrote has a mark in its name; see [writer.Extension].
func hasMark(f files.File, mark string) bool {
	name := path.Base(f.Name)
	return strings.HasPrefix(name, "part-") && strings.Contains(name, mark+".")
}

func (f *file) checkHeader(ctx context.Context, head string, header row) error {
	if err := f.CheckText(ctx, head[:header.end], 0); err != nil {
		return err
	}
	var c cutter
	c.reset(f.dialect, head)
	if _, at, fault := c.record(header.start); fault != nil {
		return f.Malformed(ctx, int64(at), fault)
	}
	return nil
}

// takeHeader sets the names of the fields, and where the data starts.
func (t *table) takeHeader(f *file, l layout) {
	first := l.rows[0]
	f.header, f.required = make([]string, len(first.cells)), len(first.cells)
	f.Start = int64(first.start)
	f.hasHeader = l.headerRows > 0
	if !f.hasHeader {
		return
	}
	for i, name := range first.cells {
		f.header[i] = strings.Clone(name)
		if t.detect {
			f.header[i] = strings.TrimSpace(f.header[i])
		}
	}
	f.Start = int64(l.rows[min(l.headerRows, len(l.rows))-1].end)
}

// takeBody notes how the rows of a file that a person may have saved differ from its header.
func (t *table) takeBody(f *file, head string, l layout) {
	first, body := l.rows[0], l.body()
	if f.hasHeader {
		body = withoutRepeats(body, first)
		if contrastOf(first, body).names > 0 && hasOnlyFiguresBelow(first, body[:min(len(body), 2)]) {
			f.headerLine = strings.Clone(head[first.start:first.end])
		}
		if hasRowNames(first, body) {
			f.header = slices.Insert(f.header, 0, "")
			f.required = len(f.header)
		}
		// The header or the rows may end in a separator. If only some rows do, one within a value may have shifted them.
		width := usualWidth(body)
		isPadded := func(r row) bool { return len(r.cells) == width && r.isAsWideAs(first) || len(r.cells) < first.extent() }
		if len(body) > 0 && width >= first.extent() && (width < len(first.cells) || !slices.ContainsFunc(body, func(r row) bool { return !isPadded(r) })) {
			f.header = append(f.header, make([]string, max(width-len(f.header), 0))...)
			f.required = width
		}
	}
	if t.works("skipFooter") && len(f.header) > 1 {
		f.body = shapeOf(body, len(f.header))
		f.body.mayStartWithTotals = l.headerRows == 1 && t.works("headerRows")
	}
}

// hasRowNames reports whether each row starts with a name that the header has no place for, as R's write.table saves them.
func hasRowNames(header row, body []row) bool {
	lacksName := func(r row) bool { return len(r.cells) != len(header.cells)+1 || !r.quoted[0] }
	isFilled := func(r row) bool { return r.extent() == len(r.cells) }
	return !slices.Contains(header.quoted, false) && !slices.ContainsFunc(body, lacksName) && slices.ContainsFunc(body, isFilled)
}

// repeatsHeader reports whether a record is the header of another file that was joined to this one.
func (f *file) repeatsHeader(record string) bool {
	return f.headerLine != "" && strings.TrimPrefix(record, "\uFEFF") == f.headerLine
}
