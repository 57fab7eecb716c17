package lower

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/internal/registry"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/physical"
	"github.com/sqlc-go/sqlc-go/runtime/program"
)

// summarize tells the scan right below an aggregation how little that needs of its columns.
func (s *stream) summarize(n *physical.HashAggregate, table program.StateID) {
	scan, ok := n.Input.(*ir.Scan)
	if !ok || len(scan.Members) > 0 || n.Phase == physical.Final || !ir.DeterministicPlan(n) {
		return
	}
	from := s.Source.(program.Scan)
	use := &program.Aggregation{
		Table: table, Uses: make([]program.ColumnUse, len(scan.Columns)),
		AllPushed: len(from.Filters) == len(scan.Filters) && len(from.Keys) == 0, Abridgeable: len(n.Keys) == 0 && !s.CountRows,
	}
	raise := func(to program.ColumnUse, exprs ...ir.Expr) {
		for c := range ir.Uses(exprs...) {
			at := slices.Index(scan.Columns, c)
			use.Uses[at] = max(use.Uses[at], to)
		}
	}
	for _, c := range scan.Columns {
		if c.T.IsNested() || slices.ContainsFunc(from.Keys, func(key program.KeyFilter) bool { return scan.Columns[key.Slot] == c }) {
			raise(program.UsesValues, c)
		}
	}
	for _, filter := range scan.Filters {
		if _, _, ok := pushable(scan, filter); !ok {
			raise(program.UsesValues, filter)
		}
	}
	raise(program.UsesValues, ir.ExprsOf(n.Keys)...)
	for _, c := range ir.Uses(ir.ExprsOf(n.Keys)...).Sorted() {
		use.GroupBy = append(use.GroupBy, slices.Index(scan.Columns, c))
	}
	for i, item := range n.Calls {
		call := item.Expr.(*ir.AggregateCall)
		switch column, plain := plainArgument(scan, call); {
		case plain && (call.Func.Name == "count" || call.Func.Name == "$count_rows"):
			use.Counts = append(use.Counts, program.CountOf{Call: i, Column: column})
		case plain && (call.Func.Name == "min" || call.Func.Name == "max"):
			raise(program.UsesExtremes, call)
		case countsNulls(call):
			use.Abridgeable = false
		default:
			raise(program.UsesValues, call)
			use.Abridgeable = false
		}
	}
	if !use.Abridgeable {
		use.Counts = nil
	}
	if use.Abridgeable || slices.ContainsFunc(use.Uses, func(u program.ColumnUse) bool { return u != program.UsesValues }) {
		from.Aggregation = use
		s.Source = from
	}
}

// plainArgument returns the scan's column that is a built-in call's argument, if it has one, and whether it reads nothing else.
func plainArgument(scan *ir.Scan, call *ir.AggregateCall) (column []int, plain bool) {
	for _, arg := range call.Args {
		c, ok := arg.(*ir.Column)
		if !ok {
			return nil, false
		}
		column = append(column, slices.Index(scan.Columns, c))
	}
	return column, call.Filter == nil && len(column) <= 1 && isBuiltIn(call)
}

// countsNulls reports whether a call's result depends only on how many values of one column are NULL, as that of
// count_if(x IS NULL) does.
func countsNulls(call *ir.AggregateCall) bool {
	if !isBuiltIn(call) || !slices.Contains([]string{"count", "$count_rows", "count_if", "sum", ir.WrappingSum}, call.Func.Name) {
		return false
	}
	return len(ir.Uses(call)) == 1 && !readsValue(call)
}

func readsValue(e ir.Expr) bool {
	switch e := e.(type) {
	case *ir.Column:
		return true
	case *ir.IsNull:
		if _, tested := e.Input.(*ir.Column); tested {
			return false
		}
	}
	return slices.ContainsFunc(e.Children(), readsValue)
}

func isBuiltIn(call *ir.AggregateCall) bool {
	return slices.Contains(registry.Builtins.Overloads(call.Func.Name), call.Func)
}
