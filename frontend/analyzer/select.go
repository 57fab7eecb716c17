package analyzer

import (
	"maps"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
)

// block is a query block under analysis. Its clauses are resolved first, over the input's columns. Each aggregate,
// window, generator and alias that they hold is noted here and stands in them as a column. Then build stacks
// the operators that define those columns.
type block struct {
	env
	input *relation
	items []item
	// aliases holds the expression of each item that has a column of its own, until the plan computes it.
	aliases map[*ir.Column]ir.Expr

	grouping
	timeWindow   *timeWindow
	having       ir.Expr
	windows      []*ir.Window
	windowed     ir.ColumnSet // the columns of windows, and the aliases that use them
	byWindowCall map[string]*ir.Column
	generators   []*ir.Generate
	distinct     bool
	finish       []ir.Plan // each Sort and Limit, in order, with no input
	selectsAll   bool      // there is no select list: the block is only its finish
	noAggregate  bool      // set in the pipe operators that take none
}

// item is one column of a select list. If it only passes on a column of the input, that is also its expr.
type item struct {
	field
	expr ir.Expr
	at   ir.Span
	// lateral is set if later items may refer to this one by name.
	lateral bool
}

func (e env) newBlock(input *relation) *block {
	return &block{
		env: e, input: input,
		aliases: map[*ir.Column]ir.Expr{}, windowed: ir.ColumnSet{}, byWindowCall: map[string]*ir.Column{},
	}
}

// scope returns the scope of one of the block's clauses.
func (b *block) scope(clause string, lookups ...lookup) *scope {
	return &scope{env: b.env, input: b.input, clause: clause, lookups: lookups, block: b}
}

func resolveSelect(e env, node *syntax.Select) *relation { return e.selectBlock(node).build() }

// selectBlock resolves every clause but ORDER BY.
func (e env) selectBlock(node *syntax.Select) *block {
	b := e.newBlock(e.plan(hinted(node.Input, node.Hints...)))
	b.distinct, b.noAggregate = node.Distinct, node.Pipe
	b.noteTimeWindows(slices.Concat(node.GroupBy, node.Items))
	b.addItems(node.Items)
	b.groupBy(node)
	if node.Having != nil {
		b.resolveHaving(node.Having)
	}
	if b.distinct {
		checkComparable(node.Span, b.output().fields)
	}
	return b
}

// addItems resolves a select list. A name that the input lacks may be the alias of an earlier item.
func (b *block) addItems(nodes []ir.Expr) {
	s := b.scope("SELECT", b.in(b.input), b.lateralAlias)
	b.items = slices.Grow(b.items, len(nodes))
	ahead := b.input.fields
	for _, node := range nodes {
		// A DataFrame's step lists the columns that it keeps, mostly all of them and in order.
		if at := positionAhead(ahead, node); at >= 0 {
			kept := ahead[at]
			b.items = append(b.items, item{field: field{qualifier: kept.qualifier, name: kept.name, column: kept.column}, expr: node})
			ahead = ahead[at+1:]
			continue
		}
		inner, names := unalias(node)
		if star, ok := inner.(*syntax.Star); ok && names == nil {
			b.addStar(s, star)
		} else if call, ok := inner.(*syntax.Call); ok && s.isGenerator(call) {
			b.addGenerator(s, call, names)
		} else if ok && isTimeWindow(call) && names == nil {
			b.addItem(value{name: call.Name, expr: s.expr(call)}, false, call.Span)
		} else if len(names) > 1 {
			fail(node.Where(), "MULTI_ALIAS_WITHOUT_GENERATOR", "only a generator, such as explode, takes several names")
		} else {
			b.addItem(s.named(node), names != nil, node.Where())
		}
	}
}

func (b *block) addStar(s *scope, star *syntax.Star) {
	start := len(b.items)
	for _, v := range s.expandStar(star) {
		b.addItem(v, false, star.Span)
	}
	if star.Embedded && b.Embedded != nil {
		b.Embedded(star, start, len(b.items))
	}
}

// positionAhead returns the place of a resolved column among the fields, or -1.
func positionAhead(fields []field, node ir.Expr) int {
	column, ok := node.(*ir.Column)
	if !ok {
		return -1
	}
	return slices.IndexFunc(fields, func(f field) bool { return f.column == column })
}

func unalias(node ir.Expr) (ir.Expr, []string) {
	if alias, ok := node.(*syntax.Alias); ok {
		return alias.Input, alias.Names
	}
	return node, nil
}

func (b *block) addItem(v value, aliased bool, at ir.Span) {
	column, passes := v.expr.(*ir.Column)
	if passes = passes && !aliased && b.input.defines(column); !passes {
		v.qualifier = nil
		alias := ir.NewColumn(v.name, v.expr.Type())
		if column != nil && (b.input.defines(column) || b.aliases[column] != nil) {
			alias.Declared = column.Declared
		}
		if b.usesAggregate(v.expr) {
			b.folded.Add(alias)
		}
		if b.usesWindow(v.expr) {
			b.windowed.Add(alias)
		}
		column, b.aliases[alias] = alias, v.expr
	}
	b.items = append(b.items, item{v.as(column), v.expr, at, !passes})
}

func (b *block) lateralAlias(name *syntax.Name) ir.Expr {
	var found *ir.Column
	for _, item := range b.items {
		if !item.lateral || !b.Dialect.SameName(item.name, name.Parts[0]) {
			continue
		}
		if found != nil {
			fail(name.Span, "AMBIGUOUS_LATERAL_COLUMN_ALIAS", "more than one earlier item is named `%s`", item.name)
		}
		found = item.column
	}
	if found == nil {
		return nil
	}
	b.spellings[name] = "lateralAliasReference(" + strings.Join(name.Parts, ".") + ")"
	return b.extractPath(found, name.Parts[1:], name.Span)
}

// output returns the names of the select list, whose plan is yet to be built.
func (b *block) output() *relation {
	if b.selectsAll {
		return b.input
	}
	return &relation{fields: mapSlice(b.items, func(i item) field { return i.field })}
}

// usesAlias reports whether any of the expressions refers to an item of the select list.
func (b *block) usesAlias(exprs ...ir.Expr) bool {
	return usesAny(func(c *ir.Column) bool { return b.aliases[c] != nil }, exprs...)
}

func usesAny(match func(*ir.Column) bool, exprs ...ir.Expr) bool {
	for c := range ir.Uses(exprs...) {
		if match(c) {
			return true
		}
	}
	return false
}

// inline writes out the aliases in e, for a clause that is computed before the select list.
func (b *block) inline(e ir.Expr) ir.Expr {
	for b.usesAlias(e) {
		e = ir.Substitute(e, b.aliases)
	}
	return e
}

// build stacks the block's operators in SQL's order of evaluation.
func (b *block) build() *relation {
	plan := b.input.plan
	if b.selectsAll {
		return b.input.withPlan(stack(plan, b.finish))
	}
	if b.onlyProjects() {
		return b.buildProjection()
	}
	if b.timeWindow != nil && b.timeWindow.session && b.grouped() {
		plan = b.mergeSessions(plan)
	}
	if b.grouped() {
		plan = b.aggregate(plan)
	}
	if b.having != nil {
		plan = &ir.Filter{Input: b.computeAliases(plan, ir.Uses(b.having)), Cond: b.having}
	}
	for _, generator := range b.generators {
		plan = generator.WithChildren([]ir.Plan{b.computeAliases(plan, ir.Uses(generator.Array))})
	}
	plan = stack(plan, b.windows)
	result := b.output()
	result.metadata = b.input.metadata
	columns := distinctColumns(columnsOf(result.fields))
	plan = b.computeAliases(plan, ir.SetOf(columns...))
	if b.distinct {
		plan = b.deduplicate(b.narrow(plan, columns))
	}
	needed := slices.Clip(columns)
	for _, step := range b.finish {
		needed = append(needed, within(plan, ir.Uses(step.Exprs()...))...)
	}
	return result.withPlan(b.narrow(stack(b.narrow(plan, distinctColumns(needed)), b.finish), columns))
}

// onlyProjects reports whether the block is a select list and no more, whose items each read just the input.
func (b *block) onlyProjects() bool {
	if b.grouped() || b.having != nil || b.timeWindow != nil || b.distinct || len(b.generators)+len(b.windows)+len(b.finish) > 0 {
		return false
	}
	return !b.usesAlias(slices.Collect(maps.Values(b.aliases))...)
}

// buildProjection is build for such a block. It spends little on the columns that are only passed on.
func (b *block) buildProjection() *relation {
	result := b.output()
	result.metadata = b.input.metadata
	items := ir.Pass(distinctColumns(columnsOf(result.fields))...)
	for i, item := range items {
		if computed := b.aliases[item.Column]; computed != nil {
			items[i].Expr = computed
		}
	}
	return result.withPlan(project(b.input.plan, items))
}

// stack puts each operator on top of the one before.
func stack[N ir.Plan](plan ir.Plan, operators []N) ir.Plan {
	for _, operator := range operators {
		plan = operator.WithChildren([]ir.Plan{plan})
	}
	return plan
}

// computeAliases adds to plan the aliases among wanted, each in a Project above those that it refers to.
func (b *block) computeAliases(plan ir.Plan, wanted ir.ColumnSet) ir.Plan {
	var layers [][]ir.Named
	heights := map[*ir.Column]int{}
	var place func(c *ir.Column) int
	place = func(c *ir.Column) int {
		expr := b.aliases[c]
		if expr == nil {
			return heights[c]
		}
		delete(b.aliases, c)
		layer := 0
		for _, used := range ir.Uses(expr).Sorted() {
			layer = max(layer, place(used))
		}
		if layer == len(layers) {
			layers = append(layers, nil)
		}
		layers[layer], heights[c] = append(layers[layer], ir.Named{Column: c, Expr: expr}), layer+1
		return layer + 1
	}
	for _, c := range wanted.Sorted() {
		place(c)
	}
	for _, layer := range layers {
		plan = extend(plan, layer...)
	}
	return plan
}

// narrow returns plan with just these columns. If it ends in a Project of the block's own, that is narrowed.
// The input stays whole, since it may be a plan that is cached.
func (b *block) narrow(plan ir.Plan, columns []*ir.Column) ir.Plan {
	items := ir.Pass(columns...)
	top, ok := plan.(*ir.Project)
	if !ok || plan == b.input.plan {
		return project(plan, items)
	}
	exprs := make(map[*ir.Column]ir.Expr, len(top.Items))
	for _, item := range top.Items {
		exprs[item.Column] = item.Expr
	}
	for i, c := range columns {
		items[i].Expr = exprs[c]
	}
	return project(top.Input, items)
}

// within returns the columns of plan that are in the set.
func within(plan ir.Plan, set ir.ColumnSet) []*ir.Column {
	return slices.DeleteFunc(slices.Clone(plan.Output()), func(c *ir.Column) bool { return !set[c] })
}

func distinctColumns(columns []*ir.Column) (distinct []*ir.Column) {
	ids := mapSlice(columns, func(c *ir.Column) int64 { return c.ID })
	slices.Sort(ids)
	if len(slices.Compact(ids)) == len(columns) {
		return columns
	}
	seen := make(ir.ColumnSet, len(columns))
	for _, c := range columns {
		if !seen[c] {
			seen.Add(c)
			distinct = append(distinct, c)
		}
	}
	return distinct
}
