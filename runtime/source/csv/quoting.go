package csv

import (
	"slices"
	"strings"

	csvfmt "github.com/sqlc-go/sqlc-go/internal/base/textfmt/csv"
)

// hasMarkedHeader reports whether the first rows of head are as [csvfmt.MarkingWriter] leaves them when it marks a file.
func hasMarkedHeader(head string, rows []row) bool {
	if len(rows) == 0 || rows[0].start > 0 {
		return false
	}
	names := rows[0]
	mark := csvfmt.MarkedHeader(names.cells)
	if !slices.Equal(names.quoted, mark.Quoted) || slices.ContainsFunc(rows[1:], hasNeedlessQuotes) {
		return false
	}
	return !mark.Return || strings.HasPrefix(head[names.end:], "\r\n") && endsLinesInLF(head, rows)
}

func hasNeedlessQuotes(r row) bool {
	for i, cell := range r.cells {
		if r.quoted[i] && !csvfmt.MisleadsAsName(cell) && !strings.HasPrefix(cell, "#") {
			return true
		}
	}
	return false
}

// endsLinesInLF reports whether one of the rows, or a blank line after it, ends in LF alone.
func endsLinesInLF(head string, rows []row) bool {
	return slices.ContainsFunc(rows, func(r row) bool {
		return strings.HasPrefix(head[r.end:], "\n") || r.start == 0 && strings.HasPrefix(head[r.end:], "\r\n\n")
	})
}

// quoting is what has been seen of the quotes around a column's values, in files that are marked as ours.
type quoting struct {
	// bare says that a value had none, and deliberate that one had them although a number or a time would not.
	bare, deliberate bool
}

func (q *quoting) merge(other quoting) {
	q.bare = q.bare || other.bare
	q.deliberate = q.deliberate || other.deliberate
}

// marksText reports whether the quotes say that the column is text.
func (q quoting) marksText() bool { return q.deliberate && !q.bare }

// observeQuotes takes in the first n records of the batch.
func (p *parser) observeQuotes(q *quoting, field, n int) {
	c := &p.cutter
	figuresMayHoldSeparator := c.separator == "," && (p.decimalMark == "," || len(p.columnMarks) > 0) || p.patterned != nil
	for row := 0; row < n && !q.bare; row++ {
		pair := c.bounds[row*(p.width+1)+field:]
		if text, quoted := c.field(&p.Arena, pair[0], pair[1]); text != "" && text != p.nullText {
			forced := figuresMayHoldSeparator && strings.Contains(text, c.separator)
			q.merge(quoting{bare: !quoted, deliberate: quoted && !forced})
		}
	}
}

// isEmptyString reports whether "" in a record is an empty string, and not NULL.
func (p *parser) isEmptyString(row int) bool {
	record := p.Records[row]
	if csvfmt.IsLoneEmpty(p.Text[record.Start:record.End], p.cutter.separator) {
		return p.file.endsInLF && strings.HasPrefix(p.Text[record.End:], "\r")
	}
	return p.file.marked
}
