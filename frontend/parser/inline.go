package parser

import (
	"strconv"
	"strings"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Marker is a ? or a :name. The name of a question mark is its position, from "1".
type Marker struct {
	ir.Span
	Name       string
	Positional bool
}

// Markers returns the parameters of a statement, which need not parse. It passes over a colon that touches what may be a
// value, as in x:name, since only the grammar can tell that from a path or a field.
func Markers(statement ir.Span) (markers []Marker) {
	l := lexer{text: statement.Source.Text[:statement.End], pos: statement.Start}
	positional := 0
	var previous token
	for t := l.next(); t.kind != endToken; previous, t = t, l.next() {
		at := ir.Span{Source: statement.Source, Start: t.start, End: t.end}
		if t.key == "?" {
			positional++
			markers = append(markers, Marker{at, strconv.Itoa(positional), true})
		}
		touchesValue := previous.end == t.start && (previous.kind != symbolToken || previous.is(")", "]"))
		if name := l.peek(); t.key == ":" && !touchesValue && name.kind == wordToken && name.start == t.end {
			at.End = name.end
			markers = append(markers, Marker{at, l.text[name.start:name.end], false})
		}
	}
	return markers
}

// Inline writes arguments into a statement as literals, which can stand where a parameter cannot: in the text that a view
// keeps, say, or after INTERVAL. A value that no literal spells exactly is left to a named parameter.
func Inline(statement ir.Span, arguments map[string]*ir.Literal, dialect ir.Dialect) (ir.Span, error) {
	markers := Markers(statement)
	if len(markers) == 0 {
		return statement, nil
	}
	var text strings.Builder
	copied := statement.Start
	for _, marker := range markers {
		argument := arguments[marker.Name]
		switch {
		case marker.Positional != markers[0].Positional:
			return statement, errMixedParameters(marker.Span)
		case argument == nil:
			return statement, sqlerr.New("UNBOUND_SQL_PARAMETER", "parameter %s has no value", marker.Text()).At(marker.Span)
		}
		text.WriteString(statement.Source.Text[copied:marker.Start])
		copied = marker.End
		if spelt, ok := spell(argument, dialect); ok && text.Len()+len(spelt) < maxLength/2 {
			text.WriteString(apart(spelt, statement.Source.Text[:marker.Start], statement.Source.Text[marker.End:statement.End]))
		} else {
			text.WriteString(" :`" + marker.Name + "` ")
		}
	}
	text.WriteString(statement.Source.Text[copied:statement.End])
	return StandingFor(statement, text.String()), nil
}

func errMixedParameters(at ir.Span) error {
	return sqlerr.New("INVALID_QUERY_MIXED_QUERY_PARAMETERS", "a statement takes either :name or ? parameters, not both").At(at)
}

// apart adds the spaces that keep a literal from merging with the text around it.
func apart(literal, before, after string) string {
	if !strings.HasSuffix(before, " ") && !strings.HasSuffix(before, "(") {
		literal = " " + literal
	}
	if after != "" && !strings.ContainsAny(after[:1], " \n,)") {
		literal += " "
	}
	return literal
}

var suffixOfKind = map[types.Kind]string{types.TinyIntKind: "Y", types.SmallIntKind: "S", types.BigIntKind: "L", types.DecimalKind: "BD"}

// spell returns the literal of a value, if the parser reads that back as the same value of the same type.
func spell(given *ir.Literal, dialect ir.Dialect) (text string, ok bool) {
	if given.T.IsNested() {
		return "", false
	}
	if given.Null {
		return "CAST(NULL AS " + given.T.SQL() + ")", true
	}
	text = given.Format(new(ir.Printer)) + suffixOfKind[given.T.Kind]
	parsed, _ := parse(Whole(&sqlerr.Source{Text: text}), Options{Dialect: dialect}, (*parser).expr)
	read, ok := parsed.(*ir.Literal)
	if strings.HasPrefix(text, "-") {
		text = "(" + text + ")"
	}
	return text, ok && read.T.SQL() == given.T.SQL() && read.Cell == given.Cell
}
