package analyzer

import (
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/builtin"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// grouping is the part of a block that becomes an Aggregate.
type grouping struct {
	explicit   bool // GROUP BY or HAVING is written
	havingAdds bool // HAVING has an aggregate that the select list lacks
	keys       matcher
	calls      []ir.Named
	byCall     map[string]*ir.Column
	folded     ir.ColumnSet // the columns of calls, and the aliases that use them

	sets       [][]int    // for grouping sets, the positions in keys of each
	setID      *ir.Column // a bit for each key, which is 1 if the row's set lacks it
	indicators map[*ir.Column]builtin.Call
}

func (g *grouping) grouped() bool { return g.explicit || len(g.calls) > 0 }

// usesAggregate reports whether any of the expressions holds one of the block's aggregates.
func (g *grouping) usesAggregate(exprs ...ir.Expr) bool {
	return len(g.folded) > 0 && ir.Uses(exprs...).Intersects(g.folded)
}

// collectAggregates hands each aggregate in e to the block that it belongs to, and leaves a column in its place.
func (s *scope) collectAggregates(e ir.Expr, at ir.Span) ir.Expr {
	return tree.TransformUp(e, func(e ir.Expr) ir.Expr {
		if call, ok := e.(*ir.AggregateCall); ok {
			return s.standIn(s.ownerOf(call, at).addAggregate(call, at), call)
		}
		return e
	})
}

// ownerOf returns the scope of the query whose rows the aggregate folds: that whose columns it reads.
func (s *scope) ownerOf(call *ir.AggregateCall, at ir.Span) *scope {
	for outer := range s.enclosing {
		switch {
		case !usesAny(outer.input.defines, call):
		case usesAny(s.input.defines, call):
			fail(at, "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.AGGREGATE_FUNCTION_MIXED_OUTER_LOCAL_REFERENCES",
				"an aggregate cannot read columns of both its own query and an enclosing one")
		case outer.block == nil || !outer.block.explicit:
			fail(at, "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.CORRELATED_REFERENCE",
				"an aggregate of an enclosing query's columns can stand only in that query's HAVING")
		default:
			return outer
		}
	}
	return s
}

func (s *scope) addAggregate(call *ir.AggregateCall, at ir.Span) *ir.Column {
	b := s.block
	switch {
	case b == nil && s.clause == "WHERE":
		fail(at, "INVALID_WHERE_CONDITION", "an aggregate cannot stand in WHERE; use HAVING")
	case b == nil || s.clause == "ORDER BY" && (!b.grouped() || b.distinct):
		fail(at, misplaced, "an aggregate cannot stand in %s here", s.clause)
	case b.noAggregate:
		fail(at, "PIPE_OPERATOR_CONTAINS_AGGREGATE_FUNCTION", "an aggregate cannot stand in this pipe operator; use |> AGGREGATE")
	case s.clause == "SELECT" && b.usesAlias(call):
		fail(at, "UNSUPPORTED_FEATURE.LATERAL_COLUMN_ALIAS_IN_AGGREGATE_FUNC", "an aggregate cannot read an alias of its select list")
	}
	inlined := b.inline(call)
	switch {
	case b.usesAggregate(inlined):
		fail(at, "NESTED_AGGREGATE_FUNCTION", "an aggregate cannot stand inside another; compute the inner one in a subquery")
	case b.usesWindow(inlined):
		fail(at, misplaced, "a window function cannot stand inside an aggregate; compute it in a subquery")
	case usesAny(s.isVariable, inlined):
		fail(at, misplaced, "an aggregate cannot read a lambda's variable")
	case !ir.Deterministic(inlined):
		fail(at, "AGGREGATE_FUNCTION_WITH_NONDETERMINISTIC_EXPRESSION", "an aggregate's arguments must be deterministic")
	}
	key := ir.Key(inlined)
	if b.byCall == nil {
		b.byCall, b.folded = map[string]*ir.Column{}, ir.ColumnSet{}
	}
	if b.byCall[key] == nil {
		named := ir.Define(callName(call), inlined)
		b.calls, b.byCall[key] = append(b.calls, named), named.Column
		b.folded.Add(named.Column)
	}
	return b.byCall[key]
}

func callName(call *ir.AggregateCall) string { return strings.TrimPrefix(call.Func.Name, "$") }

func (s *scope) isVariable(c *ir.Column) bool {
	return slices.ContainsFunc(s.variables, func(r *relation) bool { return slices.Contains(columnsOf(r.fields), c) })
}

// resolveHaving reads a name as the input's column if the block groups by that, and otherwise as an item's.
// A column that is only part of a key, as v in GROUP BY v + 1, counts if the condition then makes sense.
func (b *block) resolveHaving(node ir.Expr) {
	keys, selected := ir.ExprsOf(b.keys.items), len(b.calls)
	invisible := b.invisible(node.Where(), "HAVING")
	b.having = b.havingScope(ir.Uses(keys...)).condition(node)
	if b.grouped() && attempt(func() { b.lift(b.having, invisible) }) != nil {
		bare := slices.DeleteFunc(keys, func(key ir.Expr) bool { return !is[*ir.Column](key) })
		b.having = b.havingScope(ir.Uses(bare...)).condition(node)
		b.lift(b.having, invisible)
	}
	b.havingAdds = len(b.calls) > selected
	if b.usesWindow(b.having) {
		fail(node.Where(), misplaced, "a window function cannot stand in HAVING")
	}
}

func (b *block) havingScope(grouped ir.ColumnSet) *scope {
	preferred := leniently(func(name *syntax.Name) ir.Expr {
		if found := b.in(b.input)(name); found != nil && ir.Uses(found).SubsetOf(grouped) {
			return found
		}
		return nil
	})
	return b.scope("HAVING", preferred, b.in(b.output()), b.in(b.input))
}

// invisible returns the complaint about a column that a clause above the select list cannot see.
func (b *block) invisible(at ir.Span, clause string) func(*ir.Column) {
	return func(c *ir.Column) {
		if slices.ContainsFunc(b.items, func(i item) bool { return i.column == c }) {
			return // the select list is at fault, and will say so
		}
		fail(at, "UNRESOLVED_COLUMN.WITH_SUGGESTION", "%s cannot see `%s`, which is neither selected nor grouped by", clause, c.Name)
	}
}

// ungrouped returns the complaint about a column of the select list that has no one value in its group.
func (b *block) ungrouped(at ir.Span) func(*ir.Column) {
	return func(c *ir.Column) {
		if len(b.keys.items) == 0 && b.sets == nil {
			fail(at, "MISSING_GROUP_BY", "`%s` stands outside an aggregate in a query with no GROUP BY", c.Name)
		}
		check(sqlerr.New("MISSING_AGGREGATION", "`%s` is neither grouped by nor inside an aggregate", c.Name).At(at).
			Suggest("add it to GROUP BY, or use any_value"))
	}
}

// lift rewrites an expression over the input as one over the groups.
func (b *block) lift(e ir.Expr, complain func(*ir.Column)) ir.Expr {
	return b.keys.replace(e, func(c *ir.Column) ir.Expr {
		if call, ok := b.indicators[c]; ok {
			return b.indicator(call)
		}
		if b.input.defines(c) {
			complain(c)
		}
		return c
	})
}

// aggregate returns the groups of input, and moves every later clause over them.
func (b *block) aggregate(input ir.Plan) ir.Plan {
	for i, item := range b.items {
		if lifted := b.lift(item.expr, b.ungrouped(item.at)); b.aliases[item.column] != nil {
			b.aliases[item.column] = lifted
		} else {
			b.items[i].column = lifted.(*ir.Column)
		}
	}
	lift := func(e ir.Expr) ir.Expr { return b.lift(e, b.ungrouped(e.Where())) }
	if b.having != nil {
		b.having = lift(b.having)
	}
	for i, window := range b.windows {
		b.windows[i] = ir.MapExprs(window, lift).(*ir.Window)
	}
	for i, generator := range b.generators {
		b.generators[i] = ir.MapExprs(generator, lift).(*ir.Generate)
	}
	for i, step := range b.finish {
		if _, sorts := step.(*ir.Sort); sorts {
			b.finish[i] = ir.MapExprs(step, lift)
		}
	}
	if b.sets != nil {
		return b.aggregateSets(input)
	}
	return &ir.Aggregate{Input: input, Keys: b.keys.items, Calls: b.calls}
}
