package decorrelate

import (
	"maps"
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/optimize/internal/derive"
)

// domain is the distinct values that the left side of a dependent join has for the outer columns.
type domain struct {
	source ir.Plan
	outer  ir.ColumnSet
	// cte holds the left side once something needs its values, so that it is still computed only once.
	cte *ir.CTE
	// carried has, for each CTE that depends on the left side, the outer columns that now end its rows.
	carried map[*ir.CTE]carriedColumns
}

type carriedColumns struct {
	first int
	outer []*ir.Column
}

func newDomain(left ir.Plan) *domain {
	return &domain{source: left, outer: derive.Outputs(left), carried: map[*ir.CTE]carriedColumns{}}
}

// left returns the left side. It must be called after the last push.
func (d *domain) left() ir.Plan {
	if d.cte == nil {
		return d.source
	}
	return d.read(d.source.Output(), d.source.Output())
}

// share makes the left side available to plan.
func (d *domain) share(plan ir.Plan) ir.Plan {
	if d.cte == nil {
		return plan
	}
	return &ir.With{CTE: d.cte, Definition: ir.Refresh(d.source), Body: plan}
}

func (d *domain) read(outer, as []*ir.Column) ir.Plan {
	output := d.source.Output()
	positions := build.Map(outer, func(c *ir.Column) int { return slices.Index(output, c) })
	return &ir.CTERef{CTE: d.cte, Columns: as, Positions: positions}
}

// values returns the distinct values of some outer columns.
func (d *domain) values(outer []*ir.Column) bound {
	if len(outer) == 0 {
		return bound{plan: ir.OneRow()}
	}
	if d.cte == nil {
		d.cte = &ir.CTE{Name: "outer"}
	}
	columns := build.Fresh(outer)
	return standingFor(outer, columns, build.Distinct(d.read(outer, columns), columns))
}

// bound is a dependent plan made independent. Each outer column that it read has a stand-in in its output.
// For every value in the domain, the rows whose stand-ins have that value are the rows that the dependent plan
// gave for it. There may be other rows too, which the final join drops.
type bound struct {
	plan     ir.Plan
	standIns map[*ir.Column]*ir.Column
}

func standingFor(outer, standIns []*ir.Column, plan ir.Plan) bound {
	b := bound{plan, map[*ir.Column]*ir.Column{}}
	for i, c := range outer {
		b.standIns[c] = standIns[i]
	}
	return b
}

func (b bound) with(plan ir.Plan) bound { return bound{plan, b.standIns} }

// outer returns the columns that have stand-ins.
func (b bound) outer() []*ir.Column {
	return ir.SetOf(slices.Collect(maps.Keys(b.standIns))...).Sorted()
}

func (b bound) standInsOf(outer []*ir.Column) []*ir.Column {
	return build.Map(outer, func(c *ir.Column) *ir.Column { return b.standIns[c] })
}

func (b bound) columns() []*ir.Column { return b.standInsOf(b.outer()) }

// rewrite puts the stand-ins in place of the outer columns.
func (b bound) rewrite(e ir.Expr) ir.Expr {
	return ir.Substitute(e, build.Bindings(b.outer(), ir.Refs(b.columns())))
}

// matchesOuter returns the conditions that pair these rows with the left rows that they are for.
func (b bound) matchesOuter() []ir.Expr {
	return b.matches(standingFor(b.outer(), b.outer(), nil))
}

// matches returns the conditions that a row of other and one of b are for the same outer values.
func (b bound) matches(other bound) (conds []ir.Expr) {
	var notNull ir.ColumnSet
	for _, c := range b.outer() {
		if other.standIns[c] == nil {
			continue
		}
		if notNull == nil {
			notNull = ir.NotNull(b.plan)
		}
		op := ir.Same
		if notNull[b.standIns[c]] {
			op = ir.Equal
		}
		conds = append(conds, build.Compare(other.standIns[c], op, b.standIns[c]))
	}
	return conds
}

// uses returns the outer columns that the expressions read.
func (d *domain) uses(exprs ...ir.Expr) []*ir.Column {
	return build.Select(ir.Uses(exprs...).Sorted(), func(c *ir.Column) bool { return d.outer[c] })
}

// require gives b a stand-in for each of the outer columns, by a join with the domain if it lacks any.
func (d *domain) require(b bound, outer ...*ir.Column) bound {
	if derive.All(outer, func(c *ir.Column) bool { return b.standIns[c] != nil }) {
		return b
	}
	values := d.values(ir.SetOf(append(b.outer(), outer...)...).Sorted())
	return values.with(build.Join(ir.Inner, b.plan, values.plan, b.matches(values)...))
}

// filter applies conditions to b. Where one equates an outer column with an inner value,
// that value stands in for it, and the domain is not needed.
func (d *domain) filter(b bound, conds []ir.Expr) bound {
	dependent, plain := build.Partition(conds, func(cond ir.Expr) bool { return len(d.uses(cond)) > 0 })
	b = bound{build.Filter(b.plan, plain...), maps.Collect(maps.All(b.standIns))}
	for _, cond := range dependent {
		equal, ok := derive.Equality(cond)
		if !ok {
			continue
		}
		for _, pair := range [][2]ir.Expr{{equal.Left, equal.Right}, {equal.Right, equal.Left}} {
			if c, ok := pair[0].(*ir.Column); ok && d.outer[c] && b.standIns[c] == nil && len(d.uses(pair[1])) == 0 {
				item := ir.Define(c.Name, pair[1])
				b.plan = build.Extend(b.plan, item)
				b.standIns[c] = item.Column
			}
		}
	}
	b = d.require(b, d.uses(dependent...)...)
	return b.with(build.Filter(b.plan, build.Map(dependent, b.rewrite)...))
}
