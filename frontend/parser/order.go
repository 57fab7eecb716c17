package parser

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// sortKeys parses what follows ORDER BY.
func (p *parser) sortKeys() []ir.SortKey {
	return slices.Concat(commaList(p, func() []ir.SortKey {
		if p.atSqlcMacro("ORDER") {
			return p.sqlcOrder()
		}
		return []ir.SortKey{p.sortKey()}
	})...)
}

func (p *parser) sortKey() ir.SortKey {
	key := ir.SortKey{Expr: p.expr(), Descending: p.acceptOne("ASC", "DESC") == "DESC"}
	key.NullsFirst = nullsFirst(p.nullOrder(), key.Descending)
	if param, ok := key.Expr.(*syntax.Param); ok {
		p.fail(sqlerr.New(invalidSyntax, "%s is a value, which orders nothing; to choose a column, use sqlc.order", param.Text()).
			At(param.Span).Suggest("in sqlc.order(sort, a, b), the parameter sort chooses among the keys a and b, and their directions"))
	}
	if p.at("?") || p.atSeparateParameter() {
		p.failAt(p.here(), syntaxError, "to choose the direction of a key, use sqlc.order")
	}
	return key
}

// nullOrder returns FIRST or LAST, or nothing if NULLS does not follow.
func (p *parser) nullOrder() string {
	if !p.accept("NULLS") {
		return ""
	}
	return p.expectOne("FIRST", "LAST")
}

func nullsFirst(written string, descending bool) bool {
	return written == "FIRST" || written == "" && !descending
}

// sqlcOrder parses sqlc.order(name, key [AS choice], ...) [NULLS FIRST | LAST]. For each key and direction it gives
// CASE WHEN :name = 'choice' THEN key END, so all rows tie on every key but the chosen one.
func (p *parser) sqlcOrder() (keys []ir.SortKey) {
	start := p.pos
	param := &syntax.Param{Name: p.macroName()}
	if !p.accept(",") {
		p.fail(sqlerr.New(invalidSyntax, "sqlc.order takes the name of a parameter, and then the keys that it chooses among").
			At(p.since(start)).Suggest("write sqlc.order(sort, ts, amount)"))
	}
	items := commaList(p, p.choosableKey)
	p.expect(")")
	whole := p.since(start)
	if p.peek(0).is("ASC", "DESC") {
		p.failAt(p.here(), invalidSyntax, "sqlc.order takes no direction, since parameter %s chooses that too", param.Name)
	}
	nulls := p.nullOrder()
	for _, item := range items {
		name, key := p.namedKey(item)
		for _, descending := range []bool{false, true} {
			choice := name + ir.If(descending, " desc")
			if slices.Contains(param.Choices, choice) {
				p.fail(sqlerr.New(invalidSyntax, "sqlc.order has two keys that are called %s", choice).At(item.Where()).
					Suggest("give one another name with AS"))
			}
			param.Choices = append(param.Choices, choice)
			isChosen := &ir.Compare{Span: whole, Op: ir.Equal, Left: param, Right: ir.String(choice)}
			keys = append(keys, ir.SortKey{
				Expr:       &syntax.Case{Span: item.Where(), Whens: []ir.When{{Cond: isChosen, Then: key}}},
				Descending: descending,
				NullsFirst: nullsFirst(nulls, descending),
			})
		}
	}
	param.Span = whole
	p.noteParameter(param)
	return keys
}

func (p *parser) choosableKey() ir.Expr {
	item := p.namedExpr()
	_, isAliased := item.(*syntax.Alias)
	if isAliased && p.peek(-1).is("ASC", "DESC") || p.peek(0).is("ASC", "DESC") {
		p.failAt(item.Where(), invalidSyntax, "a key of sqlc.order takes no direction, since each can be chosen in both")
	}
	return item
}

// namedKey returns a key of sqlc.order, and the name by which it is chosen.
func (p *parser) namedKey(item ir.Expr) (name string, key ir.Expr) {
	key = item
	switch item := item.(type) {
	case *syntax.Name:
		name = item.Parts[len(item.Parts)-1]
	case *syntax.Alias:
		key = item.Input
		if len(item.Names) == 1 {
			name = item.Names[0]
		}
	}
	switch key.(type) {
	case *ir.Literal, *syntax.Param:
		p.failAt(key.Where(), invalidSyntax, "a key of sqlc.order is a column or an expression, not a position or a value")
	}
	if name == "" {
		p.fail(sqlerr.New(invalidSyntax, "this key of sqlc.order needs a name by which it can be chosen").At(item.Where()).
			Suggest("add AS and a name"))
	}
	return name, key
}
