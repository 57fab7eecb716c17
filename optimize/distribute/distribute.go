// Package distribute cuts a physical plan into stages, each of which runs as tasks on many machines. A stage is an
// ordinary plan that reads earlier stages as tables. An exchange is added only where rows do not lie as an operator needs.
package distribute

import (
	"maps"
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/physical"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/optimize/internal/derive"
	"github.com/sqlc-go/sqlc-go/optimize/internal/estimate"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Options steer the planner.
type Options struct {
	// BroadcastBytes is the largest side of a join, by estimate, that is sent to every task. With 0, only one that must be is.
	BroadcastBytes int64
	// FewBytes is the most, by estimate, that is gathered where it would be divided, which saves a stage or a sample.
	FewBytes int64
	// Repeats reports whether every reading of a table gives the same splits and rows. One task reads any other, once.
	Repeats func(*ir.Table) bool
	// Ships reports whether an aggregate's state can go to another process. The rows of one that cannot go instead.
	Ships func(*ir.AggregateCall) bool
}

// Plan returns the stages of a physical plan, each after those that it reads. The last is gathered, and is the result.
func Plan(plan ir.Plan, options Options) []*Stage {
	plan = scanOnce(plan, options.Repeats)
	p := &planner{
		Options: options, estimates: estimate.New(plan),
		shared: map[*ir.CTE]*Stage{}, local: map[*ir.CTE]bool{}, sieved: map[ir.Plan]bool{},
	}
	p.cut(p.whole(plan), program.Gather, nil)
	return p.stages
}

type planner struct {
	Options
	estimates *estimate.Estimator
	stages    []*Stage
	shared    map[*ir.CTE]*Stage
	// local CTEs belong to a recursion, which runs in one task.
	local  map[*ir.CTE]bool
	sieved map[ir.Plan]bool
}

// placed is an operator of a stage that is still open, and how its rows lie.
type placed struct {
	plan ir.Plan
	partitioning
	rows float64      // by estimate
	read ir.ColumnSet // the columns that operators above it use
}

func (p *planner) whole(plan ir.Plan) placed {
	result := p.place(plan, derive.Outputs(plan))
	result.plan = build.Keep(result.plan, plan.Output())
	return result
}

// place returns an operator that gives at least those of plan's columns that are read above it.
func (p *planner) place(plan ir.Plan, above ir.ColumnSet) placed {
	read, restore := derive.ReadFrom(plan, above)
	result := p.operator(plan, read)
	restore()
	result.rows = p.estimates.Of(plan).Rows
	result.read = maps.Clone(above)
	return result
}

func (p *planner) operator(plan ir.Plan, read ir.ColumnSet) placed {
	if with, ok := plan.(*ir.With); ok && !p.isLocal(with.Definition) {
		definition := p.whole(with.Definition)
		p.shared[with.CTE] = p.cut(definition, definition.inPlace(), nil)
		return p.place(with.Body, read)
	}
	if ir.DrawsFromSeed(plan) {
		return p.inOrder(plan)
	}
	if p.isLocal(plan) {
		return p.inOneTask(plan)
	}
	switch n := plan.(type) {
	case *ir.Scan:
		return placed{plan: plan, partitioning: partitioning{single: !p.Repeats(n.Table)}}
	case *ir.Range:
		return placed{plan: plan}
	case *ir.CTERef:
		return p.shared[n.CTE].scan(n.Columns, n.Positions)
	case *ir.Filter, *ir.Generate, *ir.Barrier:
		return p.place(plan.Children()[0], read).under(plan)
	case *ir.Project:
		return p.place(n.Input, read).under(n).renamed(n.Items)
	case *ir.Expand:
		return p.place(n.Input, read).under(n).renamed(derive.SameInEveryCopy(n))
	case *ir.Union:
		return p.union(n)
	case *ir.Sort:
		return p.sort(n, p.place(n.Input, read))
	case *ir.Limit:
		return p.limit(n, p.place(n.Input, read), n.Count, n.Offset, func(count ir.Expr) ir.Plan { return &ir.Limit{Count: count} })
	case *physical.TopK:
		return p.limit(n, p.place(n.Input, read), n.Count, n.Offset, func(count ir.Expr) ir.Plan { return &physical.TopK{Keys: n.Keys, Count: count} })
	case *ir.Window:
		in, keys := p.place(n.Input, read).named(n.PartitionBy)
		window := *n
		window.PartitionBy = ir.Refs(keys)
		return p.together(in, keys).under(&window)
	case *physical.HashAggregate:
		return p.aggregate(n, p.place(n.Input, read))
	case *physical.Join:
		if sieved := p.sieve(n); sieved != nil {
			return p.operator(sieved, read)
		}
		return p.join(n, p.place(n.Left, read), p.place(n.Right, read))
	default:
		return p.inOneTask(plan)
	}
}

// under returns the operator over in, whose rows lie as those of in do.
func (in placed) under(operator ir.Plan) placed {
	in.plan = operator.WithChildren([]ir.Plan{in.plan})
	return in
}

// named gives each expression a column, so that an exchange and the operator after it see the same values.
func (in placed) named(exprs []ir.Expr) (_ placed, columns []*ir.Column) {
	var added []ir.Named
	for _, e := range exprs {
		column, ok := e.(*ir.Column)
		if !ok {
			added = append(added, ir.Define("key", e))
			column = added[len(added)-1].Column
		}
		columns = append(columns, column)
	}
	in.plan = build.Extend(in.plan, added...)
	in.read = maps.Clone(in.read)
	in.read.Add(columns...)
	return in, columns
}

func (p *planner) isLocal(plan ir.Plan) bool {
	return len(p.local) > 0 && slices.ContainsFunc(tree.Collect[*ir.CTERef](plan), func(ref *ir.CTERef) bool { return p.local[ref.CTE] })
}

// inOneTask gathers all the inputs of an operator.
func (p *planner) inOneTask(plan ir.Plan) placed {
	switch n := plan.(type) {
	case *ir.With:
		p.local[n.CTE] = true
		defer delete(p.local, n.CTE)
	case *ir.Recursive:
		p.local[n.CTE] = true
		defer delete(p.local, n.CTE)
	}
	return placed{plan: tree.MapChildren(plan, func(input ir.Plan) ir.Plan { return p.gather(p.whole(input)).plan }), partitioning: inOne}
}

func (p *planner) union(n *ir.Union) placed {
	inputs := build.Map(n.Inputs, p.whole)
	result := placed{}
	result.single = derive.All(inputs, func(in placed) bool { return in.single })
	result.plan = n.WithChildren(build.Map(inputs, func(in placed) ir.Plan {
		if in.single && !result.single {
			return p.exchange(in, program.Forward, nil).plan // or every task would give its rows
		}
		return in.plan
	}))
	return result
}

// sort leaves the rows in order within each task, and the tasks in order.
func (p *planner) sort(n *ir.Sort, in placed) placed {
	if in.single || p.isFew(in) {
		return p.gather(in).under(n)
	}
	in, columns := in.named(ir.KeyExprs(n.Keys))
	keys := ir.WithKeyExprs(n.Keys, ir.Refs(columns))
	return p.exchange(in, program.ByRange, keys).under(&ir.Sort{Keys: keys})
}

// limit has each task send no more rows than can be wanted.
func (p *planner) limit(n ir.Plan, in placed, count, offset ir.Expr, first func(count ir.Expr) ir.Plan) placed {
	if offset != nil && count != nil {
		kept, knownCount := derive.Integer(count)
		skipped, knownOffset := derive.Integer(offset)
		count = nil
		if knownCount && knownOffset && kept+skipped >= max(kept, skipped) {
			count = ir.BigInt(kept + skipped)
		}
	}
	if count != nil && !in.single {
		in = in.under(first(count))
		in.rows = min(in.rows, p.estimates.Of(n).Rows)
	}
	return p.gather(in).under(n)
}

// assumedTasks is how many send their own copy of a group. The true number is known only when the query runs.
const assumedTasks = 16

func (p *planner) aggregate(n *physical.HashAggregate, in placed) placed {
	final := *n
	outputs := ir.ColumnsOf(n.Keys)
	switch {
	case in.renamed(n.Keys).meets(outputs):
	case derive.All(n.Calls, func(call ir.Named) bool { return p.Ships(build.CallOf(call)) }):
		partial := *n
		final.Keys = ir.Pass(outputs...)
		if len(n.Calls) > 0 {
			partial.Phase = physical.Partial
			partial.States = ir.NewColumn("states", types.Binary)
			final.Phase = physical.Final
			final.States = partial.States
		}
		groups := placed{plan: in.under(&partial).plan, rows: min(in.rows, assumedTasks*p.estimates.Of(n).Rows)}
		groups.read = derive.Outputs(groups.plan)
		in = p.together(groups, outputs)
	default:
		named, keys := in.named(ir.ExprsOf(n.Keys))
		in = p.together(named, keys)
		final.Keys = ir.WithNamedExprs(n.Keys, ir.Refs(keys))
	}
	return in.under(&final).renamed(final.Keys)
}
