package lower

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/registry"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// application is a function, and operands with their SQL types.
type application struct {
	ir.Span
	fn       *ir.Function
	args     []pipeline.Operand
	argTypes []*types.Type
	result   *types.Type
	try      bool
}

func (s *stream) applicationOf(span ir.Span, fn *ir.Function, args []ir.Expr, result *types.Type) application {
	a := application{Span: span, fn: fn, result: result}
	for _, arg := range args {
		a.args = append(a.args, s.expr(arg))
		a.argTypes = append(a.argTypes, arg.Type())
	}
	return a
}

// op applies one of the compiler's own functions, which cannot fail.
func (s *stream) op(name string, result *types.Type, args ...pipeline.Operand) pipeline.Operand {
	return s.apply(overload(name, result, args...))
}

func overload(name string, result *types.Type, args ...pipeline.Operand) application {
	a := application{args: args, result: result}
	for _, arg := range args {
		a.argTypes = append(a.argTypes, arg.DataType())
	}
	a.fn = registry.Overload(name, a.argTypes, result)
	if a.fn == nil {
		failf("no function %s", name)
	}
	return a
}

// apply emits a call, unless the same one has been made, and returns its result in the layout of its SQL type.
func (s *stream) apply(a application) pipeline.Operand {
	a.try = a.fn.Go.MayFail && (a.try || a.fn.Has(ir.Try))
	nullable := a.try || a.fn.Go.MayBeNull
	changing := a.fn.Has(ir.Volatile)
	if a.fn.Has(ir.Seeded) {
		for _, root := range s.roots {
			root.draws = true
		}
	}
	key := fmt.Appendf(nil, "%p %p %v %s", a.fn.Go, a.fn.Zone, a.try, a.result)
	for i, arg := range a.args {
		if !a.fn.Go.Argument(i).Optional {
			if isNullConst(arg) {
				return null(a.result)
			}
			nullable = nullable || arg.MayBeNull()
		}
		v, ok := arg.(*pipeline.Var)
		changing = changing || ok && v.Mutable
		key = fmt.Appendf(key, " %s %s", s.identity(arg), a.argTypes[i])
	}
	emit := func() pipeline.Operand {
		call := &pipeline.Call{Invocation: s.invocation(a), Try: a.try}
		held := call.TypeArgs.Resolve(a.fn.Go.Result)
		call.Out = &pipeline.Var{Name: a.resultName(), Type: holder(held, a.result), Nullable: nullable, Slot: pipeline.Local}
		s.emit(call)
		return s.fromGo(call.Out, a.result)
	}
	if changing {
		return emit()
	}
	return s.once(string(key), emit)
}

// longestCompared keeps huge literals from being copied into keys.
const longestCompared = 4 << 10

// identity is the same for operands that are known to be equal. Lifted literals are, so that a call is not repeated for their sake.
func (l *lowerer) identity(operand pipeline.Operand) string {
	if param, ok := operand.(*pipeline.Param); ok && l.isLifted(param) {
		if cell := l.Program.Constants[int(param.Arg)-len(l.Program.Params)]; len(cell.V) <= longestCompared {
			operand = pipeline.Const{Cell: cell}
		}
	}
	if c, ok := operand.(pipeline.Const); ok {
		return fmt.Sprintf("%v%q", c.Null, c.V)
	}
	return fmt.Sprintf("%p", operand)
}

func (l *lowerer) isLifted(param *pipeline.Param) bool {
	isDerived := slices.ContainsFunc(l.Program.Derived, func(d program.Derived) bool { return d.Arg == param.Arg })
	return int(param.Arg) >= len(l.Program.Params) && !isDerived
}

var resultNames = map[string]string{
	"$add": "sum", "$plus": "sum", "$subtract": "difference", "$minus": "difference", "$multiply": "product",
	"$times": "product", "$divide": "quotient", "$div": "quotient",
}

var withoutForm = strings.NewReplacer("decimal_", "", "wrapping_", "")

func (a application) resultName() string {
	if name, ok := resultNames[withoutForm.Replace(a.fn.Name)]; ok {
		return name
	}
	if a.fn.Exact != nil {
		return a.fn.Name // a user's, whose Go function is only its adapter
	}
	return a.fn.Go.Name
}

// invocation converts the operands to what the Go function takes.
func (s *stream) invocation(a application) pipeline.Invocation {
	g := a.fn.Go
	call := pipeline.Invocation{Instance: pipeline.Instance{Func: a.fn, TypeArgs: pipeline.TypeArgsOf(g, a.argTypes, a.result)}, Span: a.Span}
	if g.TypeParams > 0 && registry.Find(g, call.TypeArgs) == nil {
		failf("%s has no instance for %v", g.Name, a.argTypes)
	}
	for i, arg := range a.args {
		call.Args = append(call.Args, s.toGo(arg, call.TypeArgs.Resolve(g.Argument(i).Type)))
	}
	if g.Asks(ir.ResultType) {
		call.Type = s.typeNumber(a.result)
	}
	if g.Asks(ir.ArgumentType) {
		for _, t := range a.argTypes {
			call.ArgTypes = append(call.ArgTypes, s.typeNumber(t))
		}
	}
	if g.Closure != nil {
		call.Closure = slices.Index(s.Closures, a.fn)
		if call.Closure < 0 {
			call.Closure = len(s.Closures)
			s.Closures = append(s.Closures, a.fn)
		}
	}
	return call
}

var layoutTypes = [...]*types.Type{
	types.Boolean, types.TinyInt, types.SmallInt, types.Int, types.BigInt, types.Float, types.Double,
	types.Decimal(types.MaxPrecision, 0), types.Binary,
}

// holder returns the type of the vector that holds a value of SQL type t as a Go type.
func holder(held ir.GoType, t *types.Type) *types.Type {
	if held.Layout() == t.Layout() {
		return t
	}
	return layoutTypes[held.Layout()]
}

// toGo packs or widens an operand for a Go parameter.
func (s *stream) toGo(operand pipeline.Operand, want ir.GoType) pipeline.Operand {
	from := operand.DataType()
	to := holder(want, operand.DataType())
	c, isConst := operand.(pipeline.Const)
	switch {
	case from == to:
		return operand
	case isNullConst(operand) || from.Kind == types.NullKind:
		return null(to)
	case want == ir.GoPacked && isConst:
		return pipeline.Const{Type: to, Cell: c.Cell}
	case want == ir.GoPacked:
		return s.op("$pack", to, operand)
	case from.Layout().IsInteger() && isConst && (to.Layout() == types.Int128Layout || to.Layout().IsInteger()):
		return pipeline.Const{Type: to, Cell: value.Some(value.PackInteger(c.V.Int128(), to))}
	case from.Layout().IsInteger() && to.Layout() == types.Int128Layout:
		return s.op("$widen", to, operand)
	case from.Layout().IsInteger() && to.Layout().IsInteger() && from.Layout().Width() < to.Layout().Width():
		return s.op("$convert", to, operand)
	default:
		failf("a value of type %s cannot be passed as %s", from, to)
		return nil
	}
}

// fromGo unpacks or narrows a Go function's result.
func (s *stream) fromGo(result pipeline.Operand, t *types.Type) pipeline.Operand {
	switch held := result.DataType().Layout(); {
	case held == t.Layout():
		return result
	case held == types.StringLayout:
		return s.op("$unpack", t, result)
	case held == types.Int128Layout && t.Layout() == types.Int64Layout:
		return s.op("$narrow", t, result)
	default:
		return s.retype(s.toGo(result, ir.GoType(t.Layout())), t)
	}
}

// retype gives a constant another type of the same layout. A variable's type matters only once it is in a slot.
func (s *stream) retype(operand pipeline.Operand, t *types.Type) pipeline.Operand {
	if c, ok := operand.(pipeline.Const); ok {
		return pipeline.Const{Type: t, Cell: c.Cell}
	}
	return operand
}
