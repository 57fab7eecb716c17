package parser

import (
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
)

// groupBy parses what follows GROUP BY.
func (p *parser) groupBy(key func() ir.Expr) []ir.Expr {
	start := p.pos
	if p.at("WITH") && p.startsClause(0) {
		p.unexpected("an expression")
	}
	keys := commaList(p, func() ir.Expr {
		if p.atGroupingSets() {
			return p.groupingSets()
		}
		return key()
	})
	switch {
	case p.accept("WITH"):
		sets := &syntax.GroupingSets{Kind: syntax.GroupingKind(p.expectOne("ROLLUP", "CUBE")), Span: p.since(start)}
		for _, element := range keys {
			sets.Sets = append(sets.Sets, []ir.Expr{element})
		}
		return []ir.Expr{sets}
	case p.at("GROUPING", "SETS"):
		sets := p.groupingSets()
		sets.Keys = keys
		return []ir.Expr{sets}
	default:
		return keys
	}
}

func (p *parser) atGroupingSets() bool {
	return p.at("ROLLUP", "(") || p.at("CUBE", "(") || p.at("GROUPING", "SETS")
}

func (p *parser) groupingSets() *syntax.GroupingSets {
	defer p.nest()()
	start, e := p.pos, &syntax.GroupingSets{Kind: syntax.Sets}
	if !p.accept("GROUPING", "SETS") {
		e.Kind = syntax.GroupingKind(p.next().key)
	}
	for _, sets := range parenList(p, func() [][]ir.Expr { return p.groupingElement(e.Kind) }) {
		e.Sets = append(e.Sets, sets...)
	}
	e.Span = p.since(start)
	return e
}

// groupingElement parses one item within the parentheses. Only a nested GROUPING SETS gives more than one set.
func (p *parser) groupingElement(within syntax.GroupingKind) [][]ir.Expr {
	switch {
	case within == syntax.Sets && p.atGroupingSets():
		nested := p.groupingSets()
		if nested.Kind == syntax.Sets {
			return nested.Sets
		}
		return [][]ir.Expr{{nested}}
	case within != syntax.Sets && p.at("(", ")"):
		p.failAt(p.here(), invalidSyntax, "%s takes no empty set", within)
	case p.at("(") && p.afterParens(0).is(",", ")") && !p.holdsQuery(0):
		return [][]ir.Expr{parenListOrNone(p, p.expr)}
	}
	return [][]ir.Expr{{p.expr()}}
}
