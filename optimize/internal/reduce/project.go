// Package reduce removes and merges operators.
package reduce

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/optimize/internal/derive"
)

// RemoveAliases reads a column itself wherever the plan read another name for it, so that other rules see
// that the two are one. The names come back where columns are matched by position, and at the top.
func RemoveAliases(plan ir.Plan) ir.Plan {
	a := aliases{}
	next := a.keepingPositions(plan)
	if slices.Equal(next.Output(), plan.Output()) {
		return next
	}
	return build.Project(next, plan.Output(), ir.Refs(next.Output()))
}

// aliases maps each removed column to the one that it named.
type aliases map[*ir.Column]ir.Expr

func (a aliases) keepingPositions(plan ir.Plan) ir.Plan {
	if _, ok := plan.(*ir.Project); ok {
		return a.restore(a.rename(tree.MapChildren(plan, a.remove)))
	}
	next := a.remove(plan)
	output := plan.Output()
	if len(next.Output()) == len(output) {
		return next
	}
	return a.restore(a.rename(build.Project(next, output, ir.Refs(output))))
}

// restore forgets the aliases that a projection has defined again.
func (a aliases) restore(project ir.Plan) ir.Plan {
	for _, column := range project.Output() {
		delete(a, column)
	}
	return project
}

func (a aliases) rename(plan ir.Plan) ir.Plan {
	if len(a) == 0 {
		return plan
	}
	return ir.MapExprs(plan, func(e ir.Expr) ir.Expr { return ir.Substitute(e, a) })
}

func (a aliases) remove(plan ir.Plan) ir.Plan {
	switch n := plan.(type) {
	case *ir.Union, *ir.Recursive:
		return tree.MapChildren(plan, a.keepingPositions)
	case *ir.With:
		if children := []ir.Plan{a.keepingPositions(n.Definition), a.remove(n.Body)}; !slices.Equal(children, n.Children()) {
			return n.WithChildren(children)
		}
		return n
	}
	plan = a.rename(tree.MapChildren(plan, a.remove))
	switch n := plan.(type) {
	case *ir.Project:
		if slices.ContainsFunc(n.Items, isAlias) {
			return &ir.Project{Input: n.Input, Items: a.without(n.Items)}
		}
	case *ir.Aggregate:
		if slices.ContainsFunc(n.Keys, isAlias) {
			return &ir.Aggregate{Input: n.Input, Keys: a.without(n.Keys), Calls: n.Calls}
		}
	}
	return plan
}

func isAlias(item ir.Named) bool {
	source, ok := item.Expr.(*ir.Column)
	return ok && source != item.Column
}

func (a aliases) without(items []ir.Named) []ir.Named {
	kept := make([]ir.Named, 0, len(items))
	seen := make(ir.ColumnSet, len(items))
	for _, item := range items {
		if isAlias(item) {
			a[item.Column] = item.Expr
			item.Column = item.Expr.(*ir.Column)
		}
		if !seen[item.Column] {
			seen[item.Column] = true
			kept = append(kept, item)
		}
	}
	return kept
}

// DropIdentityProject removes a projection that changes nothing.
func DropIdentityProject(project *ir.Project) ir.Plan {
	isColumn := func(item ir.Named, c *ir.Column) bool { return item.Column == c }
	if !slices.ContainsFunc(project.Items, ir.Named.Computes) && slices.EqualFunc(project.Items, project.Input.Output(), isColumn) {
		return project.Input
	}
	return project
}

// CollapseProjects merges a projection into the projection or aggregate above it, unless a value would then be
// computed more than once: for two uses, or for each element in a lambda.
func CollapseProjects(plan ir.Plan) ir.Plan {
	switch plan.(type) {
	case *ir.Project, *ir.Aggregate:
	default:
		return plan
	}
	lower, ok := plan.Children()[0].(*ir.Project)
	if !ok {
		return plan
	}
	defined := build.Select(lower.Items, ir.Named.Computes)
	uses := make(map[*ir.Column]int, len(defined))
	for _, item := range defined {
		uses[item.Column] = 0
	}
	for _, e := range plan.Exprs() {
		countUses(e, 1, uses)
	}
	if !derive.All(defined, func(item ir.Named) bool {
		return derive.Trivial(item.Expr) || uses[item.Column] <= 1 && ir.Deterministic(item.Expr)
	}) {
		return plan
	}
	definitions := build.Definitions(defined)
	return ir.MapExprs(plan, func(e ir.Expr) ir.Expr { return ir.Substitute(e, definitions) }).WithChildren([]ir.Plan{lower.Input})
}

// countUses counts those of the columns that uses has an entry for.
func countUses(e ir.Expr, weight int, uses map[*ir.Column]int) {
	switch e := e.(type) {
	case *ir.Column:
		if count, counted := uses[e]; counted {
			uses[e] = count + weight
		}
	case *ir.Lambda:
		weight = 2
	}
	for _, child := range e.Children() {
		countUses(child, weight, uses)
	}
}
