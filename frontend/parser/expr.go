package parser

import (
	"strings"
	"unicode/utf8"

	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// namedExpr parses an expression and its alias, if it has one.
func (p *parser) namedExpr() ir.Expr {
	start := p.pos
	wasInItem := p.inItem
	p.inItem = true
	e := p.expr()
	p.inItem = wasInItem
	if !p.accept("AS") && !p.atAlias() && !p.at("(") {
		return e
	}
	names := oneOrParenList(p, p.identifier)
	return &syntax.Alias{Span: p.since(start), Input: e, Names: names}
}

func (p *parser) expr() ir.Expr {
	start := p.pos
	terms := p.separated("OR", p.conjunction)
	if len(terms) == 1 {
		return terms[0]
	}
	return &ir.Or{Span: p.since(start), Terms: terms}
}

func (p *parser) conjunction() ir.Expr {
	start := p.pos
	terms := p.separated("AND", p.negation)
	if len(terms) == 1 {
		return terms[0]
	}
	return &ir.And{Span: p.since(start), Terms: terms}
}

func (p *parser) separated(keyword string, term func() ir.Expr) []ir.Expr {
	terms := []ir.Expr{term()}
	for p.atOperator(keyword) {
		p.pos++
		terms = append(terms, term())
	}
	return terms
}

// atOperator reports whether one of the keywords comes next as an operator, and not as an alias.
func (p *parser) atOperator(keywords ...string) bool {
	return p.peek(0).is(keywords...) && p.startsOperand(1)
}

func (p *parser) negation() ir.Expr {
	start := p.pos
	if !p.atOperator("NOT", "!") {
		return p.predicate()
	}
	defer p.nest()()
	p.pos++
	input := p.negation()
	return &ir.Not{Span: p.since(start), Input: input}
}

func (p *parser) predicate() ir.Expr {
	start := p.pos
	left := p.value()
	if p.atOperator("IS") {
		return p.isTest(start, left)
	}
	negated := p.peek(0).is("NOT", "!") && p.peek(1).is("BETWEEN", "IN", "LIKE", "ILIKE", "RLIKE", "REGEXP")
	if negated {
		p.pos++
	}
	switch {
	case p.atOperator("BETWEEN"):
		p.pos++
		low := p.value()
		p.expect("AND")
		return not(negated, p.operator(start, syntax.Infix, "between", left, low, p.value()))
	case p.at("IN", "("):
		return not(negated, p.in(start, left))
	case p.atOperator("LIKE", "ILIKE"):
		return p.like(start, left, negated)
	case p.atOperator("RLIKE", "REGEXP"):
		p.pos++
		return not(negated, p.operator(start, syntax.Infix, "rlike", left, p.value()))
	case negated:
		p.pos++
		p.unexpected("")
	}
	return left
}

func not(negated bool, e ir.Expr) ir.Expr {
	if negated {
		return &ir.Not{Span: e.Where(), Input: e}
	}
	return e
}

// operator returns the call that special syntax stands for. It spans from start to the last token taken.
func (p *parser) operator(start int, form syntax.Form, name string, args ...ir.Expr) *syntax.Call {
	return &syntax.Call{Span: p.since(start), Name: name, Args: args, Form: form}
}

func (p *parser) isTest(start int, left ir.Expr) ir.Expr {
	p.expect("IS")
	negated := p.acceptOne("NOT", "!") != ""
	var right ir.Expr
	switch test := p.expectOne("NULL", "UNKNOWN", "TRUE", "FALSE", "DISTINCT"); test {
	case "NULL":
		return not(negated, &ir.IsNull{Span: p.since(start), Input: left})
	case "UNKNOWN": // unlike IS NULL it takes only a BOOLEAN, which the comparison enforces
		truth := &ir.Compare{Span: p.since(start), Op: ir.Equal, Left: left, Right: ir.Bool(true)}
		return not(negated, &ir.IsNull{Span: truth.Span, Input: truth})
	case "DISTINCT":
		p.expect("FROM")
		right, negated = p.value(), !negated
	default:
		right = ir.Bool(test == "TRUE")
	}
	return not(negated, &ir.Compare{Span: p.since(start), Op: ir.Same, Left: left, Right: right})
}

func (p *parser) in(start int, left ir.Expr) ir.Expr {
	p.expect("IN")
	if p.atSubquery() {
		plan := parenthesized(p, p.query)
		return &ir.Subquery{Span: p.since(start), Kind: ir.InSubquery, Values: members(left), Plan: plan}
	}
	list := parenList(p, p.expr)
	return &ir.In{Span: p.since(start), Input: left, List: list}
}

// atSubquery reports whether a query in parentheses comes next. As in Spark, x IN ((SELECT 1)) is a list of one value.
func (p *parser) atSubquery() bool {
	return p.holdsQuery(0) && (p.peek(1).key != "(" || p.afterParens(1).key != ")")
}

// members returns the values of a row such as (a, b), or else e alone.
func members(e ir.Expr) []ir.Expr {
	row, ok := e.(*syntax.Call)
	if !ok || row.Name != "struct" || row.Database != "" {
		return []ir.Expr{e}
	}
	return withoutAliases(row.Args)
}

func withoutAliases(items []ir.Expr) []ir.Expr {
	values := make([]ir.Expr, len(items))
	for i, item := range items {
		if alias, ok := item.(*syntax.Alias); ok {
			item = alias.Input
		}
		values[i] = item
	}
	return values
}

func (p *parser) like(start int, left ir.Expr, negated bool) ir.Expr {
	name := strings.ToLower(p.next().key)
	if p.peek(0).is("ANY", "SOME", "ALL") && p.peek(1).key == "(" {
		all := p.next().key == "ALL"
		terms := parenListOrNone(p, p.expr)
		for i, pattern := range terms {
			terms[i] = not(negated, p.operator(start, syntax.Infix, name, left, pattern))
		}
		switch {
		case len(terms) == 0:
			p.failAt(p.since(start), invalidSyntax, "the list of patterns is empty")
		case all:
			return &ir.And{Span: p.since(start), Terms: terms}
		}
		return &ir.Or{Span: p.since(start), Terms: terms}
	}
	args := []ir.Expr{left, p.value()}
	if p.at("ESCAPE") && p.peek(1).kind == stringToken {
		p.pos++
		escape := p.stringLiteral()
		if utf8.RuneCountInString(string(escape.V)) != 1 {
			p.failAt(escape.Span, "INVALID_ESC", "ESCAPE takes one character")
		}
		args = append(args, escape)
	}
	return not(negated, p.operator(start, syntax.Infix, name, args...))
}

var comparisons = map[string]ir.CompareOp{
	"=": ir.Equal, "==": ir.Equal, "<>": ir.NotEqual, "!=": ir.NotEqual, "<=>": ir.Same,
	"<": ir.Less, "<=": ir.LessOrEqual, "!>": ir.LessOrEqual, ">": ir.Greater, ">=": ir.GreaterOrEqual, "!<": ir.GreaterOrEqual,
}

// precedence returns how tightly the next token binds as a binary operator, or 0 if it is not one.
func (p *parser) precedence() int {
	switch key := p.peek(0).key; key {
	case "|":
		return 2
	case "^":
		return 3
	case "&":
		return 4
	case "<<", ">>", ">>>":
		return 5
	case "+", "-", "||":
		return 6
	case "*", "/", "%", "DIV":
		if key == "DIV" && !p.atOperator(key) {
			return 0
		}
		return 7
	default:
		return min(len(comparisons[key]), 1)
	}
}

// value parses an expression with no NOT, AND, OR or predicate outside parentheses.
func (p *parser) value() ir.Expr { return p.binary(1) }

func (p *parser) binary(weakest int) ir.Expr {
	start := p.pos
	left := p.unary()
	for level := p.precedence(); level >= weakest; level = p.precedence() {
		key := p.next().key
		right := p.binary(level + 1)
		if op, ok := comparisons[key]; ok {
			left = &ir.Compare{Span: p.since(start), Op: op, Left: left, Right: right}
		} else if key == "||" {
			left = p.operator(start, syntax.Function, "concat", left, right)
		} else {
			left = p.operator(start, syntax.Infix, strings.ToLower(key), left, right)
		}
	}
	return left
}

var prefixOperators = map[string]string{"-": "negative", "+": "positive", "~": "~"}

func (p *parser) unary() ir.Expr {
	defer p.nest()()
	start := p.pos
	if name, ok := prefixOperators[p.peek(0).key]; ok && !p.atNumber() {
		p.pos++
		return p.operator(start, syntax.Prefix, name, p.unary())
	}
	return p.postfix(start, p.primary())
}

func (p *parser) postfix(start int, e ir.Expr) ir.Expr {
	for {
		switch {
		case p.accept("["):
			index := p.value()
			p.expect("]")
			e = &syntax.Subscript{Span: p.since(start), Input: e, Index: index}
		case p.accept("."):
			for _, name := range p.nameParts() {
				e = &syntax.Field{Span: p.since(start), Input: e, Name: name}
			}
		case p.accept("::"):
			e = p.castTo(start, e, ir.ANSIMode)
		case p.at("COLLATE") && p.peek(1).isName() && !p.startsClause(1):
			p.expect("COLLATE")
			e = p.collated(start, e)
		case p.at(":") && !p.atSeparateParameter():
			p.pos++
			e = p.variantPath(start, e)
		default:
			return e
		}
	}
}

// castTo parses the type of a cast, in which CHAR and VARCHAR mean STRING.
func (p *parser) castTo(start int, input ir.Expr, mode ir.EvalMode) *ir.Cast {
	t := types.WithoutLengths(p.dataType())
	return &ir.Cast{Span: p.since(start), Input: input, T: t, Mode: mode}
}
