package parser

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// joinWords are the only keywords that cannot be a table's alias.
var joinWords = []string{
	"ANTI", "CROSS", "EXCEPT", "FULL", "INNER", "INTERSECT", "JOIN", "LATERAL", "LEFT", "MINUS", "NATURAL", "ON", "RIGHT",
	"SEMI", "UNION", "USING",
}

// plainIdentifier parses a word or a quoted name.
func (p *parser) plainIdentifier() string {
	t := p.peek(0)
	text := p.text(t)
	switch {
	case t.kind == quotedToken:
		text = strings.ReplaceAll(text[1:len(text)-1], text[:1]+text[:1], text[:1])
	case t.kind != wordToken:
		p.unexpected("a name")
	case utf8.RuneCountInString(text) != len(text):
		p.needsQuotes(p.here())
	}
	p.pos++
	return text
}

func (p *parser) needsQuotes(name ir.Span) {
	p.fail(sqlerr.New("INVALID_IDENTIFIER", "a name without quotes may have only ASCII letters, digits and underscores").
		At(name).Suggest("write `%s`", excerpt(name.Text())))
}

// nameParts parses one identifier, which has several parts only if it is IDENTIFIER('a.b').
func (p *parser) nameParts() []string {
	start := p.pos
	if !p.accept("IDENTIFIER", "(") {
		return []string{p.plainIdentifier()}
	}
	argument := p.checked(p.expr())
	p.expect(")")
	literal, ok := argument.(*ir.Literal)
	if !ok && p.Evaluate != nil {
		var err error
		literal, err = p.Evaluate(argument)
		p.check(argument.Where(), err)
	}
	if literal == nil || literal.Null || literal.T.Kind != types.StringKind {
		p.failAt(argument.Where(), "NOT_A_CONSTANT_STRING", "IDENTIFIER takes a constant string that is not NULL")
	}
	if strings.TrimSpace(string(literal.V)) == "" {
		p.failAt(argument.Where(), "PARSE_EMPTY_STATEMENT", "the text of this IDENTIFIER is empty")
	}
	parts, err := parseFragment(string(literal.V), Options{Dialect: p.Dialect}, func(p *parser) []string {
		parts := []string{p.plainIdentifier()}
		for p.accept(".") {
			parts = append(parts, p.plainIdentifier())
		}
		return parts
	})
	p.check(argument.Where(), err)
	if !ok {
		name := p.since(start)
		p.computed = slices.DeleteFunc(p.computed, func(inner computedName) bool { return inner.Start > name.Start })
		p.computed = append(p.computed, computedName{name, parts})
	}
	return parts
}

// identifierOrCall parses IDENTIFIER(...) in an expression, where it is a whole name: a dot after it takes a field.
func (p *parser) identifierOrCall() ir.Expr {
	const mostOfFunction = 3 // catalog.database.function
	start := p.pos
	name := &syntax.Name{Parts: p.nameParts()}
	name.Span = p.since(start)
	switch {
	case p.at("(") && len(name.Parts) > mostOfFunction:
		p.failAt(name.Span, "IDENTIFIER_TOO_MANY_NAME_PARTS", "%s has too many parts; write database.function", name)
	case p.at("("):
		return p.call(start, name)
	case p.at(".", "*"):
		p.pos++
		return p.star(start, name.Parts)
	}
	return name
}

// computedName is an IDENTIFIER(...) whose argument was more than a literal.
type computedName struct {
	ir.Span
	parts []string
}

// lastingText returns the text since a token with the names in place that were computed, so that it parses alike in any session.
func (p *parser) lastingText(start int) string {
	whole := p.since(start)
	var text strings.Builder
	done := whole.Start
	for _, name := range p.computed {
		if name.Start < done {
			continue
		}
		quoted := make([]string, len(name.parts))
		for i, part := range name.parts {
			quoted[i] = "`" + strings.ReplaceAll(part, "`", "``") + "`"
		}
		text.WriteString(p.source.Text[done:name.Start] + strings.Join(quoted, "."))
		done = name.End
	}
	return text.String() + p.source.Text[done:whole.End]
}

// identifier parses a name of one part, where no minus sign can follow.
func (p *parser) identifier() string {
	start := p.pos
	name := p.onePartName()
	p.rejectHyphen(start)
	return name
}

func (p *parser) onePartName() string {
	start := p.pos
	parts := p.nameParts()
	if len(parts) > 1 {
		p.failAt(p.since(start), "IDENTIFIER_TOO_MANY_NAME_PARTS", "this name must have one part")
	}
	return parts[0]
}

func (p *parser) rejectHyphen(start int) {
	end := p.pos
	for p.at("-") && p.peek(1).isName() {
		p.pos += 2
	}
	if p.pos > end {
		p.needsQuotes(p.since(start))
	}
}

// dottedName parses a.b.c, and stops before a dot that no name follows.
func (p *parser) dottedName() *syntax.Name {
	start := p.pos
	parts := p.nameParts()
	for p.at(".") && p.peek(1).isName() {
		p.pos++
		parts = append(parts, p.nameParts()...)
	}
	return &syntax.Name{Span: p.since(start), Parts: parts}
}

// objectName is dottedName outside an expression.
func (p *parser) objectName() *syntax.Name {
	start := p.pos
	name := p.dottedName()
	p.rejectHyphen(start)
	return name
}

// atAlias reports whether a name comes next that does not start a clause.
func (p *parser) atAlias() bool { return p.peek(0).isName() && !p.startsClause(0) }

// startsClause tells a keyword from the same word as a name by what follows it: SELECT 1 limit FROM t has a column "limit".
func (p *parser) startsClause(ahead int) bool {
	next := p.peek(ahead + 1)
	switch p.peek(ahead).key {
	case "FROM":
		return (next.isName() || next.key == "(") && (next.key != "FROM" || !p.peek(ahead+2).isName())
	case "WHERE", "HAVING", "LIMIT", "OFFSET", "SELECT", "FOR":
		return p.startsOperand(ahead + 1)
	case "GROUP", "ORDER", "SORT", "CLUSTER", "DISTRIBUTE":
		return next.key == "BY"
	case "UNION", "EXCEPT", "INTERSECT", "MINUS":
		return next.is("ALL", "DISTINCT", "(") || p.startsQuery(ahead+1)
	case "WINDOW":
		return next.isName() && p.peek(ahead+2).key == "AS"
	case "LATERAL":
		return next.key == "VIEW"
	case "PIVOT", "UNPIVOT", "TABLESAMPLE":
		return next.is("(", "INCLUDE", "EXCLUDE")
	case "WITH":
		return next.is("ROLLUP", "CUBE")
	case "GROUPING":
		return next.key == "SETS"
	case "INSERT":
		return next.is("INTO", "OVERWRITE")
	default:
		return false
	}
}

// startsOperand reports whether an expression can start ahead, taking FROM t for a clause.
func (p *parser) startsOperand(ahead int) bool {
	t := p.peek(ahead)
	if t.kind == symbolToken {
		return t.is("(", "+", "-", "~", "!", "*", "?", ":")
	}
	return t.kind != endToken && (t.key != "FROM" || !p.startsClause(ahead))
}

// startsQuery reports whether the keyword that starts a query stands ahead.
func (p *parser) startsQuery(ahead int) bool {
	switch next := p.peek(ahead + 1); p.peek(ahead).key {
	case "SELECT":
		return next.key != ")" && next.key != ","
	case "WITH", "TABLE", "FROM":
		return next.isName() || next.key == "("
	case "VALUES":
		return p.startsOperand(ahead + 1)
	default:
		return false
	}
}

// holdsQuery reports whether the parenthesis ahead holds a query and nothing else. In ((SELECT 1) + 1) it does not.
func (p *parser) holdsQuery(ahead int) bool {
	for last := ahead + maxNesting; p.peek(ahead).key == "(" && ahead < last; ahead++ {
		if p.startsQuery(ahead + 1) {
			return true
		}
		after := p.peek(ahead+1).closer + 1 - p.pos
		if p.peek(ahead+1).key != "(" || !p.peek(after).is(")", "|>") && !p.continuesQuery(after) {
			return false
		}
	}
	return false
}

func (p *parser) continuesQuery(ahead int) bool {
	return p.peek(ahead).is("UNION", "EXCEPT", "INTERSECT", "MINUS", "ORDER", "SORT", "CLUSTER", "DISTRIBUTE", "WINDOW", "LIMIT",
		"OFFSET") && p.startsClause(ahead)
}
