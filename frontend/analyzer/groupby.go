package analyzer

import (
	"maps"
	"slices"

	"github.com/sqlc-go/sqlc-go/frontend/builtin"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	packed "github.com/sqlc-go/sqlc-go/runtime/value"
)

// Limits on grouping sets: grouping_id has a bit for each key, and each set is a copy of every row.
const (
	maxSetKeys = 64
	maxSets    = 1 << 16
)

// groupBy resolves the keys. A name that the input lacks may be that of an item, and an integer is an item's position.
func (b *block) groupBy(node *syntax.Select) {
	b.explicit = len(node.GroupBy) > 0 || node.Having != nil && !b.Dialect.HavingAsWhere
	s := b.scope("GROUP BY", b.in(b.input), b.firstItemNamed)
	if isName(node.GroupBy, "all") && s.local(node.GroupBy[0].(*syntax.Name)) == nil {
		b.checkNoIndicators()
		b.groupByAll()
		return
	}
	hasStar := slices.ContainsFunc(node.Items, is[*syntax.Star])
	b.addKeys(node.GroupBy, func(key ir.Expr) ir.Expr {
		position, ok := ordinal(key)
		switch {
		case !ok || b.Dialect.NoGroupByOrdinal:
			return s.expr(key)
		case hasStar:
			fail(key.Where(), "STAR_GROUP_BY_POS", "GROUP BY cannot use a position when the select list has a *")
		case position < 1 || position > len(b.items):
			fail(key.Where(), "GROUP_BY_POS_OUT_OF_RANGE",
				"GROUP BY %d: the select list has %s", position, several(len(b.items), "item"))
		case b.usesAggregate(b.items[position-1].expr):
			fail(key.Where(), "GROUP_BY_POS_AGGREGATE", "GROUP BY %d: that item holds an aggregate", position)
		}
		return b.items[position-1].expr
	})
}

func is[N ir.Expr](e ir.Expr) bool {
	_, ok := e.(N)
	return ok
}

// ordinal returns the position that an INT literal stands for.
func ordinal(e ir.Expr) (int, bool) {
	if literal, ok := e.(*ir.Literal); ok && literal.T.Kind == types.IntKind && !literal.Null {
		return int(packed.Unpack[int32](literal.V)), true
	}
	return 0, false
}

func (b *block) firstItemNamed(name *syntax.Name) ir.Expr {
	for _, item := range b.items {
		if len(name.Parts) == 1 && b.Dialect.SameName(item.name, name.Parts[0]) && !b.Dialect.NoGroupByAliases {
			return item.expr
		}
	}
	return nil
}

// groupByAll groups by every item that can be computed before grouping, unless it follows from other items.
func (b *block) groupByAll() {
	for _, item := range b.items {
		follows := b.usesAlias(item.expr) && !usesAny(b.input.defines, item.expr)
		if !follows && !b.usesAggregate(item.expr) && !b.usesWindow(item.expr) && !usesAny(b.isGenerated, item.expr) {
			b.addKey(item.expr, item.at)
		}
	}
	for _, item := range b.items {
		if len(b.keys.items) == 0 && usesAny(b.input.defines, item.expr) {
			fail(item.at, "UNRESOLVED_ALL_IN_GROUP_BY", "GROUP BY ALL cannot tell the keys from this item; write them out")
		}
	}
}

// addKeys adds keys, among which may be grouping sets. Several of those multiply.
func (b *block) addKeys(nodes []ir.Expr, resolve func(ir.Expr) ir.Expr) {
	if slices.ContainsFunc(nodes, is[*syntax.GroupingSets]) {
		b.setID = ir.NewColumn("grouping_id", types.BigInt)
	}
	sets := b.setsOf(nodes, resolve)
	if b.setID == nil {
		b.checkNoIndicators()
		return
	}
	b.sets = sets
	if len(b.keys.items) > maxSetKeys {
		fail(nodes[0].Where(), "GROUPING_SIZE_LIMIT_EXCEEDED", "grouping sets can have at most %d keys", maxSetKeys)
	}
}

func (b *block) addKey(key ir.Expr, at ir.Span) int {
	switch key = b.inline(key); {
	case b.usesAggregate(key):
		fail(at, "GROUP_BY_AGGREGATE", "an aggregate cannot stand in GROUP BY")
	case b.usesWindow(key), usesAny(b.isGenerated, key):
		fail(at, misplaced, "a window function or a generator cannot stand in GROUP BY")
	case usesAny(b.isIndicator, key):
		fail(at, "UNSUPPORTED_GROUPING_EXPRESSION", "grouping and grouping_id cannot stand in GROUP BY")
	}
	refuseVariant(at, key.Type(), "GROUP_EXPRESSION_TYPE_IS_NOT_ORDERABLE", "stand in GROUP BY")
	column, bare := key.(*ir.Column)
	switch {
	case !bare:
		column = ir.NewColumn("key", key.Type())
	case b.setID != nil || !b.input.defines(column):
		column = column.Copy(column.Name)
	}
	return b.keys.add(ir.Named{Column: column, Expr: key})
}

// setsOf returns the sets that a list of keys stands for: one, unless it holds grouping sets.
func (b *block) setsOf(nodes []ir.Expr, resolve func(ir.Expr) ir.Expr) [][]int {
	sets := [][]int{nil}
	for _, node := range nodes {
		if group, ok := node.(*syntax.GroupingSets); ok {
			sets = product(sets, b.expandSets(group, resolve), node.Where())
		} else {
			sets = product(sets, [][]int{{b.addKey(resolve(node), node.Where())}}, node.Where())
		}
	}
	return sets
}

func (b *block) expandSets(group *syntax.GroupingSets, resolve func(ir.Expr) ir.Expr) [][]int {
	b.setsOf(group.Keys, resolve)
	var elements [][]int
	for _, element := range group.Sets {
		elements = append(elements, b.setsOf(element, resolve)...)
	}
	sets := [][]int{nil}
	switch group.Kind {
	case syntax.Rollup:
		for _, element := range elements {
			sets = slices.Insert(sets, 0, slices.Concat(sets[0], element))
		}
	case syntax.Cube:
		for _, element := range elements {
			sets = product(sets, [][]int{element, nil}, group.Span)
		}
	default:
		sets = elements
	}
	return sets
}

func product(left, right [][]int, at ir.Span) (sets [][]int) {
	if len(left)*len(right) > maxSets {
		fail(at, "GROUPING_SIZE_LIMIT_EXCEEDED", "a query can have at most %d grouping sets", maxSets)
	}
	for _, l := range left {
		for _, r := range right {
			sets = append(sets, slices.Concat(l, r))
		}
	}
	return sets
}

// aggregateSets copies each row once for each set, with NULL for the keys outside it, and groups the copies.
// A set's position is a key too if the same set is written twice.
func (b *block) aggregateSets(input ir.Plan) ir.Plan {
	var computed []ir.Named
	values := mapSlice(b.keys.items, func(key ir.Named) ir.Expr {
		if is[*ir.Column](key.Expr) {
			return key.Expr
		}
		computed = append(computed, ir.Define(key.Column.Name, key.Expr))
		return computed[len(computed)-1].Column
	})
	keys, position := append(ir.ColumnsOf(b.keys.items), b.setID), ir.NewColumn("grouping_set", types.Int)
	arguments, copies := within(input, ir.Uses(ir.ExprsOf(b.calls)...)), map[*ir.Column]ir.Expr{}
	expand := &ir.Expand{Input: extend(input, computed...)}
	for _, c := range arguments {
		expand.Columns = append(expand.Columns, ir.NewColumn(c.Name, c.T))
		copies[c] = expand.Columns[len(expand.Columns)-1]
	}
	for c, call := range b.indicators {
		copies[c] = b.indicator(call)
	}
	expand.Columns = append(append(expand.Columns, keys...), position)
	ids := map[int64]bool{}
	for n, set := range b.sets {
		row, id := ir.Refs(arguments), int64(0)
		for i, v := range values {
			id <<= 1
			if !slices.Contains(set, i) {
				v, id = ir.Null(v.Type()), id|1
			}
			row = append(row, v)
		}
		expand.Projections, ids[id] = append(expand.Projections, append(row, ir.BigInt(id), ir.Int(int32(n)))), true
	}
	if len(ids) < len(b.sets) {
		keys = append(keys, position)
	}
	calls := mapSlice(b.calls, func(call ir.Named) ir.Named {
		return ir.Named{Column: call.Column, Expr: ir.Substitute(call.Expr, copies)}
	})
	return &ir.Aggregate{Input: expand, Keys: ir.Pass(keys...), Calls: calls}
}

// groupingID notes a call of grouping or grouping_id, whose value waits for the keys.
func (s *scope) groupingID(call builtin.Call) ir.Expr {
	column := ir.NewColumn(call.Name, types.BigInt)
	if call.Name == "grouping" {
		column.T = types.TinyInt
		if len(call.Args) != 1 {
			fail(call.Span, "WRONG_NUM_ARGS.WITHOUT_SUGGESTION", "grouping takes 1 argument, not %d", len(call.Args))
		}
	}
	if s.block == nil || s.clause != "SELECT" && s.block.setID == nil {
		failIndicator(call)
	}
	if s.block.indicators == nil {
		s.block.indicators = map[*ir.Column]builtin.Call{}
	}
	s.block.indicators[column] = call
	return column
}

func (b *block) isIndicator(c *ir.Column) bool {
	_, ok := b.indicators[c]
	return ok
}

func (b *block) checkNoIndicators() {
	for _, c := range ir.SetOf(slices.Collect(maps.Keys(b.indicators))...).Sorted() {
		failIndicator(b.indicators[c])
	}
}

func failIndicator(call builtin.Call) {
	fail(call.Span, "UNSUPPORTED_GROUPING_EXPRESSION", "%s needs a query with GROUPING SETS, CUBE or ROLLUP", call.Name)
}

// indicator returns the value of a call of grouping or grouping_id.
func (b *block) indicator(call builtin.Call) ir.Expr {
	for n, arg := range call.Args {
		i, ok := b.keys.position(b.inline(arg))
		switch {
		case call.Name == "grouping_id" && (!ok || i != n || len(call.Args) != len(b.keys.items)):
			fail(call.Span, "GROUPING_ID_COLUMN_MISMATCH", "grouping_id takes no arguments, or all the keys in order")
		case !ok:
			fail(call.Span, "GROUPING_COLUMN_MISMATCH", "the argument of grouping must be one of the keys")
		case call.Name == "grouping":
			shifted := b.call(call.Span, "shiftright", b.setID, ir.Int(int32(len(b.keys.items)-1-i)))
			return b.coercion().To(b.call(call.Span, "&", shifted, ir.BigInt(1)), types.TinyInt)
		}
	}
	return b.setID
}

func refuseGroupingSets(s *scope, node *syntax.GroupingSets) ir.Expr {
	fail(node.Span, misplaced, "%s cannot stand here in %s", node.Kind, s.clause)
	return nil
}
