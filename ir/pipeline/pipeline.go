// Package pipeline is the last IR: a program for the runtime, and the statements of each of its kernels.
// One back end prints a kernel as a Go loop over rows; the other interprets it a statement at a time over a batch.
// No row's statements see another row's variables, so both orders give the same result.
package pipeline

import (
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Query is a lowered query.
type Query struct {
	Program *program.Program
	// Outlines are what lowering leaves of each pipeline. The passes make its steps and its kernels from that.
	Outlines []*Outline
	// SiteOf, unless it is nil, lets calls at one place in the SQL share a site.
	SiteOf map[ir.Span]program.Site
	// KernelSize bounds the [Size] of a kernel.
	KernelSize int
	// Tables, Kernels and Aggregates are what the program's indexes stand for.
	Tables     []*ir.Table
	Kernels    []*Kernel
	Aggregates []Instance
	// Closures are the functions that kernels find in their batch.
	Closures []*ir.Function
	// Reported are the arguments in which a run computes the values that lowering was asked to report.
	Reported []program.Arg
	// Comments says what each pipeline does.
	Comments []string
	// Labels and ConstantTypes let printed code name what each pipeline holds, and spell the program's Constants.
	Labels        []Labels
	ConstantTypes []*types.Type
	// Operators lists the plan's operators, each after its inputs. A program.Count's counter is an index of it.
	Operators []Operator
}

// Labels are the query's words for a pipeline's rows and for each of its slots. They may be any text, and may repeat.
type Labels struct {
	Rows  string
	Slots []string
}

// Functions returns those that the query calls, some of them several times.
func (q *Query) Functions() (called []*ir.Function) {
	for _, kernel := range q.Kernels {
		for stmt := range kernel.All() {
			if call, ok := stmt.(*Call); ok {
				called = append(called, call.Func)
			}
		}
	}
	for _, aggregate := range q.Aggregates {
		called = append(called, aggregate.Func)
	}
	return called
}

// Site returns a number for a place in the SQL.
func (q *Query) Site(span ir.Span) program.Site {
	if known, ok := q.SiteOf[span]; ok {
		return known
	}
	site := program.Site(len(q.Program.Sites))
	q.Program.Sites = append(q.Program.Sites, span)
	if q.SiteOf != nil {
		q.SiteOf[span] = site
	}
	return site
}

// Constant returns a new argument that is bound to c.
func (q *Query) Constant(c Const) program.Arg {
	q.Program.Constants = append(q.Program.Constants, c.Cell)
	q.ConstantTypes = append(q.ConstantTypes, c.Type)
	return program.Arg(len(q.Program.Params) + len(q.Program.Constants) - 1)
}

// Outline is a pipeline whose kernels have no numbers yet.
type Outline struct {
	Name string
	// Hot pipelines may see many rows.
	Hot   bool
	Slots Slots
	Steps []Step
}

// Step is a step of the runtime's with the kernels that it calls, which are the Tests of a Select or the Condition
// of a Probe. With no Runtime, each kernel is a step.
type Step struct {
	Runtime program.Step
	Kernels []*Kernel
}

// Operator says in which pipeline an operator does its work for each row of its input, or else makes its rows.
type Operator struct {
	Plan     ir.Plan
	Pipeline program.PipelineID
}

// Instance is a function with its type arguments.
type Instance struct {
	Func     *ir.Function
	TypeArgs ir.TypeArgs
}

// IsHarmless reports whether a function is cheap, and safe to call on whatever a NULL row holds, unless it fails.
func (f Instance) IsHarmless() bool {
	g := f.Func.Go
	return strings.HasSuffix(g.Package, "/runtime/fn/op") && !slices.ContainsFunc(g.Params, func(p ir.GoParam) bool {
		return p.Role != ir.Argument || f.TypeArgs.Resolve(p.Type).Layout() == types.StringLayout
	})
}

// TypeArgsOf gives each of a function's type parameters the layout of what it stands for.
// An untyped NULL has the last word on none.
func TypeArgsOf(g *ir.GoFunc, args []*types.Type, result *types.Type) (typeArgs ir.TypeArgs) {
	bind := func(param ir.GoType, t *types.Type) {
		if param >= ir.GoTypeParam && t.Kind != types.NullKind {
			typeArgs[param-ir.GoTypeParam] = ir.GoType(t.Layout())
		}
	}
	bind(g.Result, result)
	for i, t := range args {
		bind(g.Argument(i).Type, t)
	}
	return typeArgs
}
