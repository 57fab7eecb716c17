package csv

import (
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/sqlc-go/sqlc-go/internal/base/civil"
	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	csvfmt "github.com/sqlc-go/sqlc-go/internal/base/textfmt/csv"
	"github.com/sqlc-go/sqlc-go/runtime/source/internal/textfile"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// notation is a way to write numbers or dates.
type notation uint8

const (
	decimalPoint notation = iota // 1,234.5
	decimalComma                 // 1.234,5
	dayFirst                     // 31/12/2024
	monthFirst                   // 12/31/2024
	notations                    // their number

	standard = notations // only what SQL reads
	unsure   = standard + 1
)

// rewrite returns text as SQL writes it, if it is in the notation. Both notations of dates take the year first too.
func (n notation) rewrite(arena *value.Arena, text string) (string, bool) {
	switch n {
	case decimalPoint:
		return rewriteNumber(arena, text, ',', '.')
	case decimalComma:
		return rewriteNumber(arena, text, '.', ',')
	case dayFirst, monthFirst:
		return rewriteDate(arena, text, n)
	default:
		return text, true
	}
}

// typeset matches a number as reports set it: with spaces or apostrophes between its groups of digits, or with brackets
// or a last minus for its sign. Those forms need a fraction or a typographic mark, or they could be codes such as (030).
var typeset = textfmt.LazyRegexp(`^(?:-?\d{1,3}(?:(?:[\x{a0}\x{202f}'’]\d{3})+(?:[.,]\d+)?|(?: \d{3})+[.,]\d+)|` +
	`\(\d[\d.,]*[.,]\d+\)|\d[\d.,]*[.,]\d+-)$`)

var typesetMarks = strings.NewReplacer(" ", "", "\u00a0", "", "\u202f", "", "'", "", "’", "", "(", "-", ")", "")

// isInfinity reports whether text is an infinity as Python and C print it.
func isInfinity(text string) bool { return text == "inf" || text == "-inf" }

// plainNumber returns a number without what typesetting adds to it, and any other text as it is.
func plainNumber(text string) string {
	if isInfinity(text) {
		return strings.TrimSuffix(text, "inf") + "Infinity"
	}
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf || r == ' ' || r == '\'' || r == ')' }) &&
		!strings.HasSuffix(text, "-") {
		return text
	}
	text = strings.Replace(width.Narrow.String(text), "−", "-", 1)
	if !typeset().MatchString(text) {
		return text
	}
	if digits, negative := strings.CutSuffix(text, "-"); negative {
		return "-" + digits
	}
	return typesetMarks.Replace(text)
}

// rewriteNumber drops the marks between groups of three digits, and writes a point. What follows that is left as it is.
func rewriteNumber(arena *value.Arena, text string, group, point byte) (string, bool) {
	if strings.IndexByte(text, ',') < 0 && (point == '.' || strings.IndexByte(text, '.') < 0) {
		return text, true
	}
	start := len(text) - len(strings.TrimLeft(text, "+-"))
	end := textfile.SkipDigits(text, start)
	buf, ok := append(arena.Buffer(), text[:end]...), true
	for mayGroup := end > start && end-start <= 3 && text[start] != '0'; ok && end < len(text) && text[end] == group; {
		next := textfile.SkipDigits(text, end+1)
		buf, end, ok = append(buf, text[end+1:next]...), next, mayGroup && next-end == len(",000")
	}
	if end < len(text) && text[end] == point {
		buf, end = append(buf, '.'), end+1
	}
	return arena.Keep(append(buf, text[end:]...)), ok && !strings.ContainsAny(text[end:], ".,")
}

// rewriteDate rewrites the date that text starts with. Its year has four digits, and only a day comes first before a dot.
func rewriteDate(arena *value.Arena, text string, order notation) (string, bool) {
	first := textfile.SkipDigits(text, 0)
	if first == len(text) {
		return "", false
	}
	second := textfile.SkipDigits(text, first+1)
	if first == 0 || second == first+1 {
		return rewriteNamedMonth(text)
	}
	if strings.IndexByte("/-.", text[first]) < 0 {
		return "", false
	}
	if second == len(text) || text[second] != text[first] {
		return "", false
	}
	end := textfile.SkipDigits(text, second+1)
	year, month, day := text[:first], text[first+1:second], text[second+1:end]
	switch {
	case len(year) == len("2006"):
	case order == dayFirst:
		year, day = day, year
	case text[first] != '.':
		year, month, day = day, year, month
	}
	if len(year) != len("2006") || len(month) > 2 || len(day) > 2 {
		return "", false
	}
	buf := append(arena.Buffer(), year...)
	for _, part := range [...]string{month, day} {
		n, _ := strconv.ParseUint(part, 10, 8)
		buf = civil.AppendPadded(append(buf, '-'), n, 2)
	}
	rewritten := arena.Keep(append(buf, on24Hours(text[end:])...))
	_, ok := textfile.PlainDate(rewritten[:dateLength])
	return rewritten, ok
}

// rewriteNamedMonth rewrites the date that text starts with, if it has the English name of its month.
func rewriteNamedMonth(text string) (string, bool) {
	date := csvfmt.NamedMonthDate().FindString(text)
	for _, layout := range []string{"2 Jan 2006", "2-Jan-2006", "2 January 2006", "Jan 2, 2006", "January 2, 2006"} {
		if day, err := time.Parse(layout, date); err == nil {
			return day.Format(time.DateOnly) + on24Hours(text[len(date):]), true
		}
	}
	return "", false
}

// on24Hours rewrites what follows a date, if that is a time with AM or PM.
func on24Hours(text string) string {
	if !strings.HasSuffix(text, "M") && !strings.HasSuffix(text, "m") {
		return text
	}
	for _, layout := range []string{" 3:04 PM", " 3:04:05 PM"} {
		if clock, err := time.Parse(layout, strings.ToUpper(text)); err == nil {
			return clock.Format(" 15:04:05.999999")
		}
	}
	return text
}

const dateLength = len("2006-01-02")
