package analyzer

import (
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
)

func resolveField(s *scope, node *syntax.Field) ir.Expr {
	return s.extractPath(s.expr(node.Input), []string{node.Name}, node.Span)
}

// resolveSubscript passes over an item of the select list that has no members, if a column of the same name has.
func resolveSubscript(s *scope, node *syntax.Subscript) ir.Expr {
	input := s.expr(node.Input)
	if name, ok := node.Input.(*syntax.Name); ok && !input.Type().IsNested() && !usesAny(s.isVariable, input) {
		if column := leniently(s.in(s.input))(name); column != nil {
			input = column
		}
	}
	key := s.collatedKey(input, s.expr(node.Index), node.Span)
	return s.inferring(must(s.Binder.Subscript(node.Span, input, key)))
}

// extractPath reads, for each name in turn, a field of a struct or of each struct in an array, or the entry of a map.
func (e env) extractPath(input ir.Expr, path []string, at ir.Span) ir.Expr {
	for _, name := range path {
		input = must(e.Binder.Subscript(at, input, ir.String(name)))
	}
	return input
}
