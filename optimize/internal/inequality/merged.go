package inequality

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
)

// merged is the rows of both sides of a join, each with NULLs for the columns of the other.
type merged struct {
	build.Aggregates
	join *ir.Join
	plan ir.Plan
	// condition reads the columns of plan, in which columns has the place of each of the sides' own.
	condition
	columns   map[*ir.Column]ir.Expr
	partition []ir.Expr
	isLeft    *ir.Column
	isRight   ir.Expr
}

func merge(aggregates build.Aggregates, join *ir.Join, c condition) *merged {
	left := join.Left.Output()
	right := join.Right.Output()
	nulls := func(columns []*ir.Column) []ir.Expr { return ir.ExprsOf(build.Nulls(columns)) }
	leftRow := slices.Concat(ir.Refs(left), nulls(right), []ir.Expr{ir.Bool(true)})
	rightRow := slices.Concat(nulls(left), ir.Refs(right), []ir.Expr{ir.Bool(false)})
	var matchable []ir.Expr
	for _, key := range c.keys {
		leftRow = append(leftRow, key.Left)
		rightRow = append(rightRow, key.Right)
		if !key.NullSafe {
			matchable = append(matchable, ir.IsNotNull(key.Right))
		}
	}
	both := slices.Concat(left, right)
	columns := append(build.Fresh(both), ir.Define("is_left", ir.Bool(true)).Column)
	for _, key := range c.keys {
		columns = append(columns, ir.NewColumn("key", key.Left.Type()))
	}
	m := &merged{
		Aggregates: aggregates, join: join, condition: c, columns: build.Bindings(both, ir.Refs(columns)),
		partition: ir.Refs(columns[len(both)+1:]), isLeft: columns[len(both)], isRight: &ir.Not{Input: columns[len(both)]},
	}
	m.plan = &ir.Union{Columns: columns, Inputs: []ir.Plan{
		build.Project(join.Left, build.Fresh(columns), leftRow),
		build.Project(build.Filter(join.Right, matchable...), build.Fresh(columns), rightRow),
	}}
	m.value, m.bound = ir.Substitute(c.value, m.columns), ir.Substitute(c.bound, m.columns)
	return m
}

// over adds a column for each call, over a whole partition or, if there is an order, over its rows up to the current one.
func (m *merged) over(order []ir.SortKey, calls ...*ir.AggregateCall) []*ir.Column {
	frame := ir.Frame{}
	if order != nil {
		frame.End.Kind = ir.CurrentRow
	}
	items := build.Map(calls, func(call *ir.AggregateCall) ir.Named {
		return ir.Define("running", &ir.WindowCall{Span: call.Span, Func: ir.OverFrame, Args: []ir.Expr{call}, Frame: frame, T: call.T})
	})
	m.plan = &ir.Window{Input: m.plan, PartitionBy: m.partition, OrderBy: order, Calls: items}
	return ir.ColumnsOf(items)
}

// place adds a column of each left row's bound and each right row's value.
// Where those can fail, they are computed only for the keys that both sides have, as in the join.
func (m *merged) place() *ir.Column {
	value := build.If(m.isLeft, m.bound, m.value)
	if ir.MayFail(value) {
		counts := m.over(nil, m.CountRows(m.isLeft), m.CountRows(m.isRight))
		value = build.If(ir.AllOf(isPositive(counts[0]), isPositive(counts[1])), value, ir.Null(value.Type()))
	}
	item := ir.Define("place", value)
	m.plan = build.Extend(m.plan, item)
	return item.Column
}

func isPositive(count ir.Expr) ir.Expr { return build.Compare(count, ir.Greater, ir.BigInt(0)) }

// order puts before each left row exactly its matches. Under a strict inequality, a left row comes before its equals.
// NULLs come last, where no left row with a bound sees them.
func (m *merged) order(place *ir.Column) []ir.SortKey {
	return []ir.SortKey{{Expr: place, Descending: m.descending()}, {Expr: m.isLeft, Descending: m.strict()}}
}

// hasMatch tests a left row, given the count of the right rows before it.
func hasMatch(count, place *ir.Column) ir.Expr {
	return ir.AllOf(isPositive(count), ir.IsNotNull(place))
}
