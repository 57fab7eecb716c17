package serde

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// openCSV is the dialect of OpenCSVSerde. All of its columns are strings, and only a field that is missing is NULL.
type openCSV struct{ separator, quote, escape byte }

func newOpenCSV(o source.Options, _ int) (dialect, error) {
	char := func(name, unset string) byte { return cmp.Or(o.Text(name, ""), unset)[0] }
	d := openCSV{char("separatorChar", ","), char("quoteChar", `"`), char("escapeChar", `"`)}
	if d.escape == '"' { // Hive then leaves the reader its own default
		d.escape = '\\'
	}
	if max(d.separator, d.quote, d.escape) >= utf8.RuneSelf || d.separator == d.quote || d.separator == d.escape || d.quote == d.escape {
		return nil, sqlerr.New("UNSUPPORTED_FEATURE.FORMAT_OPTION", "separatorChar, quoteChar and escapeChar must be three ASCII characters")
	}
	return d, nil
}

func (openCSV) holds(t *types.Type) bool { return t.Kind == types.StringKind }

func (openCSV) plain(string) bool { return true }

func (openCSV) decode(_ *fn.Context, text string, _ *types.Type) value.Cell { return value.Some(text) }

func (d openCSV) split(cx *fn.Context, fields []string, line string, n int) []string {
	quoted := false
	for start := 0; n > 0 && start <= len(line) && line != ""; n-- {
		var field string
		if field, start, quoted = d.field(cx, line, start); quoted {
			break // the rest of the line is lost with its closing quote
		}
		fields = append(fields, field)
	}
	return fields
}

// field reads from start to the next separator, after which next lies. It reports whether a quote was left open.
func (d openCSV) field(cx *fn.Context, line string, start int) (text string, next int, quoted bool) {
	buf, begun, i := cx.Buffer(), false, start
	follows := func(c byte) bool { return (quoted || begun) && i+1 < len(line) && line[i+1] == c }
	for ; i < len(line) && (quoted || line[i] != d.separator); i++ {
		switch c := line[i]; {
		case c == d.escape && (follows(d.quote) || follows(d.escape)):
			i++
			buf = append(buf, line[i])
		case c == d.escape:
		case c == d.quote && follows(d.quote):
			i++
			buf, begun = append(buf, c), !begun
		case c == d.quote:
			buf, begun, quoted = d.strayQuote(buf, line, i), !begun, !quoted
		default:
			buf, begun = append(buf, c), true
		}
	}
	return cx.Keep(buf), i + 1, quoted
}

// strayQuote keeps a quote that touches no separator and is not among a line's first three characters or its last.
// After nothing but blanks, it drops those instead.
func (d openCSV) strayQuote(buf []byte, line string, i int) []byte {
	switch {
	case i+1 == len(line) || line[i+1] == d.separator || i < 3 || line[i-1] == d.separator || i < 12 && utf8.RuneCountInString(line[:i]) < 3:
		return buf
	case len(buf) > 0 && strings.TrimSpace(value.View(buf)) == "":
		return buf[:0]
	default:
		return append(buf, d.quote)
	}
}

// appendField leaves a NULL empty, as Hive does.
func (d openCSV) appendField(_ *fn.Context, buf []byte, first bool, c value.Cell, _ *types.Type) []byte {
	if !first {
		buf = append(buf, d.separator)
	}
	if c.Null {
		return buf
	}
	buf = append(buf, d.quote)
	for _, b := range []byte(c.V) {
		if b == d.quote || b == d.escape {
			buf = append(buf, d.escape)
		}
		buf = append(buf, b)
	}
	return append(buf, d.quote)
}
