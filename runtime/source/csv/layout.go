package csv

import (
	"slices"
	"strconv"

	"github.com/sqlc-go/sqlc-go/runtime/source"
)

// layout is where the table stands among the first rows of a file.
type layout struct {
	// rows start with the header, if there is one.
	rows []row
	// preamble counts the rows that were left out above them.
	preamble int
	// headerRows is 0, 1, or more if rows such as one of units follow the names.
	headerRows int
	// doubt is set if the rows can be read in another way too.
	doubt *doubt
}

// doubt is a row that has two readings, between which only an option can choose.
type doubt struct {
	at      int // the offset of the row
	cause   string
	choices []source.Option
}

func doubtAbout(r row, cause string, choices ...source.Option) *doubt {
	return &doubt{at: r.start, cause: cause, choices: choices}
}

func withCount(option string, n int) source.Option { return source.With(option, strconv.Itoa(n)) }

// body returns the rows of data.
func (l layout) body() []row { return l.rows[min(l.headerRows, len(l.rows)):] }

// layoutOf judges what the options leave open about rows, which are a sample of head and not empty.
// Unless a person may have saved the file, only the header is in question.
func (t *table) layoutOf(head string, rows []row, isSaved bool) layout {
	l := layout{rows: rows}
	if isSaved && t.works("skipRows") && t.header {
		l.preamble, l.doubt = preambleOf(head, rows)
		l.rows = rows[l.preamble:]
	}
	if !t.header || l.doubt != nil {
		return l
	}
	if t.works("header", "headerRows") {
		switch judgeFirstRow(l.rows) {
		case isData:
			return l
		case isEither:
			l.doubt = doubtAbout(l.rows[0], "this row could be the header or data", source.With("header", "true"), source.With("header", "false"))
			return l
		case isNames, mayBeNames:
		}
	}
	l.headerRows = t.headerRows
	if isSaved && t.works("headerRows") {
		l.headerRows, l.doubt = headerRowsOf(head, l.rows)
	}
	return l
}

// withoutRepeats leaves out the rows that repeat a header, as they do where files have been joined.
func withoutRepeats(rows []row, header row) []row {
	return slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return slices.Equal(r.cells, header.cells) })
}
