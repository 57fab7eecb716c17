// Package prune removes the columns that nothing reads, and operators that then have no effect.
package prune

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/optimize/internal/derive"
)

// Columns prunes a whole plan. As in Spark, a value that nothing reads is not computed, even if that would fail.
func Columns(plan ir.Plan) ir.Plan {
	return pruner{read: map[*ir.CTE][]int{}}.exactly(plan, plan.Output())
}

type pruner struct {
	// read lists, for each enclosing With, the positions that its readers need. They are the CTE's new columns.
	read map[*ir.CTE][]int
}

func (p pruner) exactly(plan ir.Plan, columns []*ir.Column) ir.Plan {
	return build.Keep(p.prune(plan, ir.SetOf(columns...)), columns)
}

// prune returns a plan with the same rows that has at least those of plan's columns that are needed.
// It adds to that set what plan reads. Since each column is defined once, those of other operators do no harm there.
func (p pruner) prune(plan ir.Plan, needed ir.ColumnSet) ir.Plan {
	switch n := plan.(type) {
	case *ir.Union:
		return p.union(n, needed)
	case *ir.With:
		return p.with(n, needed)
	case *ir.CTERef:
		return p.reader(n, needed)
	case *ir.Recursive:
		return tree.MapChildren(plan, func(input ir.Plan) ir.Plan { return p.exactly(input, input.Output()) })
	case *ir.Join:
		if onlyAddsColumns(n, needed) {
			return p.prune(n.Left, needed)
		}
	case *ir.Window:
		if !slices.ContainsFunc(n.Calls, func(call ir.Named) bool { return needed[call.Column] }) {
			return p.prune(n.Input, needed)
		}
	case *ir.Aggregate:
		if len(n.Keys) == 0 && !givesAny(n, needed) {
			return ir.OneRow()
		}
	}
	plan = narrow(plan, needed)
	needed.AddUses(plan.Exprs()...)
	return tree.MapChildren(plan, func(input ir.Plan) ir.Plan { return p.prune(input, needed) })
}

func givesAny(plan ir.Plan, columns ir.ColumnSet) bool {
	return slices.ContainsFunc(plan.Output(), func(c *ir.Column) bool { return columns[c] })
}

// onlyAddsColumns reports whether the join gives each left row once, and adds nothing that is needed.
func onlyAddsColumns(join *ir.Join, needed ir.ColumnSet) bool {
	if needed[join.Marker] || givesAny(join.Right, needed) {
		return false
	}
	switch join.Kind {
	case ir.Mark, ir.Single:
		return true
	case ir.LeftOuter:
		return derive.AtMostOneMatch(join)
	case ir.Inner:
		return ir.IsTrue(join.Cond) && derive.ExactlyOneRow(join.Right)
	default:
	}
	return false
}

// narrow drops what the operator itself defines needlessly.
func narrow(plan ir.Plan, needed ir.ColumnSet) ir.Plan {
	isNeeded := func(item ir.Named) bool { return needed[item.Column] }
	switch n := plan.(type) {
	case *ir.Scan:
		needed.AddUses(n.Filters...)
		members := build.Select(n.Members, isNeeded)
		needed.AddUses(ir.ExprsOf(members)...)
		if at := positions(n.Columns, needed); len(at) < len(n.Columns) || len(members) < len(n.Members) {
			return &ir.Scan{Table: n.Table, Columns: pick(n.Columns, at), Fields: pick(n.Fields, at), Filters: n.Filters, Members: members}
		}
	case *ir.Values:
		if at := positions(n.Columns, needed); len(at) < len(n.Columns) {
			return &ir.Values{Columns: pick(n.Columns, at), Rows: pickInRows(n.Rows, at)}
		}
	case *ir.Expand:
		if at := positions(n.Columns, needed); len(at) < len(n.Columns) {
			return &ir.Expand{Input: n.Input, Columns: pick(n.Columns, at), Projections: pickInRows(n.Projections, at)}
		}
	case *ir.Project:
		if !derive.All(n.Items, isNeeded) {
			return &ir.Project{Input: n.Input, Items: build.Select(n.Items, isNeeded)}
		}
	case *ir.Aggregate:
		if !derive.All(n.Calls, isNeeded) {
			return &ir.Aggregate{Input: n.Input, Keys: n.Keys, Calls: build.Select(n.Calls, isNeeded)}
		}
	case *ir.Window:
		if !derive.All(n.Calls, isNeeded) {
			return &ir.Window{Input: n.Input, PartitionBy: n.PartitionBy, OrderBy: n.OrderBy, Calls: build.Select(n.Calls, isNeeded)}
		}
	}
	return plan
}

func positions(columns []*ir.Column, needed ir.ColumnSet) (at []int) {
	for i, c := range columns {
		if needed[c] {
			at = append(at, i)
		}
	}
	return at
}

func pick[T any](items []T, at []int) []T { return build.Map(at, func(i int) T { return items[i] }) }

func pickInRows(rows [][]ir.Expr, at []int) [][]ir.Expr {
	return build.Map(rows, func(row []ir.Expr) []ir.Expr { return pick(row, at) })
}

func (p pruner) union(union *ir.Union, needed ir.ColumnSet) ir.Plan {
	at := positions(union.Columns, needed)
	inputs, changed := tree.Map(union.Inputs, func(input ir.Plan) ir.Plan { return p.exactly(input, pick(input.Output(), at)) })
	if !changed {
		return union
	}
	return &ir.Union{Inputs: inputs, Columns: pick(union.Columns, at)}
}

// with prunes the body first, which finds what the readers need.
func (p pruner) with(with *ir.With, needed ir.ColumnSet) ir.Plan {
	p.read[with.CTE] = []int{}
	body := p.prune(with.Body, needed)
	definition := p.exactly(with.Definition, pick(with.Definition.Output(), p.read[with.CTE]))
	if body == with.Body && definition == with.Definition {
		return with
	}
	return with.WithChildren([]ir.Plan{definition, body})
}

func (p pruner) reader(ref *ir.CTERef, needed ir.ColumnSet) ir.Plan {
	at := positions(ref.Columns, needed)
	next := &ir.CTERef{CTE: ref.CTE, Columns: pick(ref.Columns, at), Positions: pick(ref.Positions, at)}
	if read, shared := p.read[ref.CTE]; shared {
		for i, position := range next.Positions {
			if !slices.Contains(read, position) {
				read = append(read, position)
			}
			next.Positions[i] = slices.Index(read, position)
		}
		p.read[ref.CTE] = read
	}
	if slices.Equal(next.Positions, ref.Positions) {
		return ref
	}
	return next
}
