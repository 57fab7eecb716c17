package parser

import (
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
)

// window parses what follows OVER.
func (p *parser) window() (w syntax.Window) {
	if !p.at("(") || p.peek(1).isName() && p.peek(2).key == ")" {
		return syntax.Window{Ref: oneOrParenList(p, p.onePartName)[0]}
	}
	p.expect("(")
	if p.accept("CLUSTER", "BY") || p.accept("PARTITION", "BY") || p.accept("DISTRIBUTE", "BY") {
		w.PartitionBy = commaList(p, p.expr)
	}
	if p.accept("ORDER", "BY") || p.accept("SORT", "BY") {
		w.OrderBy = p.sortKeys()
	}
	if kind := p.acceptOne("ROWS", "RANGE"); kind != "" {
		w.Frame = &syntax.Frame{Range: kind == "RANGE", End: syntax.Bound{Kind: ir.CurrentRow}}
		between := p.accept("BETWEEN")
		w.Frame.Start = p.bound()
		if between {
			p.expect("AND")
			w.Frame.End = p.bound()
		}
	}
	p.expect(")")
	return w
}

func (p *parser) bound() (b syntax.Bound) {
	if p.accept("CURRENT", "ROW") {
		return syntax.Bound{Kind: ir.CurrentRow}
	}
	if !p.accept("UNBOUNDED") {
		b.Kind, b.Offset = ir.Offset, p.expr()
	}
	b.Following = p.expectOne("PRECEDING", "FOLLOWING") == "FOLLOWING"
	return b
}

// windowClause parses a WINDOW clause, if one comes next, and puts its definitions in place of their names in plan.
func (p *parser) windowClause(plan ir.Plan) ir.Plan {
	if !p.accept("WINDOW") {
		return plan
	}
	windows := p.windowDefinitions()
	(&inspector{parser: p, visit: func(ir.Expr) {}}).plan(plan, 0)
	return tree.TransformUp(plan, func(n ir.Plan) ir.Plan {
		return ir.TransformExprs(n, func(e ir.Expr) ir.Expr {
			if over, ok := e.(*syntax.Over); ok && over.Ref != "" {
				if window, ok := windows[strings.ToLower(over.Ref)]; ok {
					return &syntax.Over{Span: over.Span, Input: over.Input, Window: window}
				}
			}
			return e
		})
	})
}

func (p *parser) windowDefinitions() map[string]syntax.Window {
	start, windows := p.pos, map[string]syntax.Window{}
	names := commaList(p, func() string {
		at, name := p.here(), strings.ToLower(p.identifier())
		if _, taken := windows[name]; taken {
			p.failAt(at, invalidSyntax+".REPETITIVE_WINDOW_DEFINITION", "window `%s` is defined twice", name)
		}
		p.expect("AS")
		windows[name] = p.window()
		return name
	})
	resolved := map[string]syntax.Window{}
	for _, name := range names {
		window := windows[name]
		if ref := window.Ref; ref != "" {
			var defined bool
			if window, defined = windows[strings.ToLower(ref)]; !defined || window.Ref != "" {
				p.failAt(p.since(start), invalidSyntax+".UNRESOLVED_WINDOW_REFERENCE", "`%s` is not a window that this clause spells out", ref)
			}
		}
		resolved[name] = window
	}
	return resolved
}
