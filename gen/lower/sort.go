package lower

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

func (s *stream) sortKeys(row *storedRow, keys []ir.SortKey) (stored []program.SortKey) {
	for _, key := range keys {
		stored = append(stored, program.SortKey{
			Column: s.storeExpr(row, "key", key.Expr), Descending: key.Descending, NullsFirst: key.NullsFirst,
		})
	}
	return stored
}

// chosenKeys is sortKeys for a sorter that leaves out, in each run, the keys of a sqlc.order that were not chosen.
func (s *stream) chosenKeys(row *storedRow, keys []ir.SortKey) (stored []program.SortKey) {
	for _, key := range keys {
		param, choice, chosen := choiceOf(key.Expr)
		if _, isColumn := chosen.(*ir.Column); isColumn { // any other stays in its CASE, and is computed only if chosen
			key.Expr = chosen
		}
		lowered := s.sortKeys(row, []ir.SortKey{key})[0]
		if param != nil {
			lowered.Param = s.arg(param)
			lowered.Choice = choice
		}
		stored = append(stored, lowered)
	}
	return stored
}

// choiceOf takes apart CASE WHEN param = 'choice' THEN chosen END, for a parameter that has choices.
func choiceOf(key ir.Expr) (param *ir.Param, choice string, chosen ir.Expr) {
	branches, ok := key.(*ir.Case)
	if !ok || len(branches.Whens) != 1 || !ir.IsNullLiteral(branches.Else) {
		return nil, "", nil
	}
	test, ok := branches.Whens[0].Cond.(*ir.Compare)
	if !ok || test.Op != ir.Equal {
		return nil, "", nil
	}
	param, isParam := test.Left.(*ir.Param)
	literal, isLiteral := test.Right.(*ir.Literal)
	if !isParam || !isLiteral || literal.Null || !slices.Contains(param.Choices, string(literal.V)) {
		return nil, "", nil
	}
	return param, string(literal.V), branches.Whens[0].Then
}

func (l *lowerer) sort(input ir.Plan, keys []ir.SortKey) *stream {
	s := l.produce(input)
	row := s.storeColumns(input.Output())
	sorter := program.Sorter{Keys: s.chosenKeys(row, keys)}
	return s.sorted(l.declare(nil), sorter, row, keys)
}

// sorted ends the pipeline in a sorter, and starts another over its rows.
func (s *stream) sorted(id program.StateID, sorter program.Sorter, row *storedRow, keys []ir.SortKey) *stream {
	sorter.Columns = row.types()
	s.Program.States[id] = sorter
	s.appendTo(id, row, "sort by "+ir.List(&s.printer, keys))
	s.close(s)

	out := s.read("sorted rows", id)
	out.note("read the sorted rows")
	out.Serial = true
	out.restore(row, false)
	return out
}

func (l *lowerer) window(n *ir.Window) *stream {
	s := l.produce(n.Input)
	row := s.storeColumns(n.Input.Output())
	sorter := program.Sorter{Partitions: len(n.PartitionBy), Leaders: n.Top, DenseLeaders: n.DenseTop}
	from := program.Window{}
	for _, e := range n.PartitionBy {
		sorter.Keys = append(sorter.Keys, program.SortKey{Column: s.storeKey(row, e), NullsFirst: true})
	}
	sorter.Keys = append(sorter.Keys, s.sortKeys(row, n.OrderBy)...)
	var aggregates []*ir.AggregateCall
	for _, item := range n.Calls {
		call := item.Expr.(*ir.WindowCall)
		lowered := s.windowCall(row, call, n.OrderBy)
		if call.Func == ir.OverFrame {
			lowered.Aggregate = len(aggregates)
			aggregates = append(aggregates, call.Args[0].(*ir.AggregateCall))
		}
		from.Calls = append(from.Calls, lowered)
	}
	sorter.Columns = row.types()
	from.Sorter = l.declare(sorter)
	s.appendTo(from.Sorter, row, "sort for a window")
	l.close(s)
	if len(aggregates) > 0 {
		from.Leaves, from.Aggregates = l.leaves(row, aggregates)
	}

	out := l.open("window", from)
	out.states = append(out.states, from.Sorter)
	out.note("compute " + ir.List(&l.printer, ir.ExprsOf(n.Calls)))
	out.restore(row, false)
	return out.readResults(n.Calls, func(i int) *types.Type {
		if call := from.Calls[i]; call.Func == program.OverFrame {
			return from.Aggregates[call.Aggregate].Result
		}
		return n.Calls[i].Column.T
	})
}

// leaves returns the pipeline that gives each row of a window a state of its own for each aggregate.
func (l *lowerer) leaves(row *storedRow, calls []*ir.AggregateCall) (_ program.PipelineID, lowered []program.Aggregate) {
	s := l.open("window rows", nil)
	s.restore(row, false)
	group := s.input("row", types.Int, false)
	for i, call := range calls {
		lowered = append(lowered, s.accumulate(call, i, group))
	}
	s.flush()
	return s.id, lowered
}

func (s *stream) windowCall(row *storedRow, call *ir.WindowCall, order []ir.SortKey) program.WindowCall {
	lowered := program.WindowCall{Func: call.Func, IgnoreNulls: call.IgnoreNulls}
	bound := func(b ir.Bound) program.Bound {
		switch {
		case b.Kind == ir.Unbounded:
			return program.Bound{}
		case b.Kind == ir.CurrentRow && call.Frame.Range:
			return program.Bound{Kind: program.Peers}
		case b.Kind == ir.CurrentRow:
			return program.Bound{Kind: program.Rows}
		case !call.Frame.Range:
			offset, given := s.windowCount(b.Offset)
			return program.Bound{Kind: program.Rows, Offset: offset, GivenOffset: given}
		}
		key := &ir.Cast{Span: call.Span, Input: order[0].Expr, T: b.Offset.Type()}
		return program.Bound{Kind: program.Reach, Key: s.storeExpr(row, "key", key), Edge: s.storeExpr(row, "edge", b.Offset)}
	}
	switch call.Func {
	case ir.Ntile:
		lowered.N, lowered.GivenN = s.windowCount(call.Args[0])
	case ir.Lead:
		if literal, ok := call.Args[2].(*ir.Literal); !ok || !literal.Null {
			lowered.Default = s.storeExpr(row, "default", call.Args[2])
			lowered.HasDefault = true
		}
		lowered.Value = s.storeExpr(row, "value", call.Args[0])
		lowered.N, lowered.GivenN = s.windowCount(call.Args[1])
	case ir.NthValue:
		lowered.Value = s.storeExpr(row, "value", call.Args[0])
		lowered.N, lowered.GivenN = s.windowCount(call.Args[1])
		fallthrough
	case ir.OverFrame:
		lowered.Start, lowered.End = bound(call.Frame.Start), bound(call.Frame.End)
	default:
	}
	return lowered
}

// windowCount returns a count or an offset, or else the argument that holds it when the query runs.
func (l *lowerer) windowCount(e ir.Expr) (written int, given []program.Arg) {
	if ir.AwaitsParams(e) {
		return 0, l.optionalArg(e)
	}
	return value.Clamp(l.constant(e).V.Int64()), nil
}
