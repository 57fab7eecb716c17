package analyzer

import (
	"math"

	"github.com/sqlc-go/sqlc-go/frontend/internal/coerce"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// resolveResultClause resolves ORDER BY, DISTRIBUTE BY or LIMIT, together with the others and the query block below it.
func resolveResultClause[N ir.Plan](e env, node N) *relation { return e.blockBelow(node).build() }

// blockBelow returns the block of which node is the last clause. Sort keys may use what a block does not select.
func (e env) blockBelow(node ir.Plan) (b *block) {
	switch node := node.(type) {
	case *syntax.Select:
		b = e.selectBlock(node)
	case *ir.Sort:
		b = e.blockBelow(node.Input)
		b.orderBy(node.Keys)
	case *syntax.Distribute: // how rows are spread over workers changes no answer
		b = e.blockBelow(node.Input)
		for i, key := range b.sortScope().exprs(node.Keys) {
			refuseVariant(node.Keys[i].Where(), key.Type(), "UNSUPPORTED_FEATURE.PARTITION_BY_VARIANT", "partition rows")
		}
	case *ir.Limit:
		b = e.blockBelow(node.Input)
		s := e.over(b.input, "LIMIT")
		if node.Count != nil || node.Offset != nil {
			b.finish = append(b.finish, &ir.Limit{Count: s.rowCount(node.Count, "LIMIT", math.MaxInt64), Offset: s.rowCount(node.Offset, "OFFSET", 0)})
		}
	default:
		b = e.newBlock(e.plan(node))
		b.selectsAll = true
	}
	return b
}

// sortScope reads a name as an item of the select list, or failing that as a column of the input.
func (b *block) sortScope() *scope {
	selected := leniently(b.in(b.output()))
	if b.distinct {
		return b.scope("ORDER BY", selected)
	}
	return b.scope("ORDER BY", selected, leniently(b.in(b.input)))
}

func (b *block) orderBy(nodes []ir.SortKey) {
	keys := b.sortScope().sortKeys(nodes, b.output())
	b.finish = append(b.finish, &ir.Sort{Keys: keys})
	if !b.grouped() {
		return
	}
	at := func(i int) ir.Span { return nodes[min(i, len(nodes)-1)].Expr.Where() }
	for i, key := range keys {
		b.lift(key.Expr, b.invisible(at(i), "ORDER BY"))
	}
	if len(b.windows) > 0 || b.havingAdds {
		for i, key := range keys {
			b.refuseAggregateKey(key.Expr, at(i))
		}
	}
}

// refuseAggregateKey follows Spark, in which a window, or an aggregate that only HAVING has, hides the groups from ORDER BY.
func (b *block) refuseAggregateKey(key ir.Expr, at ir.Span) {
	uses := ir.Uses(key)
	for _, call := range b.calls {
		if uses[call.Column] {
			b.lift(call.Expr, b.invisible(at, "ORDER BY"))
			check(sqlerr.New(misplaced, "ORDER BY cannot hold an aggregate in this query").At(at).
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
		if !ok || s.Dialect.NoOrderByOrdinal {
			return s.expr(node)
		}
		if position < 1 || position > len(output.fields) {
			fail(node.Where(), "ORDER_BY_POS_OUT_OF_RANGE", "ORDER BY %d: the select list has %s",
				position, several(len(output.fields), "item"))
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

// rowCount resolves the count of LIMIT or OFFSET. Where that is a sqlc.narg, NULL stands for absent.
func (s *scope) rowCount(node ir.Expr, clause string, absent int64) ir.Expr {
	if node == nil {
		return nil
	}
	at := node.Where()
	count := s.probeAs(s.expr(node), types.Int)
	// Spark wants an INT, but Go programs count in integers of any width.
	isGiven := tree.Has[*syntax.Param](node)
	if isGiven && count.Type().Kind == types.NullKind {
		count = s.coercion().To(count, types.Int)
	}
	if !ir.IsConstant(count) && !ir.AwaitsParams(count) {
		fail(at, "INVALID_LIMIT_LIKE_EXPRESSION.IS_UNFOLDABLE", "%s must be a constant", clause)
	}
	if t := count.Type(); !t.IsIntegral() || t.Kind != types.IntKind && !isGiven {
		fail(at, "INVALID_LIMIT_LIKE_EXPRESSION.DATA_TYPE", "%s must be an INT, not %s", clause, t.SQL())
	}
	if param, ok := node.(*syntax.Param); ok && param.Nullable {
		count = s.call(at, "coalesce", count, ir.BigInt(absent))
	}
	if ir.AwaitsParams(count) {
		return s.awaitedRowCount(count, clause, at)
	}
	literal := s.evaluate(count, at)
	if literal.Null {
		fail(at, "INVALID_LIMIT_LIKE_EXPRESSION.IS_NULL", "%s cannot be NULL", clause)
	}
	if literal.V.Int64() < 0 {
		fail(at, negativeCount, "%s cannot be negative, and is %d", clause, literal.V.Int64())
	}
	return literal
}

const negativeCount = "INVALID_LIMIT_LIKE_EXPRESSION.IS_NEGATIVE"

func (s *scope) awaitedRowCount(count ir.Expr, clause string, at ir.Span) ir.Expr {
	if param, ok := count.(*ir.Param); ok && !param.Nullable {
		return param // the limit itself refuses one that is negative
	}
	return s.Binder.Require(at, count, s.compare(at, ir.GreaterOrEqual, count, ir.Int(0)), negativeCount, clause+" must be 0 or more")
}
