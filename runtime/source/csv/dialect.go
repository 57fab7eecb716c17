package csv

import (
	"cmp"
	"slices"
	"strings"

	csvfmt "github.com/sqlc-go/sqlc-go/internal/base/textfmt/csv"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
)

var usualSeparators = []string{"\t", ";", "|", ","}

// separatorsByExtension are tried first, and so win where the content shows no other.
var separatorsByExtension = map[string]string{"tsv": "\t", "tab": "\t", "psv": "|"}

func separatorByName(name string) string {
	_, extension := files.CutExtension(name)
	return separatorsByExtension[extension]
}

// chooseDialect returns the dialect that makes the most regular table of head, and that table.
func (t *table) chooseDialect(name, head string, whole, markedByName bool) (best dialect, rows []row) {
	best, start, separators := t.dialect, afterLines(head, t.skipRows), usualSeparators
	if t.works("sep", "delimiter") {
		best.separator = cmp.Or(separatorByName(name), best.separator)
	}
	told := csvfmt.SeparatorLine.FindStringSubmatch(head)
	if told != nil && (markedByName || hasMarkedHeader(head, sample(best, head, 0, whole))) {
		told = nil // we write no such line, so it is a name or a value
	}
	if told != nil && t.works("sep", "delimiter") {
		best.separator, start, separators = strings.Clone(told[1]), max(start, len(told[0])), nil
	} else if !t.works("sep", "delimiter") {
		separators = nil
	}
	rows = sample(best, head, start, whole)
	if !t.detect {
		return best, rows
	}
	score := t.regularity(head, rows)
	try := func(d dialect) {
		other := sample(d, head, start, whole)
		if otherScore := t.regularity(head, other); otherScore > score {
			best, rows, score = d, other, otherScore
		}
	}
	first, triedAbsent := best, false
	for _, separator := range separators {
		// One that is absent makes a single column, which the first that is absent stands for.
		isAbsent := !strings.Contains(head, separator)
		if separator != first.separator && (!isAbsent || !triedAbsent) {
			triedAbsent = triedAbsent || isAbsent
			d := first
			d.separator = separator
			try(d)
		}
	}
	if t.works("escape") && strings.Contains(head, `\"`) && !isFlawless(rows) {
		d := best
		d.escape = '\\'
		try(d)
	}
	if t.works("ignoreLeadingWhiteSpace") && len(rows) > 0 && isSpacedOut(rows[t.rowsAbove(head, rows)]) {
		best.trimLeading = true
		if t.works("skipRows") && len(rows[0].cells) == 1 {
			if _, unsure := preambleOf(head, rows); unsure != nil {
				best.trimLeading = false // the blanks are what makes the first row doubtful
			}
		}
		rows = sample(best, head, start, whole)
	}
	return best, rows
}

// rowsAbove counts the rows that stand above the table, or may.
func (t *table) rowsAbove(head string, rows []row) int {
	if !t.works("skipRows") {
		return 0
	}
	n, _ := preambleOf(head, rows)
	return n
}

// isFlawless reports whether rows are all of one width, with no quote out of place.
func isFlawless(rows []row) bool {
	return !slices.ContainsFunc(rows, func(r row) bool { return r.malformed || r.loose || len(r.cells) != len(rows[0].cells) })
}

// isSpacedOut reports whether a space follows each separator.
func isSpacedOut(r row) bool {
	return len(r.cells) > 1 && !slices.Contains(r.quoted[1:], true) && !slices.ContainsFunc(r.cells[1:], func(cell string) bool { return !strings.HasPrefix(cell, " ") })
}

// regularity scores a table. It is the share of rows that are as wide as the header, so a comma in each of a column's values
// does not make two columns. Among equals, the table wins whose cells hold the fewest other separators.
func (t *table) regularity(head string, rows []row) float64 {
	if len(rows) == 0 {
		return 0
	}
	above := t.rowsAbove(head, rows)
	rows = rows[above:]
	width, fitting, leftovers := len(rows[0].cells), 0.0, 0.0
	for _, r := range rows {
		if !r.malformed && (len(r.cells) == width || width > 1 && r.isAsWideAs(rows[0])) {
			fitting++
		}
		for i, cell := range r.cells {
			if strings.ContainsAny(cell, "\t;|\"") || strings.Contains(cell, ",") && !r.kinds[i].IsTyped() {
				leftovers++
			}
		}
	}
	const tieBreak, lastResort = 1e-4, 1e-3
	n := float64(len(rows))
	if width == 1 {
		return lastResort * fitting / n
	}
	return fitting/n - tieBreak*(leftovers/n/float64(width)+float64(min(above, longestPreamble)))
}

// strayQuote returns the doubt about a record of several lines, if each of them is a whole row when quotes mean nothing.
// Many programs quote nothing between tabs, so one that opens a title and one that stands for inches would join the rows between.
func (d dialect) strayQuote(head string, rows []row) *doubt {
	if d.separator != "\t" {
		return nil
	}
	width := len(rows[0].cells)
	hasOtherWidth := func(line string) bool { return strings.Count(line, "\t") != width-1 }
	for _, r := range rows {
		lines := strings.FieldsFunc(head[r.start:r.end], func(c rune) bool { return c == '\n' || c == '\r' })
		if width > 1 && len(lines) > 1 && !slices.ContainsFunc(lines, hasOtherWidth) {
			return doubtAbout(r, "a quote here could be text, or join several lines into one row", source.With("quote", ""), source.With("quote", `"`))
		}
	}
	return nil
}
