package parser

import (
	"regexp"
	"strings"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

var (
	reference = regexp.MustCompile(`\$\{([^\s{}]+)\}`)
	// variableName tells a name from text that happens to stand between ${ and }, as in concat('${',key,'}').
	variableName = regexp.MustCompile("^[^'\"`]+$")
)

// dollarName is the variable that stands for a dollar sign, so that ${$}{name} is the text ${name}.
const dollarName = "$"

// Substitute replaces each ${name} in a statement, in its strings too but not in its comments, by what lookup gives.
// The result starts at the same line and column as the statement.
func Substitute(statement ir.Span, lookup func(name string) (string, error)) (ir.Span, error) {
	if !strings.Contains(statement.Text(), "${") || len(statement.Text()) > maxLength {
		return statement, nil
	}
	var text strings.Builder
	copied := statement.Start
	for _, place := range references(statement) {
		name := statement.Source.Text[place.Start+len("${") : place.End-len("}")]
		value := dollarName
		if name != dollarName {
			var err error
			if value, err = lookup(name); err != nil {
				hint := "set it, or write ${$}{%s} to keep the text as it is"
				return statement, sqlerr.From(err, sqlerr.Internal).At(place).Suggest(hint, name)
			}
		}
		text.WriteString(statement.Source.Text[copied:place.Start])
		text.WriteString(value)
		copied = place.End
		if text.Len() > maxLength {
			break // the parser will refuse it, however much longer it gets
		}
	}
	text.WriteString(statement.Source.Text[copied:statement.End])
	return StandingFor(statement, text.String()), nil
}

// references returns the places of the ${name} that stand outside comments.
func references(statement ir.Span) (places []ir.Span) {
	text := statement.Text()
	l := lexer{text: text}
	t := l.next()
	for _, match := range reference.FindAllStringSubmatchIndex(text, -1) {
		for t.end <= match[0] {
			t = l.next()
		}
		inComment := match[0] < t.start
		if !inComment && variableName.MatchString(text[match[2]:match[3]]) {
			places = append(places, ir.Span{Source: statement.Source, Start: statement.Start + match[0], End: statement.Start + match[1]})
		}
	}
	return places
}
