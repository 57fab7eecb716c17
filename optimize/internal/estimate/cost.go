package estimate

import (
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/optimize/internal/derive"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Costs for each row, in probes of a small table.
const (
	scanCost = 0.3 // to decode a column
	readCost = 0.1 // the part of that which no filter saves
	// FilterCost is what a run-time filter spends on each row of a scan.
	FilterCost = 0.25
	indexCost  = 3
	copyCost   = 0.5 // to keep a column of the build side
)

// Side is an input of a join.
type Side struct {
	Rows, Width float64
	// Work is the cost of the input that a run-time filter on the join's keys saves in proportion.
	Work float64
}

// Width returns the size of a row, in numbers.
func Width(columns []*ir.Column) (width float64) {
	const stringWidth = 3
	for _, c := range columns {
		width++
		if c.T.Layout() == types.StringLayout {
			width += stringWidth - 1
		}
	}
	return width
}

// ReadCost returns what a scan costs even if few of its rows are wanted.
func ReadCost(scan *ir.Scan) float64 { return readCost * Table(scan).Rows * Width(scan.Columns) }

// Cost returns what a join adds to the cost of its inputs, which is negative if its run-time filter saves more
// than it spends. The filter drops the probe rows whose key the build side lacks, unless the join must keep them.
func (m Match) Cost(kind ir.JoinKind, left, right Side, buildLeft bool) float64 {
	probe := left
	build := right
	passing := m.LeftPassing
	keepsProbe := !derive.DropsUnmatchedLeft(kind)
	if buildLeft {
		probe = right
		build = left
		passing = m.RightPassing
		keepsProbe = kind.PadsLeft()
	}
	if keepsProbe {
		passing = 1
	}
	cost := build.Rows*(indexCost+copyCost*build.Width) + probe.Rows*(FilterCost+passing) - probe.Work*(1-passing)
	if !m.Hashed || m.Residual < 1 || buildLeft && kind != ir.Inner {
		cost += left.Rows * right.Rows * m.Pairs * FilterCost // each candidate pair is visited
	}
	return cost
}

// BuildLeft reports whether the join is cheaper with its left side in the table.
func (m Match) BuildLeft(kind ir.JoinKind, left, right Side) bool {
	return kind != ir.Single && m.Cost(kind, left, right, true) < m.Cost(kind, left, right, false)
}

// groupCost is the cost of finding a row's group, which grows with the keys. The strings of few groups come as codes.
func groupCost(agg *ir.Aggregate, groups float64) float64 {
	const fewGroups = 4096
	if groups <= fewGroups {
		return 1 + float64(len(agg.Keys))
	}
	return 1 + Width(ir.ColumnsOf(agg.Keys))
}

// Cost returns what a join or an aggregate adds to the cost of its inputs.
func (e *Estimator) Cost(plan ir.Plan) float64 {
	rows := e.Of(plan).Rows
	switch n := plan.(type) {
	case *ir.Aggregate:
		return e.Of(n.Input).Rows*groupCost(n, rows) + rows*(indexCost+copyCost*Width(n.Output()))
	case *ir.Join:
		match, left, right := e.Sides(n)
		return rows + match.Cost(n.Kind, left, right, match.BuildLeft(n.Kind, left, right))
	}
	return rows
}

// Work returns the most that a run-time filter on one of plan's columns could save.
func (e *Estimator) Work(plan ir.Plan) (work float64) {
	for _, c := range e.Of(plan).Columns {
		work = max(work, c.Work)
	}
	return work
}
