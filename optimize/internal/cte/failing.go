package cte

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/optimize/internal/derive"
)

// maxRepeated is the size, in operators, past which a plan gets no more copies. A chain of CTEs could double it with each.
const maxRepeated = 2000

// InlineFailing repeats a CTE for each reader, as Spark does, if sharing could fail on a value that no reader wants.
// One stays shared if it cannot fail, or if its readers between them want all of it that can.
func (n Narrower) InlineFailing(plan ir.Plan) ir.Plan {
	if !tree.Has[*ir.With](plan) {
		return plan
	}
	risks := risks{columns: ir.ColumnSet{}, definitions: map[*ir.CTE]ir.Plan{}, failing: map[*ir.CTE]bool{}, readers: map[*ir.CTE][]reader{}}
	risks.visit(plan, nil)
	size := len(tree.Collect[ir.Plan](plan))
	return inline(plan, func(cte *ir.CTE, definition ir.Plan) bool {
		if !risks.failing[cte] || risks.wantedWhole(cte) || risks.wantedInSlices(cte, n.pushed) || !ir.DeterministicPlan(definition) {
			return false
		}
		added := (len(risks.readers[cte]) - 1) * len(tree.Collect[ir.Plan](definition))
		if size+added > maxRepeated {
			return false
		}
		size += added
		return true
	})
}

// risks is what can fail in a plan.
type risks struct {
	columns     ir.ColumnSet // those computed by, or from, something that can fail
	definitions map[*ir.CTE]ir.Plan
	failing     map[*ir.CTE]bool
	readers     map[*ir.CTE][]reader
}

// reader is a reference to a CTE, with the operator that takes its rows.
type reader struct {
	*ir.CTERef
	parent ir.Plan
}

// visit notes the risks of a plan, and reports whether it has any.
func (r risks) visit(plan, parent ir.Plan) (fails bool) {
	switch n := plan.(type) {
	case *ir.With:
		r.definitions[n.CTE] = n.Definition
		r.failing[n.CTE] = r.visit(n.Definition, n)
		return r.visit(n.Body, n)
	case *ir.CTERef:
		r.readers[n.CTE] = append(r.readers[n.CTE], reader{n, parent})
		if definition := r.definitions[n.CTE]; definition != nil {
			r.note(n.Columns, sources(n, definition))
		}
		return r.failing[n.CTE]
	}
	for _, input := range plan.Children() {
		fails = r.visit(input, plan) || fails
	}
	switch n := plan.(type) {
	case *ir.Project, *ir.Aggregate:
		r.note(n.Output(), n.Exprs())
	case *ir.Window:
		r.note(ir.ColumnsOf(n.Calls), ir.ExprsOf(n.Calls))
	case *ir.Expand:
		for _, row := range n.Projections {
			r.note(n.Columns, row)
		}
	case *ir.Union:
		for _, input := range n.Inputs {
			r.note(n.Columns, ir.Refs(input.Output()))
		}
	case *ir.Join:
		if n.Kind == ir.Single { // more than one match is an error
			r.columns.Add(n.Right.Output()...)
			return true
		}
	}
	return fails || slices.ContainsFunc(plan.Exprs(), derive.CanFail)
}

func (r risks) note(columns []*ir.Column, values []ir.Expr) {
	for i, value := range values {
		if derive.CanFail(value) || ir.Uses(value).Intersects(r.columns) {
			r.columns.Add(columns[i])
		}
	}
}

// risky returns the columns of a CTE that can fail.
func (r risks) risky(cte *ir.CTE) ir.ColumnSet {
	return ir.SetOf(build.Select(r.definitions[cte].Output(), func(c *ir.Column) bool { return r.columns[c] })...)
}

func (r risks) readsAllThatIsRisky(one reader) bool {
	return r.risky(one.CTE).SubsetOf(ir.Uses(sources(one.CTERef, r.definitions[one.CTE])...))
}

// wantedWhole reports whether one reader's own copy would compute all that can fail in a CTE.
func (r risks) wantedWhole(cte *ir.CTE) bool {
	return slices.ContainsFunc(r.readers[cte], func(one reader) bool {
		switch one.parent.(type) {
		case *ir.Filter, *ir.Limit:
			return false
		}
		return r.readsAllThatIsRisky(one)
	})
}

// wantedInSlices reports whether the readers pick their rows by one and the same column, with conditions that the CTE
// has taken in. Those sink there as far as each would in a copy, so what is left is some reader's.
func (r risks) wantedInSlices(cte *ir.CTE, pushed map[string]bool) bool {
	definition := r.definitions[cte]
	risky := r.risky(cte)
	var picking []ir.Expr
	for _, one := range r.readers[cte] {
		filter, ok := one.parent.(*ir.Filter)
		if !ok || !r.readsAllThatIsRisky(one) {
			return false
		}
		picks := false
		for _, cond := range ir.Conjuncts(filter.Cond) {
			inner := ir.Substitute(cond, build.Bindings(one.Columns, sources(one.CTERef, definition)))
			switch {
			case pushed[ir.Key(cond)]:
				picking = append(picking, inner)
				picks = true
			case len(risky) == 1 && ir.Uses(inner).Intersects(risky) && endsInAggregate(definition):
				// It needs the one result that can fail, so it guards nothing.
			default:
				return false
			}
		}
		if !picks {
			return false
		}
	}
	return len(ir.Uses(picking...)) == 1
}

func endsInAggregate(plan ir.Plan) bool {
	switch plan.(type) {
	case *ir.Project, *ir.Filter:
		return endsInAggregate(plan.Children()[0])
	default:
		_, ok := plan.(*ir.Aggregate)
		return ok
	}
}
