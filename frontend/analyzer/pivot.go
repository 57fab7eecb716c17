package analyzer

import (
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// resolvePivot groups by every column that the pivot does not mention, and filters each aggregate once for each value.
func resolvePivot(e env, node *syntax.Pivot) *relation {
	input := e.plan(node.Input)
	s := e.over(input, "PIVOT")
	key := s.pivotKey(node)
	template := e.newBlock(input)
	aggregates := mapSlice(node.Aggregates, template.pivotAggregate)
	mentioned := ir.Uses(append(ir.ExprsOf(template.calls), key)...)
	b := e.newBlock(input)
	b.explicit = true
	keys := mapSlice(node.Keys, s.named)
	if node.Keys == nil {
		keys = slices.DeleteFunc(valuesOf(input.fields), func(v value) bool { return ir.Uses(v.expr).Intersects(mentioned) })
	}
	for i, v := range keys {
		b.addKey(v.expr, node.Span)
		b.addItem(v, node.Keys != nil && is[*syntax.Alias](node.Keys[i]), node.Span)
	}
	// Spark gives NULL for a value that has no rows, even as a count, but only if all the results are numbers.
	sparse := !slices.ContainsFunc(aggregates, func(v value) bool {
		return !v.expr.Type().IsNumeric() && v.expr.Type().Kind != types.BooleanKind
	})
	for _, written := range node.Values {
		choice := s.pivotValue(written, key.Type())
		cells := b.pivotCells(template.calls, e.compareUnpadded(node.Span, ir.Same, key, choice.expr), sparse, node.Span)
		for _, aggregate := range aggregates {
			name := choice.name + ir.If(len(aggregates) > 1, "_"+aggregate.name)
			b.addItem(value{name: name, expr: cells(aggregate.expr)}, true, node.Span)
		}
	}
	return b.build()
}

func (s *scope) pivotKey(node *syntax.Pivot) ir.Expr {
	key := s.expr(node.Columns[0])
	if len(node.Columns) > 1 {
		key = s.makeStruct(node.Span, s.members(node.Columns))
	}
	if !key.Type().IsOrderable() {
		fail(node.Span, "INCOMPARABLE_PIVOT_COLUMN", "cannot pivot on values of type %s", key.Type().SQL())
	}
	return key
}

func (b *block) pivotAggregate(node ir.Expr) value {
	aggregate := b.scope("PIVOT", b.in(b.input)).named(node)
	if usesAny(b.input.defines, aggregate.expr) || b.usesWindow(aggregate.expr) {
		fail(node.Where(), "MISSING_AGGREGATION", "PIVOT needs an aggregate here")
	}
	return aggregate
}

// pivotValue returns one of the values of IN, as the key's type. Its text names its column.
func (s *scope) pivotValue(node ir.Expr, key *types.Type) value {
	choice, at := s.expr(node), node.Where()
	if !ir.IsConstant(choice) {
		fail(at, "NON_LITERAL_PIVOT_VALUES", "the values of PIVOT must be constants")
	}
	if !s.coercion().CanCast(choice.Type(), key) {
		fail(at, "PIVOT_VALUE_DATA_TYPE_MISMATCH", "a value of type %s cannot match a column of type %s", choice.Type().SQL(), key.SQL())
	}
	name := "null"
	if _, names := unalias(node); names != nil {
		name = names[0]
	} else if text := s.evaluate(s.coercion().To(choice, types.String), at); !text.Null {
		name = string(text.V)
	}
	return value{name: name, expr: s.coercion().To(choice, key)}
}

// pivotCells adds the calls for the rows that match, and returns a function that moves an expression over to them.
func (b *block) pivotCells(calls []ir.Named, match ir.Expr, sparse bool, at ir.Span) func(ir.Expr) ir.Expr {
	s := b.scope("PIVOT")
	matching := func(e ir.Expr) ir.Expr {
		call := *e.(*ir.AggregateCall)
		if call.Filter == nil {
			call.Filter = match
		} else {
			call.Filter = ir.AllOf(match, call.Filter)
		}
		return s.addAggregate(&call, ir.Span{})
	}
	filtered := map[*ir.Column]ir.Expr{}
	for _, call := range calls {
		filtered[call.Column] = matching(call.Expr)
	}
	return func(e ir.Expr) ir.Expr {
		e = ir.Substitute(e, filtered)
		if !sparse {
			return e
		}
		return b.call(at, "if", b.compare(at, ir.Greater, matching(b.call(at, "count")), ir.BigInt(0)), e, ir.Null(e.Type()))
	}
}

// resolveUnpivot gives a row for each group of columns, beside the columns that are in no group.
func resolveUnpivot(e env, node *syntax.Unpivot) *relation {
	input := e.plan(node.Input)
	s := e.over(input, "UNPIVOT")
	groups := mapSlice(node.Groups, func(group syntax.UnpivotGroup) []ir.Expr {
		if len(group.Columns) != len(node.ValueNames) {
			fail(node.Span, "UNPIVOT_VALUE_SIZE_MISMATCH", "each group of UNPIVOT must have %d columns", len(node.ValueNames))
		}
		return s.exprs(group.Columns)
	})
	mentioned := ir.Uses(slices.Concat(groups...)...)
	kept := slices.DeleteFunc(slices.Clone(input.fields), func(f field) bool { return mentioned[f.column] })
	added := []*ir.Column{ir.NewColumn(node.KeyName, types.String)}
	var present []ir.Expr
	for i, name := range node.ValueNames {
		common := e.coercion().WiderWithoutStrings(mapSlice(groups, func(group []ir.Expr) *types.Type { return group[i].Type() })...)
		if common == nil {
			fail(node.Span, "UNPIVOT_VALUE_DATA_TYPE_MISMATCH", "the columns that become `%s` have no type in common", name)
		}
		added = append(added, ir.NewColumn(name, common))
		present = append(present, ir.IsNotNull(added[i+1]))
	}
	expand := &ir.Expand{Input: input.plan, Columns: append(freshColumns(kept), added...)}
	for n, group := range groups {
		row := append(ir.Refs(columnsOf(kept)), ir.String(s.groupName(node.Groups[n])))
		for i, column := range group {
			row = append(row, e.coercion().To(column, added[i+1].T))
		}
		expand.Projections = append(expand.Projections, row)
	}
	for i := range kept {
		kept[i].column = expand.Columns[i]
	}
	result := &relation{plan: expand, fields: append(kept, fieldsOf(added)...)}
	if node.IncludeNulls {
		return result
	}
	return result.withPlan(filter(expand, ir.AnyOf(present...)))
}

func (s *scope) groupName(group syntax.UnpivotGroup) string {
	if group.Alias != "" {
		return group.Alias
	}
	return strings.Join(mapSlice(group.Columns, s.columnName), "_")
}
