package backend

import (
	"context"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Reusable is an analysed query or write with parameters, which is compiled once for all their values. It is for one goroutine.
type Reusable struct {
	Plan ir.Plan

	tried    bool
	compiled *Compiled // nil if it compiles only with values in place of the parameters
}

// reuse is what a runner knows of the one plan that it need not compile.
type reuse struct {
	*Reusable
	bound     ir.Plan // the query with the arguments in it
	arguments map[string]*ir.Literal
}

// Bind returns the plan with arguments in it, and a runner like r that runs it by the code of earlier arguments.
// Whatever is put in that plan's place, such as cached rows, newer rows of a table in memory or the stages of a
// cluster, is compiled as usual.
func (q *Reusable) Bind(r *Runner, arguments map[string]*ir.Literal) (ir.Plan, *Runner) {
	bound := WithArguments(q.Plan, arguments)
	reusing := *r
	reusing.reuse = &reuse{Reusable: q, bound: queryOf(bound), arguments: arguments}
	return bound, &reusing
}

// ReadsRedefined reports whether another process has changed the columns of one of the plan's tables.
func (q *Reusable) ReadsRedefined(ctx context.Context) (redefined bool) {
	ir.MapTables(q.Plan, func(table *ir.Table) *ir.Table {
		redefined = redefined || table.Redefined != nil && table.Redefined(ctx)
		return table
	})
	return redefined
}

// WithArguments returns plan with a literal in place of each parameter.
func WithArguments(plan ir.Plan, arguments map[string]*ir.Literal) ir.Plan {
	return ir.TransformAllExprs(plan, func(e ir.Expr) ir.Expr {
		if param, ok := e.(*ir.Param); ok {
			return arguments[param.Name]
		}
		return e
	})
}

func queryOf(plan ir.Plan) ir.Plan {
	if write, ok := plan.(*ir.Write); ok {
		return write.Input
	}
	return plan
}

// codeFor returns the code of a plan and its arguments, or nil if it has to be compiled. u may be nil.
func (u *reuse) codeFor(ctx context.Context, r *Runner, plan ir.Plan, settings fn.Settings) (*Compiled, []value.Cell) {
	if u == nil || plan != u.bound || r.Kind == Binary {
		return nil, nil
	}
	if !u.tried {
		u.tried = true
		if compiled, err := r.Compile(ctx, queryOf(u.Plan), settings); err == nil {
			u.compiled = compiled
		}
	}
	if u.compiled == nil {
		return nil, nil
	}
	params := u.compiled.Lowered.Program.Params
	cells := make([]value.Cell, 0, len(params))
	for _, param := range params {
		cells = append(cells, u.arguments[param.Name].Cell)
	}
	return u.compiled, cells
}

// Interpreting returns a runner like r for work that is too small for a build, a cluster or a second thread.
func Interpreting(r *Runner) *Runner {
	local := *r
	local.Kind = Interpret
	local.Threads = 1
	local.Cluster = nil
	local.cluster = nil
	return &local
}
