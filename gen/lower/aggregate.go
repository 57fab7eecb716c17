package lower

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/gen/registry"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/physical"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// aggregate ends its input's pipeline and starts another over the groups.
func (l *lowerer) aggregate(n *physical.HashAggregate) *stream {
	s := l.produce(n.Input)
	id, table, keys := l.declare(nil), program.GroupTable{}, &storedRow{position: map[*ir.Column]int{}}
	for _, key := range n.Keys {
		keys.position[key.Column] = s.store(keys, key.Column.Name, s.normalized(s.expr(key.Expr), key.Column.T), key.Column.T)
	}
	group := s.input("group", types.Int, false)
	step := program.Group{Table: id, Keys: keys.slots, Determinants: s.determinants(keys.slots), Out: group.Slot}
	if len(n.Keys) > 0 {
		s.add(step, "group by "+ir.List(&l.printer, ir.ExprsOf(n.Keys)))
	} else {
		// Finding the only group needs nothing of the open loop, so it goes before, and the loop goes on.
		s.drafts, group = append(s.drafts, draft{step: step}), nil
	}
	for i, call := range n.Calls {
		table.Calls = append(table.Calls, s.accumulate(call.Expr.(*ir.AggregateCall), i, group))
	}
	table.Keys, s.states = keys.types(), append(s.states, id)
	l.Program.States[id] = table
	l.close(s)

	out := l.read(s.name+" groups", id)
	out.note("read the groups of " + s.name)
	out.restore(keys, false)
	results := make([]*pipeline.Var, len(n.Calls))
	for i, call := range n.Calls {
		results[i] = out.input(call.Column.Name, table.Calls[i].Result, ir.Nullable(call.Expr, nil))
	}
	for i, call := range n.Calls {
		out.row[call.Column] = out.fromGo(results[i], call.Column.T)
	}
	return out
}

// determinants replaces keys that come from one row of a join's table by that row's number. It returns nil if no two do.
func (s *stream) determinants(keys []program.Slot) (fewer []program.Slot) {
	for _, key := range keys {
		number, joined := s.decidedBy[key]
		if joined && slices.ContainsFunc(keys, func(other program.Slot) bool { return other != key && s.decidedBy[other] == number }) {
			key = number
		}
		if !slices.Contains(fewer, key) {
			fewer = append(fewer, key)
		}
	}
	if len(fewer) == len(keys) {
		return nil
	}
	return fewer
}

// accumulate emits the statements that add the row to a call's state.
func (s *stream) accumulate(call *ir.AggregateCall, state int, group *pipeline.Var) program.Aggregate {
	if call.Distinct {
		failf("DISTINCT is left in %s", call.Func.Name)
	}
	s.note("add to " + call.Format(&s.printer))
	stmt := &pipeline.Accumulate{Name: call.Func.Name, State: state, Group: group}
	for _, c := range ir.Uses(call.Args...).Sorted() {
		stmt.Name += " " + c.Name
	}
	add := func() {
		stmt.Invocation = s.invocation(s.applicationOf(call.Span, specialized(call), call.Args, call.T))
		s.emit(stmt)
	}
	if call.Filter == nil {
		add()
	} else {
		s.when(s.holds(call.Filter), add, nil)
	}
	id := slices.Index(s.Aggregates, stmt.Instance)
	if id < 0 {
		id, s.Aggregates = len(s.Aggregates), append(s.Aggregates, stmt.Instance)
	}
	return program.Aggregate{
		ID: program.AggregateID(id), Type: call.T, Result: holder(stmt.TypeArgs.Resolve(stmt.Func.Go.Result), call.T),
		Try: call.Func.Has(ir.Try), Site: s.site(call.Span),
	}
}

// specialized returns the call's function, or one that does the same faster for the layout of its argument.
func specialized(call *ir.AggregateCall) *ir.Function {
	if len(call.Args) != 1 {
		return call.Func
	}
	switch name, t := call.Func.Name, call.Args[0].Type(); {
	case name == "sum" && t.Kind == types.DecimalKind && t.Layout() == types.Int64Layout:
		return registry.Builtins.Overloads("$narrow_sum")[0]
	case (name == "min" || name == "max") && (t.Layout().IsInteger() || t.IsFloating()):
		return registry.Builtins.Overloads("$" + name)[0]
	default:
		return call.Func
	}
}
