// Package members has scans give the parts of nested columns that a query reads, as columns of their own.
// A table that keeps child columns then decodes no others, and no operator carries a struct for the sake of one field.
package members

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/optimize/internal/derive"
	"github.com/sqlc-go/sqlc-go/optimize/internal/prune"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Reader holds the rule.
type Reader struct{ Functions ir.Functions }

// ReadMembers rewrites a whole plan. What is itself nested is not read apart from a value that is needed whole anyway.
func (r Reader) ReadMembers(plan ir.Plan) ir.Plan {
	x := &extractor{Reader: r, roots: ir.ColumnSet{}, members: map[*ir.Column][]ir.Named{}}
	for _, scan := range tree.Collect[*ir.Scan](plan) {
		x.roots.Add(build.Select(scan.Columns, func(c *ir.Column) bool { return hasMembers(c.T) })...)
	}
	if len(x.roots) == 0 {
		return plan
	}
	// Which values are needed whole shows only once every loop that could do without has been rewritten.
	x.wholes = x.findWholes(x.pluckFields(plan))
	plucked := x.pluckFields(plan)
	for node := range tree.All(plucked) {
		ir.MapExprs(node, func(e ir.Expr) ir.Expr { return x.replace(e, x.define) })
	}
	if len(x.members) == 0 {
		return plan
	}
	return prune.Columns(build.Keep(x.supply(plucked), plan.Output()))
}

func hasMembers(t *types.Type) bool { return t.IsNested() || t.Kind == types.VariantKind }

type extractor struct {
	Reader
	roots   ir.ColumnSet // the nested columns of scans
	wholes  []ir.Member
	members map[*ir.Column][]ir.Named // by root
}

// memberOf is [ir.MemberOf] for the columns of scans.
func (x *extractor) memberOf(e ir.Expr) (ir.Member, bool) {
	m, ok := ir.MemberOf(e)
	return m, ok && x.roots[m.Root]
}

// findWholes returns the nested members that something needs with all that is in them.
func (x *extractor) findWholes(plan ir.Plan) (wholes []ir.Member) {
	note := func(e ir.Expr) ir.Expr {
		if m, _ := x.memberOf(e); m.Form == source.Values && hasMembers(e.Type()) {
			wholes = append(wholes, m)
		}
		return e
	}
	noteColumns := func(input ir.Plan) {
		for _, column := range input.Output() {
			x.replace(column, note)
		}
	}
	noteColumns(plan)
	for node := range tree.All(plan) {
		if !derive.ReadsByExpression(node) {
			for _, input := range node.Children() {
				noteColumns(input)
			}
		}
		project, isProject := node.(*ir.Project)
		for i, e := range node.Exprs() {
			if !isProject || e != ir.Expr(project.Items[i].Column) {
				x.replace(e, note)
			}
		}
	}
	return wholes
}

// isInWhole reports whether e, which is a member, is or lies in one that is needed whole.
func (x *extractor) isInWhole(e ir.Expr) bool {
	m, _ := ir.MemberOf(e)
	return slices.ContainsFunc(x.wholes, func(whole ir.Member) bool {
		return whole.Root == m.Root && whole.Container == nil &&
			len(whole.Path) <= len(m.Path) && slices.Equal(whole.Path, m.Path[:len(whole.Path)])
	})
}

// replace puts what with returns in place of each largest member in e.
func (x *extractor) replace(e ir.Expr, with func(member ir.Expr) ir.Expr) ir.Expr {
	if _, ok := x.memberOf(e); ok {
		return with(e)
	}
	return tree.MapChildren(e, func(child ir.Expr) ir.Expr { return x.replace(child, with) })
}

// isWorthReading reports whether a member is quicker to read from its table than to take from what it is part of.
func (x *extractor) isWorthReading(e ir.Expr) bool {
	if _, isRoot := e.(*ir.Column); isRoot {
		return false
	}
	_, isField := e.(*ir.GetField)
	m, _ := ir.MemberOf(e)
	isSearch := m.Sought != nil && m.Form != source.VariantPart
	return isField && !hasMembers(e.Type()) || isSearch || !x.isInWhole(e.Children()[0])
}

// define gives a column to a member, or else to what it is part of.
func (x *extractor) define(e ir.Expr) ir.Expr {
	m, _ := ir.MemberOf(e)
	if !x.isWorthReading(e) {
		return tree.MapChildren(e, func(child ir.Expr) ir.Expr { return x.replace(child, x.define) })
	}
	if x.columnOf(e) == nil {
		x.members[m.Root] = append(x.members[m.Root], ir.Define(nameOf(e), e))
	}
	return e
}

func (x *extractor) columnOf(e ir.Expr) *ir.Column {
	m, _ := ir.MemberOf(e)
	for _, known := range x.members[m.Root] {
		if ir.Equivalent(known.Expr, e) {
			return known.Column
		}
	}
	return nil
}

func nameOf(e ir.Expr) string {
	if column, ok := e.(*ir.Column); ok {
		return column.Name
	}
	whole := e.Children()[0]
	m, _ := ir.MemberOf(e)
	switch t := whole.Type(); {
	case m.Form == source.Lengths:
		return nameOf(whole) + "_size"
	case m.Form == source.VariantPart:
		return nameOf(whole) + "_part"
	case m.Sought != nil:
		return nameOf(whole) + "_found"
	case t.Kind == types.MapKind:
		return nameOf(whole) + []string{"_keys", "_values"}[m.Path[len(m.Path)-1]]
	case t.Kind == types.ArrayKind:
		return nameOf(whole) + "_" + t.Elem.Fields[m.Path[len(m.Path)-1]].Name
	default:
		return nameOf(whole) + "_" + t.Fields[m.Path[len(m.Path)-1]].Name
	}
}

// supply adds the members to the scans, passes them up as far as their roots go, and has expressions read them there.
func (x *extractor) supply(plan ir.Plan) ir.Plan {
	if scan, ok := plan.(*ir.Scan); ok {
		supplied := *scan
		supplied.Members = x.membersOf(scan.Columns)
		return x.useMembers(&supplied, derive.Outputs(&supplied))
	}
	available := ir.ColumnSet{}
	plan = tree.MapChildren(plan, func(input ir.Plan) ir.Plan {
		supplied := x.supply(input)
		if !derive.ReadsByExpression(plan) {
			return build.Keep(supplied, input.Output())
		}
		available.Add(supplied.Output()...)
		return supplied
	})
	plan = x.useMembers(plan, available)
	project, ok := plan.(*ir.Project)
	if !ok {
		return plan
	}
	passed := build.Select(ir.ColumnsOf(x.membersOf(project.Output())), func(c *ir.Column) bool { return available[c] })
	return &ir.Project{Input: project.Input, Items: slices.Concat(project.Items, ir.Pass(passed...))}
}

func (x *extractor) membersOf(columns []*ir.Column) (members []ir.Named) {
	for _, column := range columns {
		members = append(members, x.members[column]...)
	}
	return members
}

func (x *extractor) useMembers(plan ir.Plan, available ir.ColumnSet) ir.Plan {
	var use func(e ir.Expr) ir.Expr
	use = func(e ir.Expr) ir.Expr {
		if column := x.columnOf(e); available[column] {
			return column
		}
		return tree.MapChildren(e, func(child ir.Expr) ir.Expr { return x.replace(child, use) })
	}
	return ir.MapExprs(plan, func(e ir.Expr) ir.Expr { return x.replace(e, use) })
}
