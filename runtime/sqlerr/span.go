package sqlerr

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Source is SQL text and the name of the file that it came from.
type Source struct {
	Name, Text string
	// LinesBefore counts the lines of the file that come before Text.
	LinesBefore int
	// Opaque marks a line of a Go program, whose text is not known.
	Opaque bool
}

// Span is a range of bytes in a source. The zero Span is no place.
type Span struct {
	Source     *Source
	Start, End int
}

// Where returns s, so that a tree node gets the method by embedding its span.
func (s Span) Where() Span { return s }

// Cover returns s, widened to take in other if that is of the same source. The zero Span gives other.
func (s Span) Cover(other Span) Span {
	switch s.Source {
	case nil:
		return other
	case other.Source:
		return Span{s.Source, min(s.Start, other.Start), max(s.End, other.End)}
	}
	return s
}

// Text returns the SQL that s covers.
func (s Span) Text() string {
	if s.Source == nil {
		return ""
	}
	return s.Source.Text[s.Start:s.End]
}

// Position returns the line and the column in characters at which s starts, both from 1.
func (s Span) Position() (line, column int) {
	before := s.Source.Text[:s.Start]
	return s.Source.LinesBefore + strings.Count(before, "\n") + 1, utf8.RuneCountInString(lastLine(before)) + 1
}

func (s Span) String() string {
	if s.Source == nil {
		return ""
	}
	line, column := s.Position()
	if s.Source.Opaque {
		return fmt.Sprintf("%s:%d", s.Source.Name, line)
	}
	return fmt.Sprintf("%s:%d:%d", s.Source.Name, line, column)
}

func lastLine(text string) string { return text[strings.LastIndexByte(text, '\n')+1:] }

// underline returns the line on which s starts, cut to fit a terminal, with carets beneath s.
func (s Span) underline(width func(string) int) string {
	const margin = 60
	show := func(text string) []rune {
		return []rune(Printable(strings.ReplaceAll(strings.TrimSuffix(text, "\r"), "\t", " ")))
	}
	text := Redact(s.Source.Text)
	rest, _, _ := strings.Cut(text[s.Start:], "\n")
	cut := min(s.End-s.Start, len(rest))
	before, marked, after := show(lastLine(text[:s.Start])), show(rest[:cut]), show(rest[cut:])
	if len(before) > margin {
		before = append([]rune("..."), before[len(before)-margin:]...)
	}
	if len(marked) > margin {
		marked, after = marked[:margin], []rune("...")
	} else if len(after) > margin {
		after = append(after[:margin], []rune("...")...)
	}
	return "    " + string(before) + string(marked) + string(after) + "\n" +
		strings.Repeat(" ", 4+width(string(before))) + strings.Repeat("^", max(width(string(marked)), 1))
}

// Printable escapes whatever in text could steer a terminal or end a line.
func Printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}
