package parser

import (
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

func (p *parser) primary() ir.Expr {
	switch t := p.peek(0); {
	case p.atNumber():
		return p.number()
	case t.kind == stringToken:
		return p.stringLiteral()
	case t.key == "(" && p.afterParens(0).key == "->", t.isName() && p.peek(1).key == "->":
		return p.lambda()
	case t.key == "(":
		return p.inParentheses()
	case t.key == "*":
		return p.star(p.pos, nil)
	case t.is("?", ":"):
		return p.parameter()
	case p.atSqlcMacro("ARG", "NARG", "SLICE", "EMPTY"):
		return p.sqlcParameter()
	case p.atSqlcMacro("ORDER"):
		p.failAt(p.here(), invalidSyntax, "sqlc.order can stand only as a whole key of ORDER BY")
	case p.atSqlcMacro("EMBED"):
		p.failAt(p.here(), invalidSyntax, "sqlc.embed can stand only as a whole item of SELECT")
	case !t.isName():
		p.unexpected("an expression")
	}
	if e := p.keywordExpr(); e != nil {
		return e
	}
	return p.nameOrCall()
}

// keywordExpr parses an expression that starts with a keyword. It returns nil if the next word is only a name.
func (p *parser) keywordExpr() ir.Expr {
	start := p.pos
	switch key := p.peek(0).key; {
	case p.accept("NULL"):
		return p.placed(start, ir.Null(types.Null))
	case p.acceptOne("TRUE", "FALSE") != "":
		return p.placed(start, ir.Bool(key == "TRUE"))
	case p.atOperator("CASE"):
		return p.caseExpr()
	case key == "INTERVAL" && p.atIntervalValue(1):
		return p.interval()
	case key != "" && p.peek(1).kind == stringToken:
		return p.typedLiteral()
	case key == "EXISTS" && p.holdsQuery(1):
		p.pos++
		plan := parenthesized(p, p.query)
		return &ir.Subquery{Span: p.since(start), Kind: ir.ExistsSubquery, Plan: plan}
	case p.peek(1).key == "(":
		return p.keywordCall()
	default:
		return nil
	}
}

func (p *parser) placed(start int, literal *ir.Literal) *ir.Literal {
	literal.Span = p.since(start)
	return literal
}

func (p *parser) nameOrCall() ir.Expr {
	start := p.pos
	if p.at("IDENTIFIER", "(") {
		return p.identifierOrCall()
	}
	name := p.dottedName()
	switch {
	case p.at("("):
		return p.call(start, name)
	case p.at(".", "*"):
		p.pos++
		return p.star(start, name.Parts)
	case p.Dialect.QuotedRegexColumns && p.inItem && endsInPattern(name):
		last := len(name.Parts) - 1
		return &syntax.Star{Span: name.Span, Qualifier: name.Parts[:last], Pattern: name.Parts[last]}
	default:
		return name
	}
}

// endsInPattern reports whether the last part of a name is in backticks, and has more than a plain name can.
func endsInPattern(name *syntax.Name) bool {
	isSpecial := func(r rune) bool { return !isWordRune(r) }
	return strings.HasSuffix(name.Text(), "`") && strings.ContainsFunc(name.Parts[len(name.Parts)-1], isSpecial)
}

func (p *parser) star(start int, qualifier []string) ir.Expr {
	p.expect("*")
	star := &syntax.Star{Qualifier: qualifier}
	if p.at("EXCEPT", "(") && !p.holdsQuery(1) {
		p.pos++
		star.Except = parenList(p, p.objectName)
	}
	star.Span = p.since(start)
	return star
}

// sqlcEmbed parses sqlc.embed(table), which has the columns of table.*.
func (p *parser) sqlcEmbed() ir.Expr {
	start := p.pos
	p.pos += 4
	table := p.dottedName()
	p.expect(")")
	return &syntax.Star{Span: p.since(start), Qualifier: table.Parts, Embedded: true}
}

func (p *parser) lambda() ir.Expr {
	start := p.pos
	params := oneOrParenList(p, p.identifier)
	p.expect("->")
	body := p.expr()
	return &syntax.Lambda{Span: p.since(start), Params: params, Body: body}
}

// inParentheses parses a subquery, a row, or an expression in parentheses.
func (p *parser) inParentheses() ir.Expr {
	start := p.pos
	if p.atSubquery() {
		plan := parenthesized(p, p.query)
		return &ir.Subquery{Span: p.since(start), Kind: ir.ScalarSubquery, Plan: plan}
	}
	if p.countInParens(0, ",") == 0 {
		return parenthesized(p, p.expr)
	}
	items := parenList(p, p.namedExpr)
	if len(items) == 1 { // the commas were those of a type
		return items[0]
	}
	return p.operator(start, syntax.Row, "struct", items...)
}

func (p *parser) caseExpr() ir.Expr {
	start, e := p.pos, &syntax.Case{}
	p.expect("CASE")
	if !p.at("WHEN") {
		e.Operand = p.expr()
	}
	for len(e.Whens) == 0 || p.at("WHEN") {
		p.expect("WHEN")
		cond := p.expr()
		p.expect("THEN")
		e.Whens = append(e.Whens, ir.When{Cond: cond, Then: p.expr()})
	}
	if p.accept("ELSE") {
		e.Else = p.expr()
	}
	p.expect("END")
	e.Span = p.since(start)
	return e
}
