package engine

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"slices"
	"sync"

	"github.com/sqlc-go/sqlc-go/frontend/analyzer"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/backend"
	"github.com/sqlc-go/sqlc-go/internal/command"
	"github.com/sqlc-go/sqlc-go/internal/govalue"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Arguments are Go values by the names of their parameters.
type Arguments map[string]govalue.Argument

// maxVariants bounds the plans of one prepared query.
const maxVariants = 16

// Prepared is a query that is planned once for each choice of argument types, and again when the session has changed.
// It is safe for concurrent use.
type Prepared struct {
	engine *Engine
	text   ir.Span
	// asLiterals says that it must answer as it would with literals for its parameters.
	asLiterals bool

	mutex    sync.Mutex
	variants []*variant
}

// variant is a query, compiled with its parameters left open.
type variant struct {
	statement *command.Statement
	changes   int64
	plan      ir.Plan // analysed
	schema    []types.Field
	params    map[string]*types.Type
	// nullable has the parameters that may be NULL. The plan relies on the others, even if it no longer reads them.
	nullable map[string]bool
	// places has the types that a parameter's places call for, where those are known.
	places map[string][]*types.Type
	// inferred has the parameters that had no example.
	inferred map[string]bool
	// takesNarrower says that the program chose the parameters' types, so that an INT may stand for a BIGINT.
	takesNarrower bool
	// choosers are the parameters that have choices.
	choosers []*ir.Param
	compiled *backend.Compiled
}

func (v *variant) isCurrent() bool {
	return v.changes == v.statement.Session.Changes() && !v.statement.UsedMoment()
}

// readsRedefined reports whether another process has changed one of the variant's views or functions, or the columns of a table.
func (v *variant) readsRedefined(ctx context.Context) bool {
	return !v.statement.Analyzer.Fetched.AreCurrent(ctx) ||
		slices.ContainsFunc(v.compiled.Lowered.Tables, func(t *ir.Table) bool { return t.Redefined != nil && t.Redefined(ctx) })
}

// Prepare compiles a query for arguments like those given. Each other parameter has the type that its place calls for.
func (e *Engine) Prepare(ctx context.Context, text ir.Span, examples Arguments) (*Prepared, error) {
	p := &Prepared{engine: e, text: text}
	v, err := p.plan(ctx, examples, true)
	if err != nil {
		return nil, err
	}
	if e.Runner.Kind == backend.Auto {
		err := v.statement.Guard(func() error { return e.Runner.AwaitPlugin(ctx, v.compiled) })
		if err != nil {
			e.Runner.Logger.InfoContext(ctx, "a prepared query will be interpreted", "reason", err)
		}
	}
	p.variants = []*variant{v}
	return p, ctx.Err()
}

// PrepareOnUse returns a query that is first planned when it is bound.
// Binding fails if a plan with parameters could answer otherwise than one with their values.
func (e *Engine) PrepareOnUse(text ir.Span) *Prepared {
	return &Prepared{engine: e, text: text, asLiterals: true}
}

// scalesByParam reports whether e is decimal arithmetic on an integer parameter. The digits of a literal would decide its scale.
func scalesByParam(e ir.Expr) bool {
	if _, compares := e.(*ir.Compare); compares {
		return false
	}
	return slices.ContainsFunc(e.Children(), func(operand ir.Expr) bool {
		cast, isCast := operand.(*ir.Cast)
		if !isCast || cast.T.Kind != types.DecimalKind {
			return false
		}
		param, isParam := cast.Input.(*ir.Param)
		return isParam && param.T.IsIntegral()
	})
}

func (p *Prepared) plan(ctx context.Context, args Arguments, infer bool) (*variant, error) {
	v := &variant{changes: p.engine.Session.Changes(), params: map[string]*types.Type{}, places: map[string][]*types.Type{}}
	v.nullable = map[string]bool{}
	v.inferred = map[string]bool{}
	v.takesNarrower = infer
	open := map[string]ir.Expr{}
	for name, arg := range args {
		open[name] = v.open(name, arg)
	}
	s, err := command.Parse(ctx, p.engine.Runner, p.text, command.Params{Values: open})
	if err = cmp.Or(err, refuseSurplus(p.engine, args, p.text)); err != nil {
		return nil, err
	}
	query, ok := s.Syntax.(*syntax.Query)
	if !ok {
		return nil, sqlerr.New("UNSUPPORTED_FEATURE", "only a query can be prepared").At(s.Text)
	}
	analyze := s.Analyze
	v.statement = s
	if infer {
		analyze = s.AnalyzeOpen
	}
	return v, s.Guard(func() (err error) {
		if v.plan, err = analyze(ctx, query.Plan); err != nil {
			return err
		}
		if p.asLiterals && slices.ContainsFunc(ir.AllExprs(v.plan), scalesByParam) {
			return errOtherVariant
		}
		for _, param := range ir.ParamsOf(v.plan) {
			v.params[param.Name] = param.T
			v.nullable[param.Name] = param.Nullable
			if param.Choices != nil {
				v.choosers = append(v.choosers, param)
			}
			// STRING is also the type of a parameter whose places call for none.
			if _, given := args[param.Name]; !given && param.T.Kind != types.StringKind {
				v.places[param.Name] = []*types.Type{param.T}
				v.inferred[param.Name] = true
			}
		}
		v.schema = ir.ResultSchemaOf(v.plan)
		v.compiled, err = s.Runner.Compile(ctx, v.plan, s.Moment)
		return err
	})
}

// open returns what stands for arguments like arg while the variant is planned.
func (v *variant) open(name string, arg govalue.Argument) ir.Expr {
	like := func(literal *ir.Literal) ir.Expr {
		v.params[name] = literal.T
		v.nullable[name] = literal.Null
		if literal.T.Kind == types.NullKind {
			return literal
		}
		return &ir.Param{Name: name, T: literal.T, Nullable: literal.Null}
	}
	param := like(arg.Literal)
	if arg.Open == nil {
		return param
	}
	v.places[name] = nil
	return &analyzer.Argument{Literal: arg.Literal, Open: arg.Open, For: func(places []*types.Type) (ir.Expr, error) {
		v.places[name] = places
		literal, err := arg.For(places...)
		if err != nil {
			return nil, err
		}
		return like(literal), nil
	}}
}

var errOtherVariant = errors.New("the arguments need another plan")

// literals returns the value of each of the variant's parameters.
func (v *variant) literals(args Arguments) (map[string]*ir.Literal, error) {
	if len(args) != len(v.params) { // a parameter that only typeof reads has left no trace in the plan
		return nil, errOtherVariant
	}
	literals := make(map[string]*ir.Literal, len(args))
	for name, t := range v.params {
		arg, given := args[name]
		places, arePlacesKnown := v.places[name]
		if !given || arg.Open != nil && !arePlacesKnown {
			return nil, errOtherVariant
		}
		if v.inferred[name] && t.Kind == types.TimestampKind && mayBeDate(arg) {
			return nil, errOtherVariant // the place may be a function that takes a timestamp but reads only its day
		}
		literal, err := arg.For(places...)
		if err != nil {
			return nil, err
		}
		if v.takesNarrower && literal.T.Kind == types.IntKind && t.Kind == types.BigIntKind && !literal.Null {
			literal = ir.BigInt(literal.V.Int64())
		}
		literals[name] = literal
	}
	return literals, nil
}

func mayBeDate(arg govalue.Argument) bool {
	literal, err := arg.For(types.Date)
	return err == nil && !literal.Null && literal.T.Kind == types.DateKind
}

// takes reports whether the variant was compiled for such values.
func (v *variant) takes(literals map[string]*ir.Literal) bool {
	for name, t := range v.params {
		if !reflect.DeepEqual(literals[name].T, t) { // Equal would overlook which members may be NULL
			return false
		}
		if literals[name].Null && !v.nullable[name] {
			return false
		}
	}
	return true
}

// Bind returns the query's rows for these arguments.
func (p *Prepared) Bind(ctx context.Context, args Arguments) (*backend.Result, error) {
	v, bound, err := p.variantFor(ctx, args)
	if err != nil {
		return nil, err
	}
	for _, param := range v.choosers {
		if bound[param.Name], err = param.Choose(bound[param.Name]); err != nil {
			return nil, sqlerr.From(err, sqlerr.Internal).At(param.Span)
		}
	}
	result := v.statement.ResultOf(backend.WithArguments(v.plan, bound))
	if runner := p.engine.Runner; runner.Kind != backend.Binary && runner.Cluster == nil {
		result.Bound = &backend.Binding{Compiled: v.compiled, Schema: v.schema, Changes: v.changes}
		for _, param := range v.compiled.Lowered.Program.Params {
			result.Bound.Args = append(result.Bound.Args, bound[param.Name].Cell)
		}
	}
	return result, nil
}

func (p *Prepared) variantFor(ctx context.Context, args Arguments) (*variant, map[string]*ir.Literal, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.variants = slices.DeleteFunc(p.variants, func(v *variant) bool { return !v.isCurrent() || v.readsRedefined(ctx) })
	for _, v := range p.variants {
		if bound, err := v.literals(args); err == nil && v.takes(bound) {
			return v, bound, nil
		}
	}
	v, err := p.plan(ctx, args, false)
	if err != nil {
		return nil, nil, err
	}
	p.variants = append(p.variants[:min(len(p.variants), maxVariants-1)], v)
	bound, err := v.literals(args)
	return v, bound, err
}
