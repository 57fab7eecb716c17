package parser

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// Decode returns the text of a SQL file: UTF-8, or UTF-16 with a byte-order mark, with either kind of line end.
func Decode(name string, content []byte) (*sqlerr.Source, error) {
	decoded, _, err := transform.Bytes(transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator), content)
	source := &sqlerr.Source{Name: name, Text: strings.ReplaceAll(string(decoded), "\r\n", "\n")}
	if err != nil {
		end := len(source.Text)
		return nil, sqlerr.New("INVALID_UTF8_STRING", "the file is not UTF-8 text").
			At(ir.Span{Source: source, Start: end, End: end}).Suggest("save it as UTF-8")
	}
	return source, nil
}

// Whole returns the span of all of source.
func Whole(source *sqlerr.Source) ir.Span { return ir.Span{Source: source, End: len(source.Text)} }

// Isolate returns the same place in a source that has only its statement, so that a program which quotes
// that in its errors holds nothing else of the script.
func Isolate(place ir.Span) ir.Span {
	if place.Source == nil || place.Source.Opaque {
		return place
	}
	for statement := range Split(place.Source) {
		if statement.Start <= place.Start && place.End <= statement.End {
			alone := StandingFor(statement, statement.Text())
			shift := alone.Start - statement.Start
			return ir.Span{Source: alone.Source, Start: place.Start + shift, End: place.End + shift}
		}
	}
	return place
}

// StandingFor returns a text in a source of its own, at the line and column of a statement.
func StandingFor(statement ir.Span, text string) ir.Span {
	line, column := statement.Position()
	source := &sqlerr.Source{Name: statement.Source.Name, Text: strings.Repeat(" ", column-1) + text, LinesBefore: line - 1}
	return ir.Span{Source: source, Start: column - 1, End: len(source.Text)}
}

// excerpt shortens text for a message.
func excerpt(text string) string {
	const longest = 40
	if utf8.RuneCountInString(text) <= longest {
		return text
	}
	return string([]rune(text)[:longest]) + "..."
}
