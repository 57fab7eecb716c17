package lower

import (
	"maps"
	"slices"

	"github.com/sqlc-go/sqlc-go/internal/registry"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/physical"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// aggregate ends its input's pipeline and starts another over the groups.
func (l *lowerer) aggregate(n *physical.HashAggregate) *stream {
	if expand, ok := n.Input.(*ir.Expand); ok && !l.CountRows && groupsApart(n, expand) {
		return l.aggregateApart(n, expand)
	}
	s := l.produce(n.Input)
	read := s.group(n)
	l.close(s)
	return read()
}

// maxApart bounds the aggregate calls of all the copies of an Expand, each of which gets code of its own.
const maxApart = 48

// groupsApart reports whether some key tells the copies of an Expand apart, so that no group has rows of two.
func groupsApart(n *physical.HashAggregate, expand *ir.Expand) bool {
	return len(expand.Projections)*(len(n.Calls)+1) <= maxApart && slices.ContainsFunc(n.Keys, func(key ir.Named) bool {
		column, _ := key.Expr.(*ir.Column)
		at := slices.Index(expand.Columns, column)
		seen := map[value.Packed]bool{}
		for i := 0; i < len(expand.Projections) && at >= 0 && column.T.IsIntegral(); i++ {
			if literal, ok := expand.Projections[i][at].(*ir.Literal); ok && !literal.Null {
				seen[literal.V] = true
			}
		}
		return len(seen) == len(expand.Projections)
	})
}

// aggregateApart gives each copy a table of its own, without the keys that are constant in it.
func (l *lowerer) aggregateApart(n *physical.HashAggregate, expand *ir.Expand) *stream {
	s := l.produce(expand.Input)
	var reads []func() *stream
	for _, projection := range expand.Projections {
		var columns []*ir.Column
		var exprs []ir.Expr
		one := l.openMerge(s.name, nil)
		for i, e := range projection {
			c := expand.Columns[i]
			if literal, ok := e.(*ir.Literal); ok && literal.T.Equal(c.T) {
				one.row[c] = one.expr(e)
			} else {
				one.reads(c, false)
				columns = append(columns, c)
				exprs = append(exprs, e)
			}
		}
		s.feed(one, columns, exprs)
		one.hot = s.hot
		reads = append(reads, one.group(n))
		one.flush()
		s.states = append(s.states, one.states...)
	}
	l.close(s)
	to := l.openMerge(s.name+" groups", n.Output())
	for _, read := range reads {
		groups := read()
		groups.feed(to, n.Output(), ir.Refs(n.Output()))
		to.absorb(groups)
	}
	return to
}

// group adds the rows to a table of groups, and returns the way to start a pipeline over that.
func (s *stream) group(n *physical.HashAggregate) (read func() *stream) {
	id := s.declare(nil)
	table := program.GroupTable{Partial: n.Phase == physical.Partial}
	keys := &storedRow{position: map[*ir.Column]int{}}
	constants := map[*ir.Column]pipeline.Operand{}
	for i, key := range n.Keys {
		operand := s.normalized(s.expr(key.Expr), key.Column.T)
		// One key stays, since with none there would be a group even of no rows.
		if _, varies := operand.(*pipeline.Var); varies || i == len(n.Keys)-1 && len(keys.slots) == 0 {
			keys.position[key.Column] = s.store(keys, key.Column.Name, operand, key.Column.T)
		} else {
			constants[key.Column] = operand
		}
	}
	group := s.input("group", types.Int, false)
	step := program.Group{Table: id, Keys: keys.slots, Determinants: s.determinants(keys.slots), Out: group.Slot}
	table.Join, step.Match = s.groupJoin(keys.slots)
	if len(n.Keys) > 0 {
		s.add(step, "group by "+ir.List(&s.printer, ir.ExprsOf(n.Keys))+ir.If(table.Join != nil, ", or by the match if it is unique"))
	} else {
		// Finding the only group needs nothing of the open loop, so it goes before, and the loop goes on.
		s.steps = append(s.steps, pipeline.Step{Runtime: step})
		group = nil
	}
	accumulate := func() {
		for i, call := range n.Calls {
			table.Calls = append(table.Calls, s.accumulate(call.Expr.(*ir.AggregateCall), i, group))
		}
	}
	if n.Phase == physical.Final {
		s.add(program.Merge{Table: id, Group: step.Out, States: s.slotOf(s.row[n.States], types.Binary)}, "merge partial groups")
		// The arguments are in another process, so the statements only serve to pick the states.
		for c := range ir.Uses(ir.ExprsOf(n.Calls)...) {
			s.row[c] = null(c.T)
		}
		s.nested(accumulate)
	} else {
		accumulate()
	}
	for i := 0; i < len(n.Calls) && n.Phase != physical.Whole; i++ {
		for _, arg := range n.Calls[i].Expr.(*ir.AggregateCall).Args {
			table.Types = append(table.Types, arg.Type())
		}
	}
	table.Keys = keys.types()
	s.states = append(s.states, id)
	s.Program.States[id] = table
	s.summarize(n, id)
	return func() *stream {
		out := s.read(s.name+" groups", id)
		out.note("read the groups of " + s.name)
		if table.Join != nil {
			out.states = append(out.states, table.Join.Table)
		}
		out.restore(keys, false)
		maps.Copy(out.row, constants)
		if table.Partial {
			return out.reads(n.States, false)
		}
		return out.readResults(n.Calls, func(i int) *types.Type { return table.Calls[i].Result })
	}
}

// readResults makes the calls the next columns of the source, which holds each as the type that held returns.
func (s *stream) readResults(calls []ir.Named, held func(i int) *types.Type) *stream {
	results := make([]*pipeline.Var, len(calls))
	for i, call := range calls {
		results[i] = s.input(resultLabel(call, calls), held(i), ir.Nullable(call.Expr, nil))
	}
	for i, call := range calls {
		s.row[call.Column] = s.fromGo(results[i], call.Column.T)
	}
	return s
}

// resultLabel tells apart the calls that have one name, as several sums do, by the columns that they read.
func resultLabel(call ir.Named, calls []ir.Named) string {
	label := call.Column.Name
	if slices.ContainsFunc(calls, func(other ir.Named) bool { return other.Column != call.Column && other.Column.Name == label }) {
		for _, c := range ir.Uses(call.Expr).Sorted() {
			label += " " + c.Name
		}
	}
	return label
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
		id = len(s.Aggregates)
		s.Aggregates = append(s.Aggregates, stmt.Instance)
	}
	return program.Aggregate{
		ID: program.AggregateID(id), Type: call.T, Result: holder(stmt.TypeArgs.Resolve(stmt.Func.Go.Result), call.T),
		Try: call.Func.Has(ir.Try), Site: s.Site(call.Span),
	}
}

// specialized returns the call's function, or one that does the same faster for the layout of what it adds or compares.
func specialized(call *ir.AggregateCall) *ir.Function {
	if len(call.Args) == 0 || call.Func.Go.Closure != nil {
		return call.Func
	}
	name := call.Func.Name
	t := call.Args[len(call.Args)-1].Type()
	isExtreme := name == "min" || name == "max"
	switch {
	case name == "sum" && t.Kind == types.DecimalKind && t.Layout() == types.Int64Layout:
		name = "$narrow_sum"
	case (isExtreme || name == "min_by" || name == "max_by") && (t.Layout().IsInteger() || t.IsFloating()):
		name = "$" + name
	case name == "$mode" && call.T.Layout().IsInteger():
		name = "$mode_of_integers"
	case isExtreme && t.Kind == types.DecimalKind:
		name = "$" + name + "_wide"
	case isExtreme && (t.Kind == types.StringKind || t.Kind == types.BinaryKind):
		name = "$" + name + "_bytes"
	case name == "collect_list" && t.Layout().Width() > 0 && t.Kind != types.NullKind:
		name = "$fixed_list"
	case name == "collect_set" && t.Layout().IsInteger() && t.Kind != types.NullKind:
		name = "$integer_set"
	case name == "min" && t.Kind == types.BooleanKind:
		name = "bool_and"
	case name == "max" && t.Kind == types.BooleanKind:
		name = "bool_or"
	default:
		return call.Func
	}
	return registry.Builtins.Overloads(name)[0]
}
