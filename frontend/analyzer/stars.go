package analyzer

import (
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// value is a resolved expression and the name that it would have as a column.
type value struct {
	qualifier []string
	name      string
	expr      ir.Expr
}

// as returns the field of a column that holds v.
func (v value) as(column *ir.Column) field {
	return field{qualifier: v.qualifier, name: v.name, column: column}
}

func valuesOf(fields []field) []value {
	return mapSlice(fields, func(f field) value { return value{f.qualifier, f.name, f.column} })
}

func exprsOf(values []value) []ir.Expr {
	return mapSlice(values, func(v value) ir.Expr { return v.expr })
}

func refuseStar(s *scope, star *syntax.Star) ir.Expr {
	fail(star.Span, "INVALID_USAGE_OF_STAR_OR_REGEX", "* cannot stand here in %s", s.clause)
	return nil
}

// list resolves expressions among which a star stands for several.
func (s *scope) list(nodes []ir.Expr) []ir.Expr {
	exprs := make([]ir.Expr, 0, len(nodes))
	for _, node := range nodes {
		if star, ok := node.(*syntax.Star); ok {
			exprs = append(exprs, exprsOf(s.expandStar(star))...)
		} else {
			exprs = append(exprs, s.expr(node))
		}
	}
	return exprs
}

// expandStar returns the columns of the input, of a table, or of a struct.
func (s *scope) expandStar(star *syntax.Star) []value {
	if star.Pattern != "" {
		return s.matching(star)
	}
	values, found := s.starOf(star)
	if !found && s.outer != nil {
		values, found = s.outer.starOf(star)
	}
	if !found {
		fail(star.Span, "CANNOT_RESOLVE_STAR_EXPAND", "no table or struct named `%s`", syntax.Dotted(star.Qualifier))
	}
	if len(star.Except) > 0 {
		values = s.without(values, star.Except)
	}
	s.spellings[star] = strings.Join(mapSlice(values, func(v value) string { return v.name }), ", ")
	return values
}

// matching returns the columns of the input, or of a table, whose whole names match a pattern.
func (s *scope) matching(star *syntax.Star) (values []value) {
	pattern := ir.String(ir.If(!s.Dialect.CaseSensitive, "(?i)") + `\A(?:` + star.Pattern + `)\z`)
	for _, f := range s.input.fields {
		if f.within(star.Qualifier, s.Dialect) && ir.IsTrue(s.evaluate(s.call(star.Span, "rlike", ir.String(f.name), pattern), star.Span)) {
			values = append(values, value{f.qualifier, f.name, f.column})
		}
	}
	s.spellings[star] = strings.Join(mapSlice(values, func(v value) string { return v.name }), ", ")
	return values
}

func (s *scope) starOf(star *syntax.Star) (values []value, found bool) {
	if len(star.Qualifier) == 0 {
		return valuesOf(s.input.fields), true
	}
	hidden := ir.ColumnSet{}
	for _, f := range s.input.hidden {
		if f.within(star.Qualifier, s.Dialect) {
			values = append(values, value{f.qualifier, f.name, f.column})
			hidden.Add(f.column)
		}
	}
	for _, f := range s.input.fields {
		if f.within(star.Qualifier, s.Dialect) && !hidden[f.column] {
			values = append(values, value{f.qualifier, f.name, f.column})
		}
	}
	if len(values) > 0 {
		return values, true
	}
	whole := s.in(s.input)(&syntax.Name{Span: star.Span, Parts: star.Qualifier})
	if whole == nil {
		return nil, false
	}
	return membersOf(whole, star.Span), true
}

func membersOf(whole ir.Expr, at ir.Span) (members []value) {
	if whole.Type().Kind != types.StructKind {
		fail(at, "INVALID_USAGE_OF_STAR_OR_REGEX", "only a struct has fields to list, and this is %s", whole.Type().SQL())
	}
	for i, f := range whole.Type().Fields {
		members = append(members, value{name: f.Name, expr: &ir.GetField{Span: at, Input: whole, Index: i}})
	}
	return members
}

// without applies EXCEPT. A struct that loses a field is built again from the others.
func (s *scope) without(values []value, except []*syntax.Name) (kept []value) {
	named := &relation{fields: mapSlice(values, func(v value) field { return v.as(ir.NewColumn(v.name, v.expr.Type())) })}
	inside := map[*ir.Column][]*syntax.Name{}
	for _, name := range except {
		f, rest := named.find(name, s.Dialect)
		if f.column == nil {
			check(errUnresolvedColumn(name, named))
		}
		if others := inside[f.column]; len(others) > 0 && (len(rest) == 0 || len(others[0].Parts) == 0) {
			fail(name.Span, "EXCEPT_OVERLAPPING_COLUMNS", "`%s` is left out more than once", name)
		}
		s.extractPath(f.column, rest, name.Span)
		inside[f.column] = append(inside[f.column], &syntax.Name{Span: name.Span, Parts: rest})
	}
	for i, v := range values {
		switch names := inside[named.fields[i].column]; {
		case len(names) == 0:
			kept = append(kept, v)
		case len(names[0].Parts) > 0:
			at := names[0].Span
			kept = append(kept, value{name: v.name, expr: s.makeStruct(at, s.without(membersOf(v.expr, at), names))})
		}
	}
	return slices.Clip(kept)
}
