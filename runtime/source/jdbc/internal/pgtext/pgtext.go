// Package pgtext spells values as PostgreSQL reads them, in arguments and in the text format of COPY.
package pgtext

import (
	"strconv"
	"time"
)

// CopyInput names the argument of COPY FROM STDIN that holds its rows.
const CopyInput = "stdin"

// AppendFloat keeps every digit, and needs no exponent to be understood.
func AppendFloat(buf []byte, f float64) []byte { return strconv.AppendFloat(buf, f, 'f', -1, 64) }

// AppendTime also serves for a date and for a timestamp without a zone, which ignore what they do not have.
func AppendTime(buf []byte, at time.Time) []byte {
	at = at.UTC()
	year, month, day := at.Date()
	hour, minute, second := at.Clock()
	era := ""
	if year < 1 {
		year, era = 1-year, " BC"
	}
	buf = appendPadded(buf, year, 1000)
	for _, part := range [...]struct {
		before byte
		number int
	}{{'-', int(month)}, {'-', day}, {' ', hour}, {':', minute}, {':', second}} {
		buf = append(buf, part.before, byte('0'+part.number/10), byte('0'+part.number%10))
	}
	if micros := at.Nanosecond() / 1e3; micros != 0 {
		buf = appendPadded(append(buf, '.'), micros, 100000)
	}
	return append(append(buf, "+00"...), era...)
}

// appendPadded gives n at least as many digits as a power of ten has.
func appendPadded(buf []byte, n, power int) []byte {
	for ; power > max(n, 1); power /= 10 {
		buf = append(buf, '0')
	}
	return strconv.AppendInt(buf, int64(n), 10)
}

// Null is COPY's field for NULL.
const Null = `\N`

// escapes has the letter that follows a backslash, for each byte that would end a field or a row, or start an escape.
var escapes = [256]byte{'\\': '\\', '\t': 't', '\n': 'n', '\r': 'r'}

// AppendField adds text as a field of COPY's.
func AppendField(buf []byte, text string) []byte {
	start := 0
	for i := range len(text) {
		if letter := escapes[text[i]]; letter != 0 {
			buf = append(buf, text[start:i]...)
			buf = append(buf, '\\', letter)
			start = i + 1
		}
	}
	return append(buf, text[start:]...)
}
