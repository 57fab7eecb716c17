package golang

import (
	"slices"
	"time"

	"github.com/dave/jennifer/jen"

	"github.com/sqlc-go/sqlc-go/internal/gosyntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
)

func (l *loop) call(s *pipeline.Call) []jen.Code {
	g := s.Func.Go
	skipped := l.skipped(s.Invocation)
	stable := !slices.ContainsFunc(s.Args, func(arg pipeline.Operand) bool {
		v, ok := arg.(*pipeline.Var)
		return ok && v.Mutable
	})
	define := func(value *term, stable bool) []jen.Code {
		if s.Invariant && value != always && value != never {
			l.cells[s.Out] = cell{l.hoistTerm(s.Out.Name, value), never}
			return nil
		}
		return l.define(s.Out, cell{value, skipped}, stable)
	}
	if s.Func.Operator != "" {
		return define(l.operator(s), stable)
	}
	callee := l.callee(s.Invocation)
	scratch := l.variadicScratch(s.Invocation)
	invocation := primary(func() *jen.Statement { return callee().Call(scratch(l.arguments(s.Invocation))...) })
	held := func(result *term) *term {
		if s.TypeArgs.Resolve(g.Result) != goTypeOf(s.Out) {
			return convert(result, goTypeOf(s.Out))
		}
		return result
	}
	if !g.MayFail && !g.MayBeNull && s.Func.Zone == nil && (skipped == never || s.IsHarmless()) {
		return define(held(invocation), stable && s.IsHarmless())
	}

	noValue := never
	name := "v"
	// The results can stand for the variable, unless that has a slot, or later code cannot tell from them that it is NULL.
	direct := skipped == never && s.Out.Slot == pipeline.Local && !s.Try
	if direct {
		name = l.names.Fresh(s.Out.Name)
	} else if skipped == never {
		name = l.names.Fresh(s.Out.Name + " result")
	}
	results := []jen.Code{jen.Id(name)}
	var ok string
	if g.MayBeNull {
		ok = l.names.Fresh(s.Out.Name + " OK")
		results = append(results, jen.Id(ok))
		noValue = not(l.use(ok))
	}
	if g.MayFail {
		results = append(results, jen.Err())
	}
	code := l.inZone(s.Func.Zone, jen.List(results...).Op(":=").Add(invocation.spell()))
	if s.Try {
		noValue = logical("||", noValue, binary("!=", fixed(jen.Err()), fixed(jen.Nil())))
	} else if g.MayFail {
		code = append(code, jen.If(jen.Err().Op("!=").Nil()).Block(l.failAt(s.Invocation)))
	}
	if direct {
		l.cells[s.Out] = cell{held(l.use(name)), noValue}
		if g.MayBeNull {
			code = append(code, l.markUsed(ok)...)
		}
		return append(code, l.markUsed(name)...)
	}
	declared := l.declare(s.Out, skipped != never || noValue != never)
	code = append(code, l.assign(s.Out, cell{held(fixed(jen.Id(name))), noValue})...)
	if skipped == never {
		return append(declared, code...)
	}
	return append(declared, jen.If(skipped.spell()).Block(l.assign(s.Out, cell{null: always})...).Else().Block(code...))
}

// inZone returns a statement that runs in a time zone, or for nil in the session's.
func (l *loop) inZone(zone *time.Location, statement jen.Code) []jen.Code {
	if zone == nil {
		return []jen.Code{statement}
	}
	previous := l.names.Fresh("session zone")
	return []jen.Code{
		jen.Id(previous).Op(":=").Add(batch()).Dot("Context").Dot("EnterZone").Call(jen.Lit(fn.SpellZone(zone))),
		statement,
		batch().Dot("Context").Dot("Zone").Op("=").Id(previous),
	}
}

func (l *loop) failAt(s pipeline.Invocation) jen.Code {
	return jen.Return(batch().Dot("Fail").Call(l.indexes.site(s.Site), jen.Err()))
}

// skipped returns the condition that an argument is NULL where the function takes none.
func (l *loop) skipped(s pipeline.Invocation) *term {
	var nulls []*term
	for i, arg := range s.Args {
		if !s.Func.Go.Argument(i).Optional {
			nulls = append(nulls, l.cell(arg).null)
		}
	}
	return logical("||", nulls...)
}

// operator spells a call of a function that Go has syntax for.
func (l *loop) operator(s *pipeline.Call) *term {
	a := l.cell(s.Args[0])
	switch operator := s.Func.Operator; operator {
	case "isnull":
		return a.null
	case "istrue":
		return logical("&&", not(a.null), a.value)
	case "value":
		return a.value
	case "convert":
		if a.value.untyped {
			a.value = convert(a.value, goTypeOf(s.Args[0])) // or 0.1F would become the double nearest to 0.1
		}
		return convert(a.value, goTypeOf(s.Out))
	case "!":
		return not(a.value)
	case "&&", "||":
		return logical(operator, a.value, l.cell(s.Args[1]).value)
	default:
		return binary(operator, a.value, l.cell(s.Args[1]).value)
	}
}

// callee returns what spells the function. Spelling it is what links it.
func (l *loop) callee(f pipeline.Invocation) func() *jen.Statement {
	switch g := f.Func.Go; {
	case g.Closure != nil:
		return l.hoist("closure", jen.Qual(gosyntax.Kernel, "Closure").Types(signature(f.Instance)).Call(batch(), jen.Lit(f.Closure))).spell
	case l.host != nil && !inCore(g.Package):
		return func() *jen.Statement { return jen.Id(l.host.variable(l.File, f.Instance)) }
	default:
		return func() *jen.Statement { return gosyntax.Instance(g, f.TypeArgs) }
	}
}

// variadicScratch returns what passes a call's last arguments in a slice that is made before the loop. Go would
// allocate one for each call of a func value, since it cannot see that the callee keeps none.
func (l *loop) variadicScratch(s pipeline.Invocation) func(args []jen.Code) []jen.Code {
	g := s.Func.Go
	if !g.Variadic || l.host == nil || inCore(g.Package) || g.Closure != nil {
		return func(args []jen.Code) []jen.Code { return args }
	}
	fixed := len(g.Params) - 1
	last := g.Params[fixed]
	scratch := l.hoist("arguments", jen.Make(jen.Index().Add(paramType(last, s.TypeArgs)), jen.Lit(0), jen.Lit(len(s.Args))))
	return func(args []jen.Code) []jen.Code {
		if len(args) == fixed {
			return args
		}
		filled := jen.Append(append([]jen.Code{scratch.spell()}, args[fixed:]...)...)
		return append(args[:fixed:fixed], filled.Op("..."))
	}
}

func (l *loop) arguments(s pipeline.Invocation) (args []jen.Code) {
	typeAt := func(i int) jen.Code { return batch().Dot("Types").Index(l.indexes.typeAt(i)) }
	g := s.Func.Go
	next := 0
	for p, param := range g.Params {
		switch param.Role {
		case ir.Context:
			args = append(args, jen.Op("&").Add(batch()).Dot("Context"))
		case ir.ResultType:
			args = append(args, typeAt(s.Type))
		case ir.ArgumentType:
			args = append(args, typeAt(s.ArgTypes[next-1]))
		default:
			end := next + 1
			if g.Variadic && p == len(g.Params)-1 {
				end = len(s.Args)
			}
			for ; next < end; next++ {
				args = append(args, l.argument(s.Args[next], s.TypeArgs.Resolve(param.Type), param.Optional))
			}
		}
	}
	return args
}

func (l *loop) argument(arg pipeline.Operand, want ir.GoType, optional bool) jen.Code {
	c := l.cell(arg)
	if c.value.operator == "&&" || c.value.operator == "||" {
		c.value = binary("!=", count(c.value), fixed(jen.Lit(0))) // with no branch
	}
	if want != goTypeOf(arg) {
		c.value = convert(c.value, want)
	}
	if optional {
		return gosyntax.Opt(want, c.value.spell(), c.null.spell())
	}
	return c.value.spell()
}

// accumulateByClosure hands the states to the closure, since only the host knows their type.
func (l *loop) accumulateByClosure(s *pipeline.Accumulate) []jen.Code {
	group := jen.Lit(0)
	if s.Group != nil {
		group = l.cell(s.Group).value.spell()
	}
	args := append([]jen.Code{batch().Dot("States").Index(jen.Lit(s.State)), group}, l.arguments(s.Invocation)...)
	add := l.callee(s.Invocation)().Call(args...)
	return []jen.Code{jen.If(jen.Err().Op(":=").Add(add), jen.Err().Op("!=").Nil()).Block(l.failAt(s.Invocation))}
}

func (l *loop) accumulate(s *pipeline.Accumulate) []jen.Code {
	if s.Func.Go.Closure != nil {
		return l.accumulateByClosure(s)
	}
	if l.states[s.State] == nil {
		states := jen.Qual(gosyntax.Kernel, "States").Types(gosyntax.Instance(s.Func.Go, s.TypeArgs)).Call(batch(), jen.Lit(s.State))
		if s.Group == nil {
			states.Dot("Of").Call(jen.Lit(0))
		}
		l.states[s.State] = l.hoist(s.Name, states)
	}
	skipped := l.skipped(s.Invocation)
	if skipped == always {
		return nil
	}
	add := l.states[s.State].spell()
	if s.Group != nil {
		add.Dot("Of").Call(l.cell(s.Group).value.spell())
	}
	add.Dot("Add").Call(l.arguments(s.Invocation)...)
	if s.Func.Go.MayFail {
		add = jen.If(jen.Err().Op(":=").Add(add), jen.Err().Op("!=").Nil()).Block(l.failAt(s.Invocation))
	}
	if skipped != never {
		add = jen.If(not(skipped).spell()).Block(add)
	}
	return []jen.Code{add}
}
