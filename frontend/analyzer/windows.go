package analyzer

import (
	"fmt"
	"slices"

	"github.com/sqlc-go/sqlc-go/frontend/builtin"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// wholePartitionOnly are the aggregates that Spark allows over a window only if it has no order and no frame.
var wholePartitionOnly = map[string]bool{"percentile_cont": true, "percentile_disc": true, "median": true}

// resolveOver hands the window's calls to the block, and leaves a column in place of each.
func resolveOver(s *scope, node *syntax.Over) ir.Expr {
	bound := s.windowFunction(node)
	if s.block == nil || s.clause != "SELECT" {
		fail(node.Span, misplaced, "a window function cannot stand in %s", s.clause)
	}
	spec := &ir.Window{PartitionBy: s.exprs(node.PartitionBy), OrderBy: s.orderKeys(node.OrderBy, s.expr)}
	for _, key := range spec.PartitionBy {
		if key.Type().Contains(isMap) {
			fail(node.Span, "EXPRESSION_TYPE_IS_NOT_ORDERABLE", "a window cannot be partitioned by %s", key.Type().SQL())
		}
		refuseVariant(node.Span, key.Type(), "EXPRESSION_TYPE_IS_NOT_ORDERABLE", "partition a window")
	}
	if s.block.usesAlias(append(spec.Exprs(), bound)...) {
		fail(node.Span, "UNSUPPORTED_FEATURE.LATERAL_COLUMN_ALIAS_IN_WINDOW", "a window cannot read an alias of its select list")
	}
	frame := s.frame(node, spec.OrderBy)
	return tree.TransformUp(bound, func(e ir.Expr) ir.Expr {
		switch e := e.(type) {
		case *ir.AggregateCall:
			call := &ir.WindowCall{Span: node.Span, Func: ir.OverFrame, Args: []ir.Expr{e}, Frame: frame, T: e.T}
			return s.standIn(s.block.addWindow(spec, call), call)
		case *ir.WindowCall:
			checkOrdered(e.Func, node)
			call := *e
			if call.Func == ir.NthValue {
				call.Frame = frame
			}
			return s.standIn(s.block.addWindow(spec, &call), &call)
		}
		return e
	})
}

func (s *scope) windowFunction(node *syntax.Over) ir.Expr {
	call, ok := node.Input.(*syntax.Call)
	if !ok || s.sqlFunction(call) != nil {
		fail(node.Span, "UNSUPPORTED_EXPR_FOR_WINDOW", "only an aggregate or a window function takes OVER")
	}
	bound, frame := s.bind(s.arguments(call)), node.Frame
	whole := frame == nil || !frame.Range && frame.Start.Kind == ir.Unbounded && frame.End.Kind == ir.Unbounded
	switch {
	case !s.Binder.IsAggregate(call.Name) && !s.Binder.IsWindow(call.Name):
		fail(call.Span, "UNSUPPORTED_EXPR_FOR_WINDOW", "%s is neither an aggregate nor a window function", call.Name)
	case call.Distinct:
		fail(call.Span, "DISTINCT_WINDOW_FUNCTION_UNSUPPORTED", "an aggregate over a window cannot take DISTINCT")
	case call.Filter != nil:
		fail(call.Span, unsupported, "an aggregate over a window cannot take FILTER")
	case (wholePartitionOnly[call.Name] || len(call.WithinGroup) > 0 && call.Name != "mode") && (len(node.OrderBy) > 0 || !whole):
		fail(node.Span, "INVALID_WINDOW_SPEC_FOR_AGGREGATION_FUNC",
			"the window of %s can have neither an order nor a frame", call.Name)
	}
	return bound
}

// checkOrdered checks the window of a function that goes by the position of rows.
func checkOrdered(function ir.WindowFunc, node *syntax.Over) {
	if len(node.OrderBy) == 0 {
		fail(node.Span, "WINDOW_FUNCTION_FRAME_NOT_ORDERED", "this function needs a window with ORDER BY")
	}
	frame := node.Frame
	if frame == nil || function == ir.NthValue {
		return
	}
	running := frame.Start.Kind == ir.Unbounded && frame.End.Kind == ir.CurrentRow && frame.Range == (function == ir.CumeDist)
	if !running || function == ir.Lead {
		fail(node.Span, "WINDOW_FUNCTION_AND_FRAME_MISMATCH", "this function cannot take that frame")
	}
}

// addWindow returns the column of a call. Calls over one window share an operator, unless one reads another.
func (b *block) addWindow(spec *ir.Window, call *ir.WindowCall) *ir.Column {
	named := ir.Define(string(call.Func), call)
	if call.Func == ir.OverFrame {
		named.Column.Name = callName(call.Args[0].(*ir.AggregateCall))
	}
	i := slices.IndexFunc(b.windows, func(w *ir.Window) bool { return sameWindow(w, spec) })
	if i < 0 || b.usesWindow(named.Expr) {
		i, b.windows = len(b.windows), append(b.windows, &ir.Window{PartitionBy: spec.PartitionBy, OrderBy: spec.OrderBy})
	}
	key := fmt.Sprint(i, " ", ir.Key(call))
	if same := b.byWindowCall[key]; same != nil && ir.Deterministic(call) {
		return same
	}
	b.byWindowCall[key] = named.Column
	b.windows[i].Calls = append(b.windows[i].Calls, named)
	b.windowed.Add(named.Column)
	return named.Column
}

func equivalent(a, b ir.Expr) bool { return ir.Equivalent(a, b) && ir.Deterministic(a) }

func sameWindow(a, b *ir.Window) bool {
	sameKey := func(x, y ir.SortKey) bool {
		return x.Descending == y.Descending && x.NullsFirst == y.NullsFirst && equivalent(x.Expr, y.Expr)
	}
	return slices.EqualFunc(a.PartitionBy, b.PartitionBy, equivalent) && slices.EqualFunc(a.OrderBy, b.OrderBy, sameKey)
}

func (b *block) usesWindow(e ir.Expr) bool {
	return len(b.windows) > 0 && ir.Uses(e).Intersects(b.windowed)
}

// frame resolves a window's frame. With none written, it runs to the current row's last peer.
func (s *scope) frame(node *syntax.Over, order []ir.SortKey) ir.Frame {
	written := node.Frame
	switch {
	case written == nil && len(order) == 0:
		return ir.Frame{}
	case written == nil:
		return ir.Frame{Range: true, End: ir.Bound{Kind: ir.CurrentRow}}
	case written.Start.Kind == ir.Unbounded && written.Start.Following, written.End.Kind == ir.Unbounded && !written.End.Following:
		fail(node.Span, "DATATYPE_MISMATCH.SPECIFIED_WINDOW_FRAME_INVALID_BOUND", "the frame ends before it starts")
	case written.Range && len(order) == 0 && (written.Start.Kind != ir.Unbounded || written.End.Kind != ir.Unbounded):
		fail(node.Span, "DATATYPE_MISMATCH.RANGE_FRAME_WITHOUT_ORDER", "a RANGE frame needs ORDER BY")
	}
	start, end := s.offset(written.Start, written.Range, order), s.offset(written.End, written.Range, order)
	if start != nil && end != nil {
		end = s.checkedEnd(start, end, node.Span)
	}
	frame := ir.Frame{Range: written.Range && len(order) > 0}
	frame.Start, frame.End = s.bound(written.Start, start, frame.Range, order), s.bound(written.End, end, frame.Range, order)
	return frame
}

// offset returns how far a bound is from the current row, negative if it precedes, or nil if it has no offset.
func (s *scope) offset(bound syntax.Bound, isRange bool, order []ir.SortKey) ir.Expr {
	if bound.Kind != ir.Offset {
		return nil
	}
	offset, at := s.expr(bound.Offset), bound.Offset.Where()
	wanted := offsetType(isRange, order)
	offset = s.probeAs(offset, wanted)
	if wanted.Kind == types.IntKind && offset.Type().IsIntegral() && tree.Has[*syntax.Param](bound.Offset) {
		offset = s.coercion().To(offset, wanted) // Go programs count in integers of any width
	}
	awaited := ir.AwaitsParams(offset)
	if !awaited && !ir.IsConstant(offset) {
		fail(at, "DATATYPE_MISMATCH.SPECIFIED_WINDOW_FRAME_WITHOUT_FOLDABLE", "the offset of a frame must be a constant")
	}
	if isRange {
		offset = s.rangeOffset(offset, order, at)
	} else if offset.Type().Kind != types.IntKind {
		fail(at, "DATATYPE_MISMATCH.SPECIFIED_WINDOW_FRAME_UNACCEPTED_TYPE",
			"a ROWS offset must be an INT, not %s", offset.Type().SQL())
	}
	if awaited {
		offset = s.Binder.Require(at, offset, ir.Bool(true), builtin.OutOfRange, "the offset of a frame must have a value")
	}
	if !bound.Following {
		offset = s.call(at, "negative", offset)
	}
	if awaited {
		return offset
	}
	literal := s.evaluate(offset, at)
	if literal.Null {
		fail(at, "DATATYPE_MISMATCH.UNEXPECTED_NULL", "the offset of a frame cannot be NULL")
	}
	return literal
}

// offsetType returns the type of a parameter that is an offset.
func offsetType(isRange bool, order []ir.SortKey) *types.Type {
	switch {
	case !isRange || order[0].Expr.Type().Kind == types.DateKind:
		return types.Int
	case order[0].Expr.Type().IsTimestamp():
		return types.DayTime
	default:
		return order[0].Expr.Type()
	}
}

// rangeOffset converts an offset to the type in which the sort key's distances are measured.
func (e env) rangeOffset(offset ir.Expr, order []ir.SortKey, at ir.Span) ir.Expr {
	if len(order) > 1 {
		fail(at, "DATATYPE_MISMATCH.RANGE_FRAME_MULTI_ORDER", "a RANGE frame with an offset needs exactly one sort key")
	}
	key := order[0].Expr.Type()
	if !key.IsDatetime() && e.coercion().CanCast(offset.Type(), key) {
		offset = e.coercion().To(offset, key)
	}
	t, fits := offset.Type(), offset.Type().Equal(key)
	interval := t.IsInterval() || t.Kind == types.CalendarKind
	if !t.IsNumeric() && !interval {
		fail(at, "DATATYPE_MISMATCH.SPECIFIED_WINDOW_FRAME_UNACCEPTED_TYPE", "a RANGE offset cannot be %s", t.SQL())
	}
	if key.Kind == types.DateKind {
		fits = t.Kind == types.IntKind || t.Kind == types.YearMonthKind || t.Equal(types.Interval(types.Day, types.Day))
	}
	if !fits && (!key.IsTimestamp() || !interval) {
		fail(at, "DATATYPE_MISMATCH.RANGE_FRAME_INVALID_TYPE",
			"a sort key of type %s cannot take an offset of type %s", key.SQL(), t.SQL())
	}
	return offset
}

// checkedEnd returns the offset of a frame's end, which may not come before that of its start.
func (s *scope) checkedEnd(start, end ir.Expr, at ir.Span) ir.Expr {
	const reversed = "DATATYPE_MISMATCH.SPECIFIED_WINDOW_FRAME_WRONG_COMPARISON"
	if start.Type().Kind != end.Type().Kind {
		fail(at, "DATATYPE_MISMATCH.SPECIFIED_WINDOW_FRAME_DIFF_TYPES", "the two offsets of a frame must have one type")
	}
	if !start.Type().IsOrderable() {
		return end
	}
	inOrder := s.compare(at, ir.LessOrEqual, start, end)
	if ir.AwaitsParams(inOrder) {
		return s.Binder.Require(at, end, inOrder, reversed, "the offset of a frame's end may not be less than that of its start")
	}
	if !ir.IsTrue(s.evaluate(inOrder, at)) {
		fail(at, reversed, "the frame ends before it starts")
	}
	return end
}

func (s *scope) bound(written syntax.Bound, offset ir.Expr, isRange bool, order []ir.SortKey) ir.Bound {
	if offset == nil || !isRange {
		return ir.Bound{Kind: written.Kind, Offset: offset}
	}
	if key, at := order[0].Expr, written.Offset.Where(); key.Type().Kind == types.DecimalKind && key.Type().Precision == types.MaxPrecision {
		if order[0].Descending {
			offset = s.call(at, "negative", offset)
		}
		edge := &ir.Call{Span: at, Func: s.Binder.Functions.Overloads("$frame_edge")[0], Args: []ir.Expr{key, offset}, T: key.Type()}
		return ir.Bound{Kind: ir.Offset, Offset: edge}
	}
	operator := "+"
	if order[0].Descending {
		operator = "-"
	}
	return ir.Bound{Kind: ir.Offset, Offset: s.inANSI().call(written.Offset.Where(), operator, order[0].Expr, offset)}
}
