// Package json converts between JSON text and SQL values, and infers the types of JSON, as Spark does.
//
// It has its own parser because Spark reads more than JSON by default, such as single quotes and NaN, and more still
// by option.
package json

import (
	"iter"
	"math"
	"strconv"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Syntax is the departures from JSON that a parser allows.
type Syntax struct {
	Comments, UnquotedNames, SingleQuotes, LeadingZeros, NonNumbers, AnyEscape, ControlChars bool
}

// SyntaxOf returns what the options allow.
func SyntaxOf(o *textfmt.Options) Syntax {
	return Syntax{
		Comments:      o.Flag("allowComments", false),
		UnquotedNames: o.Flag("allowUnquotedFieldNames", false),
		SingleQuotes:  o.Flag("allowSingleQuotes", true),
		LeadingZeros:  o.Flag("allowNumericLeadingZeros", false),
		NonNumbers:    o.Flag("allowNonNumericNumbers", true),
		AnyEscape:     o.Flag("allowBackslashEscapingAnyCharacter", false),
		ControlChars:  o.Flag("allowUnquotedControlChars", false),
	}
}

// Kind is the sort of a JSON value.
type Kind uint8

// The kinds. A number is an Integer if it has neither a fraction nor an exponent.
const (
	Null Kind = iota
	Bool
	Integer
	Float
	String
	Array
	Object
)

// token is one value or member name.
type token struct {
	kind Kind
	size int32 // how many tokens the value takes, this one included
	text string
	// Where a value lies in what was parsed.
	start, end int32
}

// Node is a parsed value: its own token, then those of what it holds, in the order of the text.
// It is valid until its parser is used again.
type Node []token

// Kind returns the sort of value that n is.
func (n Node) Kind() Kind { return n[0].kind }

// Text returns a string's characters, or any other value as it was written.
func (n Node) Text() string { return n[0].text }

// Bounds returns where n starts and ends in the text that was parsed.
func (n Node) Bounds() (start, end int) { return int(n[0].start), int(n[0].end) }

// Elements yields the values of an array.
func (n Node) Elements() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for rest := n[1:]; len(rest) > 0 && yield(rest[:rest[0].size]); {
			rest = rest[rest[0].size:]
		}
	}
}

// Members yields the names and values of an object, repeated names included.
func (n Node) Members() iter.Seq2[string, Node] {
	return func(yield func(string, Node) bool) {
		for rest := n[1:]; len(rest) > 0 && yield(rest[0].text, rest[1:1+rest[1].size]); {
			rest = rest[1+rest[1].size:]
		}
	}
}

// AsString returns a string's characters, or any other value as compact JSON.
func (n Node) AsString(a *value.Arena) string {
	if n.Kind() == String {
		return a.Copy(n.Text())
	}
	w := writer{buf: a.Buffer()}
	w.node(n)
	return a.Keep(w.buf)
}

// float returns a number rounded to that many bits. One that is too large is infinite.
func (n Node) float(bits int) float64 {
	if f, ok := nonNumber(n.Text()); ok {
		return f
	}
	f, _ := strconv.ParseFloat(n.Text(), bits)
	return f
}

// nonNumber reads the words that Spark takes for floats.
func nonNumber(word string) (float64, bool) {
	switch word {
	case "NaN":
		return value.NormalFloat(math.NaN()), true
	case "Infinity", "+Infinity", "+INF":
		return math.Inf(1), true
	case "-Infinity", "-INF":
		return math.Inf(-1), true
	default:
		return 0, false
	}
}
