// Package lower turns a physical plan into pipelines. Each operator is lowered here and nowhere else: it adds
// statements to the loop that is open, and a step where rows must meet in a table of the runtime's.
package lower

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/physical"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Options steer the lowering.
type Options struct {
	// Output names the result's columns. By default they are as the plan has them, and nullable.
	Output []types.Field
	// Params fixes the order of the parameters. Any others that the plan uses follow in order of use.
	Params []program.Param
	// Reported are values that depend on no row, and that the caller needs before a run. See [pipeline.Query.Reported].
	Reported []ir.Expr
	// LiftLiterals binds literals at run time, so that queries that differ only in them have the same kernels.
	LiftLiterals bool
	// CountRows counts the rows of each operator, at the price of fusing none with the next.
	CountRows bool
	// MostStatements, if set, replaces the usual bound on a kernel.
	MostStatements int
	// Evaluate computes the arguments of LIMIT, range and the like if the optimizer has not folded them.
	Evaluate ir.Evaluator
	// Checkpoint, if set, is called at each step, and may panic to abandon the work.
	Checkpoint func()
}

// lowerer holds what the pipelines of one query share.
type lowerer struct {
	Options
	pipeline.Query
	printer ir.Printer

	stages     []program.Stage
	streams    []*stream
	input      program.PipelineID // that which the last operator's rows flow through
	params     map[string]*pipeline.Param
	constants  map[pipeline.Const]*pipeline.Param
	derived    map[ir.Expr]*ir.Param
	typeIndex  map[string]int
	ctes       map[*ir.CTE]*sharedRows
	keyFilters map[*ir.Column][]program.KeyFilter // for the scans that define these columns
	outputs    map[ir.Plan]ir.ColumnSet           // of the operators that those have passed
	limits     map[*ir.Scan]*ir.Limit
	recursion  *recursion              // the innermost whose step is being lowered
	exploded   ir.ColumnSet            // the arrays that a Generate above is to unnest
	lastUse    map[program.StateID]int // as an index of stages
}

// failure carries an error out of the recursion, to Lower.
type failure struct{ error }

func failf(format string, args ...any) { panic(failure{sqlerr.New(sqlerr.Internal, format, args...)}) }

// maxKernelSize bounds a loop's statements. Go compiles a huge function slowly, and inlines next to nothing into it.
const maxKernelSize = 150

// Lower returns the outlines of a physical plan's pipelines, which package passes completes.
func Lower(plan ir.Plan, options Options) (_ *pipeline.Query, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			failed, ok := cause.(failure)
			if !ok {
				panic(cause)
			}
			err = failed.error
		}
	}()
	l := &lowerer{
		Options: options, Query: pipeline.Query{Program: &program.Program{Output: options.Output}},
		params: map[string]*pipeline.Param{}, constants: map[pipeline.Const]*pipeline.Param{}, typeIndex: map[string]int{},
		ctes: map[*ir.CTE]*sharedRows{}, keyFilters: map[*ir.Column][]program.KeyFilter{}, lastUse: map[program.StateID]int{},
		limits: map[*ir.Scan]*ir.Limit{}, derived: map[ir.Expr]*ir.Param{}, outputs: map[ir.Plan]ir.ColumnSet{}, exploded: ir.ColumnSet{},
	}
	// Whether two places happen to be the same must not change code that is meant to be shared.
	if !l.LiftLiterals {
		l.SiteOf = map[ir.Span]program.Site{}
	}
	l.KernelSize = cmp.Or(options.MostStatements, maxKernelSize)
	l.declareParams(plan)
	if options.Output == nil {
		for _, c := range plan.Output() {
			l.Program.Output = append(l.Program.Output, types.Field{Name: c.Name, Type: c.T, Nullable: true})
		}
	}
	for _, e := range options.Reported {
		l.Query.Reported = append(l.Query.Reported, l.deriveRequired(e).Arg)
	}
	s := l.produce(plan)
	s.add(program.Emit{Columns: s.slotsOf(ir.Refs(plan.Output()))}, "emit")
	l.close(s)
	l.finish()
	return &l.Query, nil
}

func (l *lowerer) check() {
	if l.Checkpoint != nil {
		l.Checkpoint()
	}
}

// produce returns the open pipeline through which plan's rows flow.
func (l *lowerer) produce(plan ir.Plan) *stream {
	s := l.operator(plan)
	l.check()
	works := s.id
	switch plan.(type) {
	case *physical.HashAggregate, *physical.TopK, *ir.Sort:
		works = l.input // their rows come from a later pipeline
	}
	if l.CountRows {
		s.add(program.Count{Counter: len(l.Operators)}, "")
	}
	l.Operators = append(l.Operators, pipeline.Operator{Plan: plan, Pipeline: works})
	l.input = s.id
	return s
}

func (l *lowerer) operator(plan ir.Plan) *stream {
	switch n := plan.(type) {
	case *ir.Scan:
		return l.scan(n)
	case *ir.Values:
		return l.values(n)
	case *ir.Range:
		return l.open("range", program.Range{Start: l.arg(n.Start), End: l.arg(n.End), Step: l.arg(n.Step)}).reads(n.Column, false)
	case *ir.Project:
		return l.produce(n.Input).project(n.Items)
	case *ir.Filter:
		return l.produce(n.Input).filter(n.Cond)
	case *ir.Barrier:
		s := l.produce(n.Input)
		s.flush() // so that what follows is a loop over the rows that are left
		return s
	case *ir.Generate:
		return l.generate(n)
	case *ir.Limit:
		l.limitScan(n)
		return l.produce(n.Input).limit(n.Count, n.Offset)
	case *ir.Expand:
		return l.expand(l.produce(n.Input), n.Columns, n.Projections)
	case *ir.Union:
		return l.union(n)
	case *ir.Sort:
		return l.sort(n.Input, n.Keys)
	case *physical.TopK:
		return l.topK(n)
	case *physical.Join:
		return l.join(n)
	case *physical.HashAggregate:
		return l.aggregate(n)
	case *ir.Window:
		return l.window(n)
	case *ir.With:
		return l.with(n)
	case *ir.Recursive:
		return l.recursive(n)
	case *ir.CTERef:
		return l.readCTE(n)
	default:
		panic(failure{sqlerr.New(sqlerr.Internal, "%T is not a physical operator", plan)})
	}
}

// close schedules a pipeline that has reached its last step, after those that it depends on.
func (l *lowerer) close(s *stream) {
	s.flush()
	l.stages = append(l.stages, s.stages...)
	for _, state := range s.states {
		l.lastUse[state] = len(l.stages) - 1
	}
}

func (l *lowerer) finish() {
	for state := range program.StateID(len(l.Program.States)) {
		if run, ok := l.stages[l.lastUse[state]].(program.Run); ok {
			run.Frees = append(run.Frees, state)
			l.stages[l.lastUse[state]] = run
		}
	}
	l.Program.Stages = l.stages
	for _, s := range l.streams {
		s.Serial = s.Serial || s.draws
		l.Program.Pipelines = append(l.Program.Pipelines, s.Pipeline)
		l.Outlines = append(l.Outlines, &pipeline.Outline{Name: s.name, Hot: s.hot, Slots: s.slots, Steps: s.steps})
		l.Comments = append(l.Comments, s.comment())
	}
}

func (l *lowerer) declare(state program.State) program.StateID {
	l.Program.States = append(l.Program.States, state)
	return program.StateID(len(l.Program.States) - 1)
}

func (l *lowerer) declareParams(plan ir.Plan) {
	declared := slices.Clone(l.Params)
	for _, param := range ir.ParamsOf(plan) {
		declared = append(declared, param.Declaration())
	}
	for _, param := range declared {
		if l.params[param.Name] == nil {
			l.params[param.Name] = &pipeline.Param{Field: param.Field(), Arg: program.Arg(len(l.Program.Params))}
			l.Program.Params = append(l.Program.Params, param)
		}
	}
}

// lifted returns the parameter that is bound to a constant.
func (l *lowerer) lifted(t *types.Type, cell value.Cell) *pipeline.Param {
	key := pipeline.Const{Type: t, Cell: cell}
	// Whether two literals happen to be equal must not change code that is meant to be shared.
	if l.constants[key] == nil || l.LiftLiterals {
		arg := l.Constant(key)
		l.constants[key] = &pipeline.Param{Field: types.Field{Name: "constant", Type: t, Nullable: cell.Null}, Arg: arg}
	}
	return l.constants[key]
}

// arg returns the run-time argument for an expression that depends on no row.
func (l *lowerer) arg(e ir.Expr) program.Arg {
	if cast, ok := e.(*ir.Cast); ok && cast.T.IsIntegral() && cast.Input.Type().IsIntegral() && ir.CastCannotFail(cast.Input.Type(), cast.T) {
		e = cast.Input // the runtime reads integers of any width
	}
	if param, ok := e.(*ir.Param); ok {
		return l.params[param.Name].Arg
	}
	if ir.AwaitsParams(e) {
		return l.deriveRequired(e).Arg
	}
	literal := l.constant(e)
	return l.lifted(literal.T, literal.Cell).Arg
}

func (l *lowerer) optionalArg(e ir.Expr) []program.Arg {
	if e == nil {
		return nil
	}
	return []program.Arg{l.arg(e)}
}

func (l *lowerer) constant(e ir.Expr) *ir.Literal {
	if literal, ok := e.(*ir.Literal); ok {
		return literal
	}
	if l.Evaluate == nil || !ir.IsConstant(e) {
		panic(failure{sqlerr.New("UNSUPPORTED_FEATURE", "only constants and parameters can stand here").At(e.Where())})
	}
	literal, err := l.Evaluate(e)
	if err != nil {
		panic(failure{err})
	}
	return literal
}

func (l *lowerer) typeNumber(t *types.Type) int {
	key := describeType(t)
	if _, ok := l.typeIndex[key]; !ok {
		l.typeIndex[key] = len(l.Program.Types)
		l.Program.Types = append(l.Program.Types, t)
	}
	return l.typeIndex[key]
}

// describeType spells all of t, with the nullability of its members.
func describeType(t *types.Type) string {
	text := t.SQL()
	t.Contains(func(member *types.Type) bool {
		text += fmt.Sprint(member.ElemNullable)
		for _, field := range member.Fields {
			text += fmt.Sprint(field.Nullable)
		}
		return false
	})
	return text
}
