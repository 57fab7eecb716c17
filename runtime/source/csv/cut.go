package csv

import (
	"errors"
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt/search"
	"github.com/sqlc-go/sqlc-go/runtime/source/internal/textfile"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// dialect is the punctuation of a file. A byte that is 0 is switched off.
type dialect struct {
	separator                 string
	quote, escape, comment    byte
	multiLine                 bool // a quoted field may hold line breaks
	trimLeading, trimTrailing bool
	skipEmptyRows             bool // a line of nothing but separators is no record
}

// isSparks reports whether the punctuation is Spark's default.
func (d *dialect) isSparks() bool {
	return d.separator == "," && d.quote == '"' && d.escape == '\\'
}

var (
	errUnclosed   = errors.New("this quote is never closed")
	errAfterQuote = errors.New("text follows the quote that closes this field; " +
		"the options `quote` and `escape` say how quotes are written")
)

// cutter finds the fields of records.
type cutter struct {
	dialect
	text string
	// Each record adds the offset of a separator before its first field, as if there were one, then the end of each field.
	bounds []int32
	// The next of each of these bytes. One search serves until it is passed, so a byte that is rare costs nothing.
	// A cutter must therefore never go back to an earlier line.
	nextLF, nextCR, nextQuote int
}

func (c *cutter) reset(d dialect, text string) {
	*c = cutter{d, text, c.bounds[:0], -1, -1, -1}
	if d.quote == 0 {
		c.nextQuote = len(text)
	}
}

func (c *cutter) search(b byte, from int) int {
	if at := strings.IndexByte(c.text[from:], b); at >= 0 {
		return from + at
	}
	return len(c.text)
}

func (c *cutter) lineEnd(from int) int {
	if c.nextLF < from {
		c.nextLF = c.search('\n', from)
	}
	if c.nextCR < from {
		c.nextCR = c.search('\r', from)
	}
	return min(c.nextLF, c.nextCR)
}

func (c *cutter) quoteFrom(from int) int {
	if c.nextQuote < from {
		c.nextQuote = c.search(c.quote, from)
	}
	return c.nextQuote
}

// skipToRecord returns the start of the first record at or after the line at pos, or else the end of the text.
func (c *cutter) skipToRecord(pos int) int {
	for pos < len(c.text) {
		first := c.text[pos]
		if first > ' ' && first != c.comment && first != c.separator[0] {
			return pos
		}
		end := c.lineEnd(pos)
		if !c.isFiller(c.text[pos:end]) {
			return pos
		}
		pos = end + 1
	}
	return len(c.text)
}

// isFiller reports whether a line is blank or a comment.
func (c *cutter) isFiller(line string) bool {
	if c.comment != 0 && line != "" && line[0] == c.comment {
		return true
	}
	for more := true; more; more = more && c.skipEmptyRows {
		if line = line[c.skipBlanks(line, 0):]; line == "" {
			return true
		}
		line, more = strings.CutPrefix(line, c.separator)
	}
	return false
}

func (d *dialect) skipBlanks(text string, pos int) int {
	for pos < len(text) && (text[pos] == ' ' || text[pos] == '\t') && text[pos] != d.separator[0] {
		pos++
	}
	return pos
}

// record adds the bounds of the record that starts at pos, and returns its end. A fault is placed at the offset at.
func (c *cutter) record(pos int) (end, at int, fault error) {
	c.bounds = append(c.bounds, int32(pos-len(c.separator)))
	for {
		end = c.lineEnd(pos)
		quote := c.quoteFrom(pos)
		c.addSeparators(pos, min(end, quote))
		if end <= quote {
			c.bounds = append(c.bounds, int32(end))
			return end, at, fault
		}
		field := int(c.bounds[len(c.bounds)-1]) + len(c.separator)
		pos = quote + 1
		if quote != field && (!c.trimLeading || c.skipBlanks(c.text, field) != quote) {
			continue
		}
		var err error
		if pos, err = c.skipQuoted(quote, end); err != nil && fault == nil {
			at, fault = quote, err
		}
	}
}

// skipQuoted returns the offset after the quoted text that opens at quote, on a line that ends at lineEnd.
func (c *cutter) skipQuoted(quote, lineEnd int) (int, error) {
	text := c.text
	if !c.multiLine {
		text = text[:lineEnd]
	}
	closing, _ := c.closingQuote(text, quote+1)
	if closing < 0 {
		return len(text), errUnclosed
	}
	rest := text[c.skipBlanks(text, closing+1):]
	if rest == "" || rest[0] == '\n' || rest[0] == '\r' || strings.HasPrefix(rest, c.separator) {
		return closing + 1, nil
	}
	// A field such as "Yes" he said is not quoted, and stays as it is. With more inside the quotes, it could hide other fields.
	if closing < lineEnd && !strings.Contains(text[quote:closing], c.separator) {
		return closing + 1, nil
	}
	return closing + 1, errAfterQuote
}

// closingQuote returns the offset of the quote that closes the text at pos, or -1, and whether anything was escaped.
func (d *dialect) closingQuote(text string, pos int) (closing int, escapes bool) {
	for {
		at := strings.IndexByte(text[pos:], d.quote)
		if at < 0 {
			return -1, escapes
		}
		at += pos
		before := at
		if d.escape != d.quote {
			for before > pos && text[before-1] == d.escape {
				before--
			}
		}
		switch {
		case (at-before)%2 == 1:
			pos = at + 1
		case at+1 < len(text) && text[at+1] == d.quote:
			pos = at + 2
		default:
			return at, escapes
		}
		escapes = true
	}
}

// unquote returns the text of a field that starts with a quote.
func (d *dialect) unquote(arena *value.Arena, field string) string {
	closing, escapes := d.closingQuote(field, 1)
	if closing < 0 || d.skipBlanks(field, closing+1) < len(field) {
		return field
	}
	text := field[1:closing]
	if !escapes && (d.escape == d.quote || strings.IndexByte(text, d.escape) < 0) {
		return text
	}
	buf := arena.Buffer()
	for i := 0; i < len(text); i++ {
		if i+1 < len(text) && (text[i] == d.quote || text[i] == d.escape && (text[i+1] == d.quote || text[i+1] == d.escape)) {
			i++
		}
		buf = append(buf, text[i])
	}
	return arena.Keep(buf)
}

// addSeparators adds the offset of each separator from one offset up to another.
func (c *cutter) addSeparators(from, to int) {
	if len(c.separator) == 1 {
		c.bounds = search.AppendOffsets(c.bounds, c.text, from, to, c.separator[0])
		return
	}
	for from < to {
		at := strings.Index(c.text[from:to], c.separator)
		if at < 0 {
			return
		}
		c.bounds, from = append(c.bounds, int32(from+at)), from+at+len(c.separator)
	}
}

// framing returns how records end. Only lines that hold a quote need cutting.
func (d dialect) framing() textfile.Framing {
	if !d.multiLine || d.quote == 0 {
		return nil
	}
	return func(text string, from int) int {
		var c cutter
		c.reset(d, text)
		for pos := 0; ; {
			quote := c.quoteFrom(pos)
			if quote >= from {
				if end := textfile.LineEnd(text[:quote], max(pos, from)); end >= 0 || quote == len(text) {
					return end
				}
			}
			start := quote
			for start > pos && text[start-1] != '\n' && text[start-1] != '\r' {
				start--
			}
			end := c.lineEnd(start)
			c.bounds = c.bounds[:0]
			if !c.isFiller(text[start:end]) {
				end, _, _ = c.record(start)
			}
			if end == len(text) {
				return -1
			}
			pos = end + 1
			if end >= from {
				return pos
			}
		}
	}
}

// field returns the text between two bounds, less blanks and quotes, and whether it began with a quote.
func (c *cutter) field(arena *value.Arena, before, end int32) (text string, quoted bool) {
	text = c.text[min(int(before)+len(c.separator), int(end)):end]
	if c.trimLeading {
		text = text[c.skipBlanks(text, 0):]
	}
	if text != "" && text[0] == c.quote && c.quote != 0 {
		return c.unquote(arena, text), true
	}
	if c.trimTrailing {
		text = strings.TrimRight(text, " \t")
	}
	return text, false
}
