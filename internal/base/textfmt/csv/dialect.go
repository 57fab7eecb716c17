// Package csv converts between lines of CSV and SQL rows, and infers the types of CSV, as Spark does.
//
// It has its own splitter because Spark's CSV is not that of RFC 4180: a backslash escapes a quote, a delimiter may be
// any string, and a stray quote is kept as text.
package csv

import (
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
)

// dialect is the punctuation of a line. A quote, an escape or a comment that is "" is switched off.
type dialect struct {
	delimiter, quote, escape, comment string
	trimLeading, trimTrailing         bool
	nullText                          string
}

var delimiterEscapes = strings.NewReplacer(
	`\t`, "\t", `\r`, "\r", `\b`, "\b", `\f`, "\f", `\"`, `"`, `\'`, `'`, `\\`, `\`, `\u0000`, "\x00")

// Delimiter returns what the options put between fields.
func Delimiter(o *textfmt.Options) string {
	return delimiterEscapes.Replace(o.Text("sep", o.Text("delimiter", ",")))
}

// dialectOf reads the options that reading and writing share. They differ in whether they trim unless told.
func dialectOf(o *textfmt.Options, trim bool) dialect {
	d := dialect{
		delimiter:    Delimiter(o),
		quote:        o.Char("quote", `"`),
		escape:       o.Char("escape", `\`),
		comment:      o.Char("comment", ""),
		trimLeading:  o.Flag("ignoreLeadingWhiteSpace", trim),
		trimTrailing: o.Flag("ignoreTrailingWhiteSpace", trim),
		nullText:     o.Text("nullValue", ""),
	}
	if d.delimiter == "" {
		o.Reject("sep", "at least one character")
	}
	o.Refuse("charToEscapeQuoteEscaping", d.escape)
	o.Refuse("lineSep", "\n")
	return d
}

func isBlank(r rune) bool { return r <= ' ' }

// cutMark is strings.CutPrefix for a mark that may be switched off.
func cutMark(text, mark string) (string, bool) {
	rest, found := strings.CutPrefix(text, mark)
	return rest, found && mark != ""
}

func hasMark(text, mark string) bool { return mark != "" && strings.HasPrefix(text, mark) }
