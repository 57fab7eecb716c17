package analyzer

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/frontend/coerce"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// resolveSort orders a query. Directly above a query block, the keys may also use what the block does not select.
func resolveSort(e env, node *ir.Sort) *relation {
	input := node.Input
	if distribute, ok := input.(*syntax.Distribute); ok && isSelect(distribute.Input) {
		b := e.selectBlock(distribute.Input.(*syntax.Select))
		b.sortScope().exprs(distribute.Keys)
		b.orderBy(node.Keys)
		return b.build()
	}
	if query, ok := input.(*syntax.Select); ok {
		b := e.selectBlock(query)
		b.orderBy(node.Keys)
		return b.build()
	}
	sorted := e.plan(input)
	b := e.newBlock(sorted)
	for _, f := range slices.Concat(sorted.fields, sorted.hidden) {
		b.items = append(b.items, item{field: f, expr: f.column})
	}
	b.order = b.scope("ORDER BY", e.in(sorted)).sortKeys(node.Keys, sorted)
	return sorted.withPlan(b.build().plan)
}

func isSelect(plan ir.Plan) bool {
	_, ok := plan.(*syntax.Select)
	return ok
}

// sortScope reads a name as an item of the select list, or failing that as a column of the input.
func (b *block) sortScope() *scope {
	return b.scope("ORDER BY", leniently(b.in(b.output())), leniently(b.in(b.input)))
}

func (b *block) orderBy(nodes []ir.SortKey) {
	windows := len(b.windows)
	b.order = b.sortScope().sortKeys(nodes, b.output())
	var selected matcher
	for _, item := range b.items {
		if b.distinct {
			selected.add(ir.Named{Column: item.column, Expr: item.expr})
		}
	}
	output := ir.SetOf(columnsOf(b.output().fields)...)
	for i, key := range b.order {
		at := nodes[min(i, len(nodes)-1)].Expr.Where()
		if windows > 0 {
			b.refuseAggregateAboveWindow(key.Expr, at)
		}
		if b.distinct {
			b.order[i].Expr = selected.replace(key.Expr, func(c *ir.Column) ir.Expr {
				if !output[c] && (b.input.defines(c) || b.folded[c] || b.usesWindow(c) || b.isIndicator(c)) {
					fail(at, "UNRESOLVED_COLUMN.WITH_SUGGESTION", "with DISTINCT, ORDER BY cannot see `%s`, which is not selected", c.Name)
				}
				return c
			})
		} else if b.grouped() {
			b.lift(key.Expr, func(c *ir.Column) {
				if !output[c] { // one that is selected is reported there
					b.invisible(at, "ORDER BY")(c)
				}
			})
		}
	}
}

// refuseAggregateAboveWindow follows Spark, in which a window in the select list hides the groups from ORDER BY.
func (b *block) refuseAggregateAboveWindow(key ir.Expr, at ir.Span) {
	for _, call := range b.calls {
		if ir.Uses(key)[call.Column] {
			b.lift(call.Expr, b.invisible(at, "ORDER BY"))
			check(sqlerr.New(misplaced, "ORDER BY cannot hold an aggregate when the select list has a window function").At(at).
				Suggest("select the aggregate, and order by its alias"))
		}
	}
}

// sortKeys resolves the keys of ORDER BY, in which an integer is a position in output and ALL is the whole of it.
func (s *scope) sortKeys(nodes []ir.SortKey, output *relation) (keys []ir.SortKey) {
	if exprs := ir.KeyExprs(nodes); isName(exprs, "all") && s.local(exprs[0].(*syntax.Name)) == nil {
		for _, f := range output.fields {
			checkOrderable(exprs[0].Where(), f.column)
			keys = append(keys, ir.WithKeyExprs(nodes, []ir.Expr{f.column})...)
		}
		return keys
	}
	return s.orderKeys(nodes, func(node ir.Expr) ir.Expr {
		position, ok := ordinal(node)
		if !ok {
			return s.expr(node)
		}
		if position < 1 || position > len(output.fields) {
			fail(node.Where(), "ORDER_BY_POS_OUT_OF_RANGE", "ORDER BY %d: the select list has %d items", position, len(output.fields))
		}
		return output.fields[position-1].column
	})
}

func (s *scope) orderKeys(nodes []ir.SortKey, resolve func(ir.Expr) ir.Expr) []ir.SortKey {
	return ir.WithKeyExprs(nodes, mapSlice(ir.KeyExprs(nodes), func(node ir.Expr) ir.Expr {
		key := resolve(node)
		checkOrderable(node.Where(), key)
		return key
	}))
}

func checkOrderable(at ir.Span, e ir.Expr) {
	check(coerce.CheckOrderable(at, "ORDER BY", e.Type()))
}

func isMap(t *types.Type) bool { return t.Kind == types.MapKind }

// resolveDistribute only checks the keys: how rows are spread over workers changes no answer.
func resolveDistribute(e env, node *syntax.Distribute) *relation {
	if query, ok := node.Input.(*syntax.Select); ok {
		b := e.selectBlock(query)
		b.sortScope().exprs(node.Keys)
		return b.build()
	}
	input := e.plan(node.Input)
	e.over(input, "DISTRIBUTE BY").exprs(node.Keys)
	return input
}

func resolveLimit(e env, node *ir.Limit) *relation {
	input := e.plan(node.Input)
	s := e.over(input, "LIMIT")
	limit := &ir.Limit{Input: input.plan, Count: s.rowCount(node.Count, "LIMIT"), Offset: s.rowCount(node.Offset, "OFFSET")}
	if limit.Count == nil && limit.Offset == nil {
		return input
	}
	return input.withPlan(limit)
}

func (s *scope) rowCount(node ir.Expr, clause string) ir.Expr {
	if node == nil {
		return nil
	}
	count, at := s.expr(node), node.Where()
	s.infer(count, types.Int)
	if param, ok := count.(*ir.Param); ok && (param.T.Kind == types.IntKind || param.T.Kind == types.BigIntKind) {
		return param
	}
	if !ir.IsConstant(count) {
		fail(at, "INVALID_LIMIT_LIKE_EXPRESSION.IS_UNFOLDABLE", "%s must be a constant", clause)
	}
	if count.Type().Kind != types.IntKind {
		fail(at, "INVALID_LIMIT_LIKE_EXPRESSION.DATA_TYPE", "%s must be an INT, not %s", clause, count.Type().SQL())
	}
	literal := s.evaluate(count, at)
	if literal.Null {
		fail(at, "INVALID_LIMIT_LIKE_EXPRESSION.IS_NULL", "%s cannot be NULL", clause)
	}
	if literal.V.Int64() < 0 {
		fail(at, "INVALID_LIMIT_LIKE_EXPRESSION.IS_NEGATIVE", "%s cannot be negative, and is %d", clause, literal.V.Int64())
	}
	return literal
}
