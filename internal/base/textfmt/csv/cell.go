package csv

import (
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
)

// CellKind is what a cell looks like to a reader that has to find the header and the margins of a table.
// It is looser than a type: $5 is a Number and 18-24 a Time, although a column of either is text.
type CellKind uint8

// The kinds of cells.
const (
	Blank CellKind = iota
	Missing
	Word
	Number
	Time
	Boolean
	CellKinds // their number
)

// IsTyped reports whether cells of the kind are figures rather than names.
func (k CellKind) IsTyped() bool { return k >= Number }

const monthName = `(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}`

// namedMonthDate starts 5 Jan 2024, 05-JAN-2024 and January 5, 2024.
const namedMonthDate = `(?:\d{1,2}[- ]` + monthName + `[- ]|` + monthName + ` \d{1,2}, )\d{4}`

// NamedMonthDate matches the start of a text that is such a date.
var NamedMonthDate = textfmt.LazyRegexp(`^` + namedMonthDate)

var (
	dateCell   = textfmt.LazyRegexp(`^(?:\d{1,4}[./-]\d{1,2}[./-]\d{1,4}|` + namedMonthDate + `)(?:[ T].*)?$`)
	numberCell = textfmt.LazyRegexp(`^[-+−(]?\p{Sc}?[-−]?[.,]?\d[\d.,'’\pZ]*(?:[eE][-+]?\d+)?[%\p{Sc}]?[-)]?$`)
	timeCell   = textfmt.LazyRegexp(`^\d[\d.,/:+\-TZ ]*$`)
)

// KindOf returns the kind of a cell's text.
func KindOf(text string) CellKind {
	text = strings.TrimSpace(text)
	switch {
	case text == "":
		return Blank
	case IsMissing(text), text == "NaN":
		return Missing
	case strings.EqualFold(text, "true"), strings.EqualFold(text, "false"):
		return Boolean
	case strings.TrimPrefix(text, "-") == "Infinity", strings.TrimPrefix(text, "-") == "inf", strings.TrimPrefix(text, "-") == "Inf":
		return Number
	case !strings.ContainsAny(text, "0123456789"):
		return Word
	case isPlainNumber(text):
		return Number
	case 'A' <= text[0] && text[0] <= 'z' && !strings.Contains(text, ", "): // only a date such as May 5, 2024 starts with a letter
		return Word
	case dateCell().MatchString(text):
		return Time
	case numberCell().MatchString(text):
		return Number
	case timeCell().MatchString(text):
		return Time
	default:
		return Word
	}
}

// isPlainNumber spares the commonest numbers, such as -12.5, a regular expression. The text has a digit.
func isPlainNumber(text string) bool {
	rest := strings.Trim(strings.TrimPrefix(text, "-"), "0123456789")
	return rest == "" || rest == "."
}

// IsMissing reports whether text is what a program or a person writes in place of a number or a time that is not there.
// NaN, so spelled, is a number.
func IsMissing(text string) bool {
	const longest = len("(missing)")
	if len(text) > longest || text == "NaN" {
		return false
	}
	switch strings.ToLower(text) {
	case "na", "n/a", "n.a.", "<na>", "n/d", "n.d.", "nan", "nat", "null", "(null)", "none", "nil", "missing", "(missing)", `\n`,
		"-", "--", "---", "–", "—", "?", ".", "..", "...", "…", ":",
		"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!":
		return true
	default:
		return false
	}
}

// FooterReach is how many bytes from the end of a file a reader looks for a footer.
const FooterReach = 16 << 10

const (
	totalWord = `(?:grand |sub-? ?)?totals?|sum|average|mean|summe|gesamt(?:summe)?|insgesamt|totaal|totale|totalt|totaux|summa|suma|` +
		`(?:gesamt)?ergebnis|eindtotaal|totalsumma|total (?:général|general|geral)|totale complessivo|celkem|yhteensä|(?:genel )?toplam|összesen|i alt|` +
		`razem|(?:общий )?итог|итого|всего|合计|合計|总计|總計|総計|총?합계`
	noteWord = `(?:sources?|notes?):`
)

var (
	// TotalLabel matches a cell that names a row of totals and nothing else.
	TotalLabel = textfmt.LazyRegexp(`(?i)^\s*(?:` + totalWord + `)\s*:?\s*$`)
	// TotalPhrase also matches one such as "Total sales", "North total" or "All", which may as well be a name.
	TotalPhrase = textfmt.LazyRegexp(`(?i)^\s*(?:` + totalWord + `)(?:[\s:(]|$)|\stotals?\s*$|^\s*(?:over)?all\s*$`)
	// NoteLabel matches the start of a note below a table.
	NoteLabel = textfmt.LazyRegexp(`(?i)^\s*` + noteWord)

	// footerSign matches lines that a reader may take for a footer: it finds the labels above, and a last row with no first value.
	footerSign = textfmt.LazyRegexp(`(?i)(?:^|[\s",;|])(?:(?:over)?all|` + totalWord + `)(?:[\s:(",;|]|$)|` + noteWord + `|\n[,;|\t][^\n]*\n$`)
)
