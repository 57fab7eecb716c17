// Package cte decides which common table expressions are computed once and shared, and makes those smaller.
package cte

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/optimize/internal/derive"
	"github.com/sqlc-go/sqlc-go/optimize/internal/estimate"
)

// Inline puts a CTE's definition in place of its readers if there is only one, or if it is cheaper to repeat than to keep.
// What is repeated has a bounded size, so a chain of CTEs cannot grow exponentially.
func Inline(plan ir.Plan) ir.Plan {
	return inline(plan, func(_ *ir.CTE, definition ir.Plan) bool { return isCheap(definition) || isSmallRecursion(definition) })
}

// DeferFailingProjections leaves to each reader of a CTE the projections at its top that can fail. Spark repeats a
// CTE for each reader, so a query may rely on a reader's own filter to guard them, or on not reading them.
func DeferFailingProjections(with *ir.With) ir.Plan {
	const maxProjections = 4
	var last *ir.Project
	plan := with.Definition
	for range maxProjections {
		project, ok := plan.(*ir.Project)
		if !ok || !derive.Deterministic(project.Exprs()...) {
			break
		}
		plan = project.Input
		if slices.ContainsFunc(project.Exprs(), ir.MayFail) {
			last = project
		}
	}
	if last == nil {
		return with
	}
	input := &ir.CTE{Name: with.CTE.Name}
	projections := tree.TransformDown(with.Definition, func(plan ir.Plan) ir.Plan {
		if plan == last.Input {
			return build.ReadAll(input, plan.Output())
		}
		return plan
	})
	body := tree.TransformUp(with.Body, func(plan ir.Plan) ir.Plan {
		if ref, ok := plan.(*ir.CTERef); ok && ref.CTE == with.CTE {
			own := ir.Refresh(projections)
			return build.Project(own, ref.Columns, sources(ref, own))
		}
		return plan
	})
	return &ir.With{CTE: input, Definition: last.Input, Body: body}
}

// InlineLargeJoins repeats a few joins that give more rows than their tables have. Keeping those rows costs as much
// as making them, and would stop each reader's run-time filters from reaching the scans.
func InlineLargeJoins(plan ir.Plan) ir.Plan {
	const maxOperators = 12
	estimates := estimate.New(plan)
	return inline(plan, func(_ *ir.CTE, definition ir.Plan) bool {
		operators := tree.Collect[ir.Plan](definition)
		stored := 0.0
		for _, operator := range operators {
			switch n := operator.(type) {
			case *ir.Scan:
				stored += estimate.Table(n).Rows
			case *ir.Join, *ir.Filter, *ir.Project:
			default:
				return false
			}
		}
		return len(operators) <= maxOperators && ir.DeterministicPlan(definition) && estimates.Of(definition).Rows > stored
	})
}

func inline(plan ir.Plan, repeatable func(cte *ir.CTE, definition ir.Plan) bool) ir.Plan {
	reads := map[*ir.CTE]int{}
	inlined := map[*ir.CTE]ir.Plan{}
	countReads(plan, 1, reads)
	var visit func(ir.Plan) ir.Plan
	visit = func(plan ir.Plan) ir.Plan {
		switch n := plan.(type) {
		case *ir.With:
			if reads[n.CTE] == 0 {
				return visit(n.Body)
			}
			definition := visit(n.Definition)
			if reads[n.CTE] == 1 || repeatable(n.CTE, definition) {
				inlined[n.CTE] = definition
				return visit(n.Body)
			}
			if body := visit(n.Body); body != n.Body || definition != n.Definition {
				return n.WithChildren([]ir.Plan{definition, body})
			}
			return n
		case *ir.CTERef:
			if definition, ok := inlined[n.CTE]; ok {
				if reads[n.CTE] > 1 {
					definition = ir.Refresh(definition)
				}
				return build.Project(definition, n.Columns, sources(n, definition))
			}
		}
		return tree.MapChildren(plan, visit)
	}
	return visit(plan)
}

// countReads counts a reader in a recursive step as several, and none in a definition that nothing reads.
func countReads(plan ir.Plan, weight int, reads map[*ir.CTE]int) {
	switch n := plan.(type) {
	case *ir.CTERef:
		reads[n.CTE] += weight
	case *ir.With:
		countReads(n.Body, weight, reads)
		if reads[n.CTE] > 0 {
			countReads(n.Definition, weight, reads)
		}
	case *ir.Recursive:
		countReads(n.Anchor, weight, reads)
		countReads(n.Step, 2, reads)
	default:
		for _, child := range plan.Children() {
			countReads(child, weight, reads)
		}
	}
}

// isCheap reports whether plan only picks rows and columns of a table.
func isCheap(plan ir.Plan) bool {
	const maxOperators, maxExprs = 4, 200
	operators, exprs := 0, 0
	return !tree.Exists(plan, func(plan ir.Plan) bool {
		operators++
		for _, e := range plan.Exprs() {
			exprs += len(tree.Collect[ir.Expr](e))
		}
		switch n := plan.(type) {
		case *ir.Scan, *ir.Range, *ir.Values, *ir.Filter:
		case *ir.Project:
			if !derive.All(n.Exprs(), derive.Trivial) {
				return true
			}
		default:
			return true
		}
		return operators > maxOperators || exprs > maxExprs || !derive.Deterministic(plan.Exprs()...)
	})
}

// isSmallRecursion finds a recursion that each reader must run for itself, because only a reader's LIMIT may end it.
func isSmallRecursion(plan ir.Plan) bool {
	const maxOperators = 30
	return tree.Has[*ir.Recursive](plan) && len(tree.Collect[ir.Plan](plan)) <= maxOperators && ir.DeterministicPlan(plan)
}

// sources returns the definition's column for each of the reader's.
func sources(ref *ir.CTERef, definition ir.Plan) []ir.Expr {
	output := definition.Output()
	return build.Map(ref.Positions, func(at int) ir.Expr { return output[at] })
}

// Narrower holds the rules that keep a shared CTE to what its readers want. It serves one query.
type Narrower struct {
	// pushed has the [ir.Key] of each reader's condition that its CTE has taken into account.
	pushed map[string]bool
}

// NewNarrower returns the rules for a query.
func NewNarrower() Narrower { return Narrower{pushed: map[string]bool{}} }

// PushReaderFilters keeps in a shared CTE only the rows that some reader wants. The readers keep their filters.
// A condition that can fail is left out, since it would meet the rows of other readers.
func (n Narrower) PushReaderFilters(with *ir.With) ir.Plan {
	var wanted, written []ir.Expr
	readers := 0
	for plan := range tree.All(with.Body) {
		if ref, ok := plan.(*ir.CTERef); ok && ref.CTE == with.CTE {
			readers++
		}
		filter, ok := plan.(*ir.Filter)
		if !ok {
			continue
		}
		if ref, ok := filter.Input.(*ir.CTERef); ok && ref.CTE == with.CTE {
			safe := build.Select(ir.Conjuncts(filter.Cond), func(cond ir.Expr) bool {
				return ir.Deterministic(cond) && !ir.MayFail(cond)
			})
			written = append(written, safe...)
			wanted = append(wanted, ir.Substitute(ir.AllOf(safe...), build.Bindings(ref.Columns, sources(ref, with.Definition))))
		}
	}
	if len(wanted) < readers || slices.ContainsFunc(wanted, ir.IsTrue) {
		return with
	}
	for _, cond := range written {
		n.pushed[ir.Key(cond)] = true
	}
	// What the readers say of each column alone can sink further than what they say of all together.
	either := ir.AnyOf(wanted...)
	conds := []ir.Expr(nil)
	for _, column := range ir.Uses(either).Sorted() {
		conds = append(conds, ir.Conjuncts(derive.Implied(either, ir.SetOf(column)))...)
	}
	if len(conds) == 0 {
		conds = append(conds, either)
	}
	return with.WithChildren([]ir.Plan{build.Filter(with.Definition, conds...), with.Body})
}
