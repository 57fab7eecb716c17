package analyzer

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/frontend/builtin"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// timeWindow is a block's call of window or session_window, which adds a column of that name to its input.
type timeWindow struct {
	key     string // the call's arguments, to recognise it by
	column  *ir.Column
	session bool
}

func isTimeWindow(call *syntax.Call) bool {
	return call.Name == "window" || call.Name == "session_window"
}

// noteTimeWindows puts each row of the input in the time windows that it falls in, if the expressions call for any.
func (b *block) noteTimeWindows(nodes []ir.Expr) {
	for _, node := range nodes {
		if is[*ir.Column](node) {
			continue
		}
		for _, call := range tree.Collect[*syntax.Call](node) {
			if b.timeWindow == nil && isTimeWindow(call) {
				b.addTimeWindow(b.over(b.input, call.Name).arguments(call))
			}
		}
	}
}

func timeWindowKey(call builtin.Call) string {
	return call.Name + ir.Key(&ir.Coalesce{Args: call.Args})
}

func (s *scope) timeWindowColumn(node *syntax.Call) ir.Expr {
	if s.block == nil || s.block.timeWindow == nil {
		fail(node.Span, misplaced, "%s can stand only in the select list and GROUP BY", node.Name)
	}
	if timeWindowKey(s.over(s.input, node.Name).arguments(node)) != s.block.timeWindow.key {
		fail(node.Span, "MULTIPLE_TIME_WINDOWS", "a query can have only one time window")
	}
	return s.block.timeWindow.column
}

func (b *block) addTimeWindow(call builtin.Call) {
	at, session := call.Span, call.Name == "session_window"
	if n := len(call.Args); n < 2 || n > 4 || session && n > 2 {
		fail(at, "WRONG_NUM_ARGS.WITHOUT_SUGGESTION", "%s does not take %d arguments", call.Name, n)
	}
	moment := ir.Define("time", b.eventTime(call.Args[0], at))
	plan := filter(extend(b.input.plan, moment), ir.IsNotNull(moment.Column))
	var start, end ir.Expr
	if session {
		start, end = moment.Column, b.call(at, "+", moment.Column, must(b.coercion().Cast(at, call.Args[1], types.Calendar)))
		plan = filter(plan, b.compare(at, ir.Greater, end, start))
	} else {
		plan, start, end = b.slide(plan, moment.Column, call)
	}
	window := ir.Define(call.Name, b.period(start, end, at))
	b.timeWindow = &timeWindow{timeWindowKey(call), window.Column, session}
	added := &relation{fields: fieldsOf([]*ir.Column{window.Column})}
	b.input = &relation{plan: extend(plan, window), fields: b.input.fields, hidden: b.input.hidden, metadata: b.input.metadata, implicit: added}
}

func (e env) period(start, end ir.Expr, at ir.Span) ir.Expr {
	return e.makeStruct(at, []value{{name: "start", expr: start}, {name: "end", expr: end}})
}

// eventTime converts the first argument of a time window, which may be another window, to a timestamp.
func (e env) eventTime(arg ir.Expr, at ir.Span) ir.Expr {
	switch t := arg.Type(); {
	case t.Kind == types.StructKind:
		return e.windowTime(builtin.Call{Span: at, Args: []ir.Expr{arg}})
	case t.IsTimestamp():
		return arg
	case !e.coercion().CanImplicitCast(t, types.Timestamp):
		fail(at, "DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE", "a time window needs a timestamp, not %s", t.SQL())
	}
	return e.coercion().To(arg, types.Timestamp)
}

// slide returns a row for each window that holds the moment, and the window's ends. The arithmetic is on
// microseconds since the epoch, so that windows are as long as asked whatever the clocks do.
func (e env) slide(plan ir.Plan, moment *ir.Column, call builtin.Call) (rows ir.Plan, start, end ir.Expr) {
	at := call.Span
	length, step, shift := e.durations(call)
	now := e.call(at, "unix_micros", e.inUTC(moment, types.Timestamp, at))
	first := e.call(at, "-", now, e.call(at, "pmod", e.call(at, "-", now, shift), step))
	if !ir.Equivalent(step, length) {
		earlier := &ir.Generate{
			Input: plan, Array: e.call(at, "sequence", ir.BigInt(0), e.call(at, "-", length, ir.BigInt(1)), step),
			Position: ir.NewColumn("position", types.Int), Element: ir.NewColumn("earlier", types.BigInt),
		}
		first = e.call(at, "-", first, earlier.Element)
		plan = filter(earlier, e.compare(at, ir.Less, now, e.call(at, "+", first, length)))
	}
	return plan, e.fromMicros(first, moment.T, at), e.fromMicros(e.call(at, "+", first, length), moment.T, at)
}

// durations returns a window's length, slide and start time in microseconds.
func (e env) durations(call builtin.Call) (length, step, shift ir.Expr) {
	const violated = "DATATYPE_MISMATCH.PARAMETER_CONSTRAINT_VIOLATION"
	at := call.Span
	micros := mapSlice(call.Args[1:], func(arg ir.Expr) ir.Expr { return e.duration(arg, at) })
	positive := func(duration ir.Expr, name string) ir.Expr {
		holds := e.compare(at, ir.Greater, duration, ir.BigInt(0))
		return e.require(at, duration, holds, builtin.OutOfRange, "a window's "+name+", in microseconds, must be positive")
	}
	length = positive(micros[0], "length")
	step = length
	shift = ir.BigInt(0)
	if len(micros) > 1 {
		step = positive(micros[1], "slide")
		holds := e.compare(at, ir.LessOrEqual, step, length)
		step = e.require(at, step, holds, violated, "a window's slide, in microseconds, may not exceed its length")
	}
	if len(micros) > 2 {
		holds := e.compare(at, ir.Less, e.call(at, "abs", micros[2]), step)
		shift = e.require(at, micros[2], holds, violated, "a window's start time, in microseconds, must be shorter than its slide")
	}
	return length, step, shift
}

// inUTC converts between the two types of timestamp, as if the session's zone were UTC.
func (e env) inUTC(moment ir.Expr, t *types.Type, at ir.Span) ir.Expr {
	if moment.Type().Kind == t.Kind {
		return moment
	}
	return &ir.Call{Span: at, Func: e.Binder.Functions.Overloads("$same_micros")[0], Args: []ir.Expr{moment}, T: t}
}

func (e env) fromMicros(micros ir.Expr, t *types.Type, at ir.Span) ir.Expr {
	return e.inUTC(e.call(at, "timestamp_micros", micros), t, at)
}

// duration returns the microseconds of a text such as '10 minutes', of a day-time interval, or of an integer.
func (e env) duration(arg ir.Expr, at ir.Span) ir.Expr {
	arg = e.probeAs(arg, types.DayTime)
	t := arg.Type()
	isValue := is[*ir.Literal](arg) && !ir.IsNullLiteral(arg) || ir.AwaitsParams(arg)
	switch {
	case isValue && t.IsIntegral():
		return e.coercion().To(arg, types.BigInt)
	case isValue && t.Kind == types.DayTimeKind:
		return &ir.Call{Span: at, Func: e.Binder.Functions.Overloads("$same_micros")[0], Args: []ir.Expr{arg}, T: types.BigInt}
	case !isValue || t.Kind != types.StringKind:
		fail(at, "DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE", "a window's durations must be parameters, or literals such as '10 minutes'")
	}
	parsed := e.coercion().To(arg, types.Calendar)
	return &ir.Call{Span: at, Func: e.Binder.Functions.Overloads("$duration_micros")[0], Args: []ir.Expr{arg, parsed}, T: types.BigInt}
}

// windowTime returns the last moment within a window.
func (e env) windowTime(call builtin.Call) ir.Expr {
	at := call.Span
	if len(call.Args) != 1 {
		fail(at, "WRONG_NUM_ARGS.WITHOUT_SUGGESTION", "window_time takes 1 argument, not %d", len(call.Args))
	}
	t := call.Args[0].Type()
	if len(t.Fields) != 2 || t.Fields[0].Name != "start" || t.Fields[1].Name != "end" || !t.Fields[1].Type.IsTimestamp() {
		fail(at, "DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE", "window_time needs a time window, not %s", t.SQL())
	}
	end := &ir.GetField{Span: at, Input: call.Args[0], Index: 1}
	return e.fromMicros(e.call(at, "-", e.call(at, "unix_micros", e.inUTC(end, types.Timestamp, at)), ir.BigInt(1)), end.Type(), at)
}

// mergeSessions makes the key of each row the whole session that it belongs to. Among rows with the same other keys,
// in order of time, a session starts wherever all before have ended.
func (b *block) mergeSessions(plan ir.Plan) ir.Plan {
	var at ir.Span
	position, ok := b.keys.position(b.timeWindow.column)
	if !ok {
		return plan
	}
	others := slices.Delete(ir.ExprsOf(b.keys.items), position, position+1)
	start, end := &ir.GetField{Input: b.timeWindow.column}, &ir.GetField{Input: b.timeWindow.column, Index: 1}
	over := func(name string, arg ir.Expr, partition []ir.Expr, order []ir.SortKey, frame ir.Frame) ir.Expr {
		call := &ir.WindowCall{Func: ir.OverFrame, Args: []ir.Expr{b.call(at, name, arg)}, Frame: frame, T: arg.Type()}
		named := ir.Define(name, call)
		plan = &ir.Window{Input: plan, PartitionBy: partition, OrderBy: order, Calls: []ir.Named{named}}
		return named.Column
	}
	byTime := []ir.SortKey{{Expr: start, NullsFirst: true}}
	ended := over("max", end, others, byTime, ir.Frame{End: ir.Bound{Kind: ir.Offset, Offset: ir.Int(-1)}})
	opening := b.call(at, "if", b.compare(at, ir.LessOrEqual, start, ended), ir.Null(start.Type()), start)
	opened := over("max", opening, others, byTime, ir.Frame{Range: true, End: ir.Bound{Kind: ir.CurrentRow}})
	closed := over("max", end, append(slices.Clip(others), opened), nil, ir.Frame{})
	merged := ir.NewColumn(b.timeWindow.column.Name, b.timeWindow.column.T)
	b.keys.items[position] = ir.Named{Column: merged, Expr: b.coercion().To(b.period(opened, closed, at), merged.T)}
	return plan
}
