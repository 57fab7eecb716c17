package decorrelate

import (
	"maps"
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// push makes plan independent of the left side. The result has at least plan's columns.
func (d *domain) push(plan ir.Plan) bound {
	if !d.feeds(plan) {
		return bound{plan: plan}
	}
	switch n := plan.(type) {
	case *ir.Filter:
		return d.filter(d.push(n.Input), ir.Conjuncts(n.Cond))
	case *ir.Values:
		return d.push(&ir.Expand{Input: ir.OneRow(), Columns: n.Columns, Projections: n.Rows})
	case *ir.Project, *ir.Expand, *ir.Window, *ir.Generate, *ir.Sort:
		return d.pushThrough(plan)
	case *ir.Barrier:
		return d.pushBarrier(n)
	case *ir.Aggregate:
		return d.pushAggregate(n)
	case *ir.Limit:
		return d.pushLimit(n)
	case *ir.Join:
		return d.pushJoin(n)
	case *ir.Union, *ir.SetOp:
		return d.pushSetOperation(plan)
	case *ir.With:
		return d.pushWith(n)
	case *ir.Recursive:
		return d.pushRecursive(n)
	case *ir.CTERef:
		return d.pushRead(n)
	}
	return bound{plan: plan}
}

// feeds reports whether plan depends on the left side, directly or through a CTE.
func (d *domain) feeds(plan ir.Plan) bool {
	return dependsOn(plan, d.outer) || len(d.carried) > 0 && tree.Exists(plan, func(n ir.Plan) bool {
		read, ok := n.(*ir.CTERef)
		return ok && len(d.carried[read.CTE].outer) > 0
	})
}

// over returns an operator with one input over that input made independent, and the input.
func (d *domain) over(plan ir.Plan) (ir.Plan, bound) {
	input := d.require(d.push(plan.Children()[0]), d.uses(plan.Exprs()...)...)
	return ir.MapExprs(plan, input.rewrite).WithChildren([]ir.Plan{input.plan}), input
}

// pushThrough is for operators that only have to carry the stand-ins, or to partition by them.
func (d *domain) pushThrough(plan ir.Plan) bound {
	plan, input := d.over(plan)
	standIns := input.columns()
	switch n := plan.(type) {
	case *ir.Project:
		plan = &ir.Project{Input: n.Input, Items: slices.Concat(n.Items, ir.Pass(standIns...))}
	case *ir.Window:
		plan = &ir.Window{Input: n.Input, PartitionBy: append(ir.Refs(standIns), n.PartitionBy...), OrderBy: n.OrderBy, Calls: n.Calls}
	case *ir.Expand:
		fresh := build.Fresh(standIns)
		rows := build.Map(n.Projections, func(row []ir.Expr) []ir.Expr { return slices.Concat(row, ir.Refs(standIns)) })
		plan = &ir.Expand{Input: n.Input, Columns: slices.Concat(n.Columns, fresh), Projections: rows}
		return standingFor(input.outer(), fresh, plan)
	}
	return input.with(plan)
}

// pushBarrier lets out only the rows for values of the domain: a function may hide those for any other argument.
func (d *domain) pushBarrier(barrier *ir.Barrier) bound {
	input := d.push(barrier.Input)
	values := d.values(input.outer())
	asked := build.Join(ir.Inner, input.plan, values.plan, input.matches(values)...)
	return values.with(barrier.WithChildren([]ir.Plan{asked}))
}

// group returns the aggregate for each outer value that has rows. Without keys its calls get new columns,
// because padGroups defines the old ones.
func (d *domain) group(agg *ir.Aggregate) bound {
	plan, input := d.over(agg)
	grouped := *plan.(*ir.Aggregate)
	grouped.Keys = append(ir.Pass(input.columns()...), grouped.Keys...)
	if len(agg.Keys) == 0 {
		grouped.Calls = build.Map(grouped.Calls, func(call ir.Named) ir.Named { return ir.Define(call.Column.Name, call.Expr) })
	}
	return input.with(&grouped)
}

func (d *domain) pushAggregate(agg *ir.Aggregate) bound {
	groups := d.group(agg)
	if len(agg.Keys) > 0 {
		return groups
	}
	values := d.values(groups.outer())
	return values.with(padGroups(values.plan, groups, groups.matches(values), agg.Calls, ir.JoinHints{}))
}

// pushLimit numbers the rows of each outer value.
func (d *domain) pushLimit(limit *ir.Limit) bound {
	var order []ir.SortKey
	rows := limit.Input
	if project, ok := rows.(*ir.Project); ok {
		return d.push(project.WithChildren([]ir.Plan{limit.WithChildren([]ir.Plan{project.Input})}))
	}
	if sort, ok := rows.(*ir.Sort); ok {
		order, rows = sort.Keys, sort.Input
	}
	input := d.require(d.push(rows), d.uses(ir.KeyExprs(order)...)...)
	order = ir.WithKeyExprs(order, build.Map(ir.KeyExprs(order), input.rewrite))
	numbered, number := build.RowNumber(input.plan, ir.Refs(input.columns()), order)

	wide := func(e ir.Expr) ir.Expr { return &ir.Cast{Input: e, T: types.BigInt} }
	var conds []ir.Expr
	position := wide(number)
	if limit.Offset != nil {
		position = &ir.Arith{Op: ir.Subtract, Left: position, Right: wide(limit.Offset), T: types.BigInt}
		conds = append(conds, build.Compare(position, ir.Greater, ir.BigInt(0)))
	}
	if limit.Count != nil {
		conds = append(conds, build.Compare(position, ir.LessOrEqual, wide(limit.Count)))
	}
	return input.with(build.Filter(numbered, conds...))
}

// pushJoin pairs only rows that are for the same outer values. A side whose rows survive without a match
// must have rows for every value that the other side or the condition tells apart.
func (d *domain) pushJoin(original *ir.Join) bound {
	join := *original
	left, right := d.push(join.Left), d.push(join.Right)
	if join.Kind == ir.Inner {
		both := bound{build.Join(ir.Inner, left.plan, right.plan, right.matches(left)...), maps.Collect(maps.All(right.standIns))}
		maps.Copy(both.standIns, left.standIns)
		return d.filter(both, ir.Conjuncts(join.Cond))
	}
	if join.Kind == ir.RightOuter {
		join.Kind = ir.LeftOuter
		left, right = right, left
	}
	left = d.require(left, append(right.outer(), d.uses(join.Cond)...)...)
	if join.Kind == ir.FullOuter {
		right = d.require(right, left.outer()...)
	}
	join.Left = left.plan
	join.Right = right.plan
	join.Cond = ir.AllOf(append(right.matches(left), ir.Conjuncts(left.rewrite(join.Cond))...)...)
	if join.Kind != ir.FullOuter {
		return left.with(&join)
	}
	either := build.Map(left.outer(), func(c *ir.Column) ir.Named {
		return ir.Define(c.Name, build.Coalesce(left.standIns[c], right.standIns[c]))
	})
	return standingFor(left.outer(), ir.ColumnsOf(either), build.Extend(&join, either...))
}

// aligned returns b with the given columns first and stand-ins for exactly the outer columns after them.
func (d *domain) aligned(b bound, columns, outer []*ir.Column) ir.Plan {
	b = d.require(b, outer...)
	return build.Keep(b.plan, slices.Concat(columns, b.standInsOf(outer)))
}

func (d *domain) pushSetOperation(plan ir.Plan) bound {
	inputs := build.Map(plan.Children(), d.push)
	used := ir.ColumnSet{}
	for _, input := range inputs {
		used.Add(input.outer()...)
	}
	outer := used.Sorted()
	children := slices.Clone(plan.Children())
	for i, input := range inputs {
		children[i] = d.aligned(input, children[i].Output(), outer)
	}
	next := plan.WithChildren(children)
	if union, ok := plan.(*ir.Union); ok {
		next = &ir.Union{Inputs: children, Columns: slices.Concat(union.Columns, build.Fresh(outer))}
	}
	return standingFor(outer, next.Output()[len(plan.Output()):], next)
}

func (d *domain) pushWith(with *ir.With) bound {
	definition := d.push(with.Definition)
	columns := with.Definition.Output()
	d.carried[with.CTE] = carriedColumns{len(columns), definition.outer()}
	body := d.push(with.Body)
	return body.with(&ir.With{CTE: with.CTE, Definition: d.aligned(definition, columns, definition.outer()), Body: body.plan})
}

// pushRecursive starts from the domain itself: a row for any other value might never stop recursing.
func (d *domain) pushRecursive(n *ir.Recursive) bound {
	used := ir.ColumnSet{}
	for node := range tree.All[ir.Plan](n) {
		used.Add(d.uses(node.Exprs()...)...)
		if read, ok := node.(*ir.CTERef); ok {
			used.Add(d.carried[read.CTE].outer...)
		}
	}
	outer := used.Sorted()
	d.carried[n.CTE] = carriedColumns{len(n.Columns), outer}
	anchor := d.push(n.Anchor)
	values := d.values(outer)
	anchor = values.with(build.Join(ir.Inner, anchor.plan, values.plan, anchor.matches(values)...))
	next := *n
	next.Anchor = d.aligned(anchor, n.Anchor.Output(), outer)
	next.Step = d.aligned(d.push(n.Step), n.Step.Output(), outer)
	next.Columns = slices.Concat(n.Columns, build.Fresh(outer))
	return standingFor(outer, next.Columns[len(n.Columns):], &next)
}

func (d *domain) pushRead(read *ir.CTERef) bound {
	carried := d.carried[read.CTE]
	standIns := build.Fresh(carried.outer)
	positions := slices.Clone(read.Positions)
	for i := range standIns {
		positions = append(positions, carried.first+i)
	}
	wider := &ir.CTERef{CTE: read.CTE, Columns: slices.Concat(read.Columns, standIns), Positions: positions}
	return standingFor(carried.outer, standIns, wider)
}
