package analyzer

import (
	"cmp"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/builtin"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/base/collations"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// inCollation returns e with a default collation, which may be given as UTF8_BINARY or not at all.
func (e env) inCollation(collation string) env {
	e.collation = ir.If(collation != collations.Binary, collation)
	return e
}

// resolveUnderCollation resolves a node in a view or a function that has a default collation. That goes to literals,
// to casts to STRING, and to the results of the functions that make a string from no other.
func (s *scope) resolveUnderCollation(node ir.Expr) ir.Expr {
	switch n := node.(type) {
	case *ir.Literal:
		if isString(n.T) && !n.Null && !n.T.IsCollated() {
			s.spellings[n] = spellCollated(n, s.collation)
			return s.withCollation(n, s.collation)
		}
	case *ir.Cast:
		cast := *n
		cast.T = syntax.WithDefaultCollation(n.T, s.collation)
		return s.resolve(&cast)
	case *syntax.Call:
		result := s.resolve(n)
		makesText := collationRules()[n.Name].has(makes) || n.Name == "decode" && len(n.Args) == 2
		if makesText && !hasCollation(result) && s.sqlFunction(n) == nil {
			return s.withCollation(result, s.collation)
		}
		return result
	}
	return s.resolve(node)
}

// listCollations resolves the table function collations().
func listCollations(call builtin.Call) *relation {
	if len(call.Args) > 0 {
		fail(call.Span, "WRONG_NUM_ARGS.WITHOUT_SUGGESTION", "collations takes no arguments")
	}
	values := &ir.Values{}
	for name := range strings.FieldsSeq("CATALOG SCHEMA NAME LANGUAGE COUNTRY ACCENT_SENSITIVITY CASE_SENSITIVITY PAD_ATTRIBUTE ICU_VERSION") {
		values.Columns = append(values.Columns, ir.NewColumn(name, types.String))
	}
	for _, spec := range collations.All() {
		locale, _ := collations.LocaleNamed(spec.Base)
		row := []string{
			collations.Catalog, collations.Schema, spec.Name(), locale.Language, locale.Country,
			"ACCENT_" + ir.If(spec.IgnoresAccents, "IN") + "SENSITIVE",
			"CASE_" + ir.If(spec.IgnoresCase || spec.Base == collations.LowerCase, "IN") + "SENSITIVE",
			cmp.Or(ir.If(spec.TrimsSpaces, "RTRIM"), "NO_PAD"),
			ir.If(spec.UsesUnicodeOrder(), collations.ICUVersion),
		}
		values.Rows = append(values.Rows, mapSlice(row, func(cell string) ir.Expr {
			if cell == "" {
				return ir.Null(types.String)
			}
			return ir.String(cell)
		}))
	}
	return newRelation(values)
}
