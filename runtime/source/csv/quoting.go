package csv

import (
	"slices"
	"strings"

	csvfmt "github.com/sqlc-go/sqlc-go/runtime/textfmt/csv"
)

// quotesSparingly reports whether a file's first rows have quotes only where a text needs them, as the files that we write do.
// In such a file quotes carry meaning: "" is an empty string, and "12" is text. Other programs quote every field, or every text.
func quotesSparingly(rows []row, hasHeader bool) bool {
	for _, r := range rows {
		for i, cell := range r.cells {
			if r.quoted[i] && !csvfmt.MisleadsAsName(cell) && !strings.HasPrefix(cell, "#") {
				return false
			}
		}
	}
	if !hasHeader {
		return hasBareCell(rows)
	}
	// Some programs leave the names bare, and quote every value.
	return hasBareCell(rows[1:]) || hasBareCell(rows[:1]) && (len(rows[0].cells) == 1 || !hasFigure(rows[1:]))
}

func hasBareCell(rows []row) bool {
	return slices.ContainsFunc(rows, func(r row) bool { return slices.Contains(r.quoted, false) })
}

func hasFigure(rows []row) bool {
	return slices.ContainsFunc(rows, func(r row) bool { return slices.ContainsFunc(r.cells, isTyped) })
}

// quotesItsFigures reports whether the first row has quotes around each cell that looks like data, in a file that has some bare.
func quotesItsFigures(rows []row) bool {
	for i, cell := range rows[0].cells {
		if isTyped(cell) && !rows[0].quoted[i] {
			return false
		}
	}
	return quotesSparingly(rows, true)
}

// quoting is what has been seen of the quotes around a column's values.
type quoting struct {
	// bare says that a value had none, and deliberate that one had them for another reason than a comma, which a number may hold.
	bare, deliberate bool
}

func (q *quoting) merge(other quoting) {
	q.bare = q.bare || other.bare
	q.deliberate = q.deliberate || other.deliberate
}

// marksText reports whether the quotes say that the column is text, in a file that quotes sparingly.
func (q quoting) marksText() bool { return q.deliberate && !q.bare }

// observeQuotes takes in the first n records of the batch.
func (p *parser) observeQuotes(q *quoting, field, n int) {
	c := &p.cutter
	for row := 0; row < n && !q.bare; row++ {
		pair := c.bounds[row*(p.width+1)+field:]
		if text, quoted := c.field(&p.Arena, pair[0], pair[1]); text != "" {
			q.merge(quoting{bare: !quoted, deliberate: quoted && (c.separator != "," || !strings.Contains(text, ","))})
		}
	}
}

// isNullRow reports whether a record is "" and nothing else. A row of NULLs is written so, since an empty row is skipped.
func (p *parser) isNullRow(row int) bool {
	record := p.Text[p.Records[row].Start:p.Records[row].End]
	return len(record) == len(`""`)+(p.width-1)*len(p.cutter.separator)
}
