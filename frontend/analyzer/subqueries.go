package analyzer

import (
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/internal/coerce"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// resolveSubquery lets the subquery see the columns of s, which it then uses as it does its own.
func resolveSubquery(s *scope, node *ir.Subquery) ir.Expr {
	if len(s.variables) > 0 {
		fail(node.Span, "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.HIGHER_ORDER_FUNCTION", "a subquery cannot stand in a lambda")
	}
	subquery := &ir.Subquery{Span: node.Span, Kind: node.Kind, Values: s.list(node.Values), Plan: s.inner().plan(node.Plan).result()}
	outer := ir.OuterReferences(subquery.Plan).Sorted()
	s.spellings[node] = strings.Join(mapSlice(outer, func(c *ir.Column) string { return c.Name }), ", ")
	switch columns := len(subquery.Plan.Output()); {
	case node.Kind == ir.ScalarSubquery && columns != 1:
		fail(node.Span, "INVALID_SUBQUERY_EXPRESSION.SCALAR_SUBQUERY_RETURN_MORE_THAN_ONE_OUTPUT_COLUMN",
			"a subquery that stands for a value must have one column, not %d", columns)
	case node.Kind == ir.InSubquery && columns != len(subquery.Values):
		fail(node.Span, "DATATYPE_MISMATCH.IN_SUBQUERY_LENGTH_MISMATCH",
			"IN has %s on its left, but its subquery has %s", several(len(subquery.Values), "value"), several(columns, "column"))
	case node.Kind == ir.InSubquery:
		test := s.inferring(s.coerceIn(subquery))
		if in, ok := test.(*ir.Subquery); ok && s.Dialect.NonANSI && columns == 1 {
			return nullIfConstantIs(in.Values[0], in)
		}
		return test
	}
	return subquery
}

// nullIfConstantIs makes IN NULL where it seeks a constant NULL, even if its subquery has no rows, as Spark does in non-ANSI mode.
func nullIfConstantIs(sought, test ir.Expr) ir.Expr {
	if !ir.Nullable(sought, nil) || !ir.IsConstant(sought) && !ir.AwaitsParams(sought) {
		return test
	}
	when := ir.When{Cond: &ir.IsNull{Input: sought}, Then: ir.Null(types.Boolean)}
	return &ir.Case{Whens: []ir.When{when}, Else: test}
}

func (e env) coerceIn(subquery *ir.Subquery) ir.Expr {
	var common []*types.Type
	for i, column := range subquery.Plan.Output() {
		sides := e.meetToCompare(subquery.Span, subquery.Values[i], column)
		left := sides[0].Type()
		both := e.meet(left, sides[1].Type())
		if both == nil {
			fail(subquery.Span, "DATATYPE_MISMATCH.IN_SUBQUERY_DATA_TYPE_MISMATCH",
				"value %d on the left of IN is %s, but the subquery gives %s", i+1, left.SQL(), column.T.SQL())
		}
		check(coerce.CheckOrderable(subquery.Span, "IN", both))
		subquery.Values[i] = e.coercion().To(subquery.Values[i], both)
		common = append(common, both)
	}
	return subquery.WithPlan(e.castColumns(subquery.Plan, common))
}
