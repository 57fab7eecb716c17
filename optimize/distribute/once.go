package distribute

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/optimize/internal/derive"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// scanOnce turns all scans of a table that does not repeat into readers of one. Otherwise two tasks, or two rounds of
// a recursion, could each see another version of it.
func scanOnce(plan ir.Plan, repeats func(*ir.Table) bool) ir.Plan {
	scans := tree.Collect[*ir.Scan](plan)
	for _, recursion := range tree.Collect[*ir.Recursive](plan) {
		scans = append(scans, tree.Collect[*ir.Scan](recursion.Step)...)
	}
	scans = build.Select(scans, func(scan *ir.Scan) bool { return !repeats(scan.Table) })
	for len(scans) > 0 {
		var same []*ir.Scan
		first := scans[0]
		same, scans = build.Partition(scans, func(scan *ir.Scan) bool { return scan == first || source.Same(scan.Table.Source, first.Table.Source) })
		if len(same) > 1 {
			plan = shareScans(plan, same)
		}
	}
	return plan
}

// shareScans reads every column that one of the scans does, and applies the filters that they all have.
func shareScans(plan ir.Plan, scans []*ir.Scan) ir.Plan {
	cte := &ir.CTE{Name: scans[0].Table.Name}
	shared := &ir.Scan{Table: scans[0].Table}
	readers := map[ir.Plan]ir.Plan{}
	for i, scan := range scans {
		ref := &ir.CTERef{CTE: cte, Columns: scan.Columns}
		var columns []*ir.Column
		for at, field := range scan.Fields {
			position := include(shared, field, scan.Columns[at])
			ref.Positions = append(ref.Positions, position)
			columns = append(columns, shared.Columns[position])
		}
		readers[scan] = build.Filter(build.Extend(ref, scan.Members...), scan.Filters...)

		filters := build.Substitute(scan.Filters, build.Definitions(scan.Members))
		filters = build.Substitute(filters, build.Bindings(scan.Columns, ir.Refs(columns)))
		if i == 0 {
			shared.Filters = filters
		}
		shared.Filters = build.Select(shared.Filters, func(filter ir.Expr) bool {
			return derive.Deterministic(filter) && slices.ContainsFunc(filters, func(other ir.Expr) bool { return ir.Equivalent(filter, other) })
		})
	}
	body := tree.TransformUp(plan, func(node ir.Plan) ir.Plan {
		if reader, isShared := readers[node]; isShared {
			return reader
		}
		return node
	})
	return &ir.With{CTE: cte, Definition: shared, Body: body}
}

// include returns the position of a field among those of a scan, to which it adds the field if need be.
func include(scan *ir.Scan, field types.Field, like *ir.Column) int {
	at := slices.IndexFunc(scan.Fields, func(f types.Field) bool { return f.Name == field.Name && f.Type.Equal(field.Type) })
	if at >= 0 {
		return at
	}
	scan.Fields = append(scan.Fields, field)
	scan.Columns = append(scan.Columns, ir.NewColumn(like.Name, like.T))
	return len(scan.Fields) - 1
}
