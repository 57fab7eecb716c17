package collated

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/internal/base/collations"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// plan rewrites every operator. Each keeps its columns, so those above it need not change.
func (r *rewriter) plan(plan ir.Plan) ir.Plan {
	return tree.TransformUp(plan, func(node ir.Plan) ir.Plan {
		switch n := ir.TransformExprs(node, r.expr).(type) {
		case *ir.Sort:
			return ir.MapExprs(n, r.key)
		case *ir.Aggregate:
			return r.aggregate(n)
		case *ir.Window:
			return r.window(n)
		case *ir.SetOp:
			return r.setOp(n)
		default:
			return n
		}
	})
}

// redefine returns a plan that has the columns of original. Since a column is defined only once, build is given a copy
// with new ones. It returns a plan, and what to compute from that for each column.
func redefine[P ir.Plan](original P, build func(fresh P) (ir.Plan, []ir.Expr)) ir.Plan {
	plan, values := build(ir.Refresh(original).(P))
	project := &ir.Project{Input: plan}
	for i, column := range original.Output() {
		project.Items = append(project.Items, ir.Named{Column: column, Expr: values[i]})
	}
	return project
}

func (r *rewriter) aggregateCall(t *types.Type, name string, args ...ir.Expr) *ir.AggregateCall {
	return &ir.AggregateCall{Func: r.function(name), Args: args, T: t}
}

// add appends an item that computes e, and returns its column.
func add(items *[]ir.Named, name string, e ir.Expr) *ir.Column {
	item := ir.Define(name, e)
	*items = append(*items, item)
	return item.Column
}

func (r *rewriter) aggregate(original *ir.Aggregate) ir.Plan {
	hasCollatedArgument := func(item ir.Named) bool { return slices.ContainsFunc(item.Expr.(*ir.AggregateCall).Args, isCollated) }
	if !slices.ContainsFunc(ir.ExprsOf(original.Keys), isCollated) && !slices.ContainsFunc(original.Calls, hasCollatedArgument) {
		return original
	}
	return redefine(original, func(fresh *ir.Aggregate) (ir.Plan, []ir.Expr) {
		// Each key is computed once, since it may be random.
		input := &ir.Project{Input: fresh.Input, Items: ir.Pass(fresh.Input.Output()...)}
		groups := &ir.Aggregate{Input: input}
		var values []ir.Expr
		for _, item := range fresh.Keys {
			values = append(values, r.groupBy(groups, add(&input.Items, item.Column.Name, item.Expr)))
		}
		for _, item := range fresh.Calls {
			call := r.distinctAsBinary(groups, item.Expr.(*ir.AggregateCall))
			values = append(values, r.fold(call, func(call *ir.AggregateCall) ir.Expr { return add(&groups.Calls, item.Column.Name, call) }))
		}
		return groups, values
	})
}

// groupBy adds a key to an aggregate. It returns the value for a group: of the spellings in it, the first.
func (r *rewriter) groupBy(groups *ir.Aggregate, column *ir.Column) ir.Expr {
	key := add(&groups.Keys, column.Name, r.key(column))
	if !isCollated(column) {
		return key
	}
	return add(&groups.Calls, column.Name, r.aggregateCall(column.T, "first", column))
}

// distinctAsBinary gives equal arguments of a DISTINCT call one spelling, by a window below the aggregate.
func (r *rewriter) distinctAsBinary(groups *ir.Aggregate, call *ir.AggregateCall) *ir.AggregateCall {
	if !call.Distinct || !slices.ContainsFunc(call.Args, isCollated) {
		return call
	}
	binary := *call
	switch {
	case call.Func.Has(ir.Idempotent):
		binary.Distinct = false
		return &binary
	case call.Func.Name == "count":
		binary.Args = r.keys(call.Args)
		return &binary
	}
	// The arguments are not evaluated for the rows that the filter drops.
	args, _ := tree.Map(call.Args, func(arg ir.Expr) ir.Expr {
		if call.Filter == nil || !isCollated(arg) {
			return arg
		}
		return &ir.Case{Whens: []ir.When{{Cond: call.Filter, Then: arg}}, Else: ir.Null(arg.Type())}
	})
	binary.Args, _ = tree.Map(args, func(arg ir.Expr) ir.Expr {
		if !isCollated(arg) {
			return arg
		}
		window := &ir.Window{Input: groups.Input, PartitionBy: append(ir.ExprsOf(groups.Keys), r.key(arg))}
		groups.Input = window
		first := r.aggregateCall(arg.Type(), "first", arg)
		return add(&window.Calls, "spelling", &ir.WindowCall{Func: ir.OverFrame, Args: []ir.Expr{first}, T: first.T})
	})
	return &binary
}

// indifferentAggregates never compare their values.
var indifferentAggregates = []string{"count", "first", "last", "$first_not_null", "$last_not_null", "collect_list"}

// fold returns the value of an aggregate call, in terms of calls that compare only bytes. compute gives the value of such a call.
func (r *rewriter) fold(call *ir.AggregateCall, compute func(*ir.AggregateCall) ir.Expr) ir.Expr {
	variant := func(t *types.Type, name string, args ...ir.Expr) ir.Expr {
		return compute(&ir.AggregateCall{Span: call.Span, Func: r.function(name), Args: args, Filter: call.Filter, Distinct: call.Distinct, T: t})
	}
	switch name := call.Func.Name; {
	case !slices.ContainsFunc(call.Args, isCollated), isUsers(call.Func), slices.Contains(indifferentAggregates, name):
		return compute(call)
	case name == "min", name == "max":
		return variant(call.T, "$first_"+name+"_by", call.Args[0], r.key(call.Args[0]))
	case name == "min_by", name == "max_by":
		return variant(call.T, name, call.Args[0], r.key(call.Args[1]))
	case name == "$mode":
		key := variant(collations.KeyType(call.T), name, r.keys(call.Args)...)
		return r.restoreOne(key, variant(types.Array(call.T, false), "collect_set", call.Args[0]))
	default:
		r.refuse(call.Span, call.Func, call.Args)
		return compute(call)
	}
}

func (r *rewriter) window(original *ir.Window) ir.Plan {
	if !slices.ContainsFunc(original.Exprs(), inExpr) {
		return original
	}
	window := *original
	window.PartitionBy = r.keys(original.PartitionBy)
	window.OrderBy = ir.WithKeyExprs(original.OrderBy, r.keys(ir.KeyExprs(original.OrderBy)))
	window.Calls = nil
	project := &ir.Project{Input: &window, Items: ir.Pass(original.Input.Output()...)}
	for _, item := range original.Calls {
		over := item.Expr.(*ir.WindowCall)
		if over.Frame.Range && slices.ContainsFunc(over.Children()[len(over.Args):], isCollated) {
			r.fail(over.Span, sqlerr.New("DATATYPE_MISMATCH.RANGE_FRAME_INVALID_TYPE", "a RANGE frame cannot count from a collated string"))
		}
		if over.Func != ir.OverFrame {
			project.Items = append(project.Items, ir.Named{Column: item.Column, Expr: add(&window.Calls, item.Column.Name, over)})
			continue
		}
		value := r.fold(over.Args[0].(*ir.AggregateCall), func(call *ir.AggregateCall) ir.Expr {
			each := *over
			each.Args, each.T = []ir.Expr{call}, call.T
			return add(&window.Calls, item.Column.Name, &each)
		})
		project.Items = append(project.Items, ir.Named{Column: item.Column, Expr: value})
	}
	return project
}
