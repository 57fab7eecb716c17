package lower

import (
	"github.com/sqlc-go/sqlc-go/internal/registry"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

var (
	checkedOps = map[ir.ArithOp]string{
		ir.Add: "add", ir.Subtract: "subtract", ir.Multiply: "multiply",
		ir.Divide: "divide", ir.IntDivide: "div", ir.Remainder: "remainder",
	}
	exactOps = map[ir.ArithOp]string{ir.Add: "$plus", ir.Subtract: "$minus", ir.Multiply: "$times"}
)

func (s *stream) arith(e *ir.Arith) pipeline.Operand {
	a := s.expr(e.Left)
	b := s.expr(e.Right)
	left := e.Left.Type()
	right := e.Right.Type()
	checked := func(prefix string) pipeline.Operand {
		call := overload(prefix+checkedOps[e.Op], e.T, a, b)
		call.Span = e.Span
		call.argTypes = []*types.Type{left, right}
		call.try = e.GivesNull()
		return s.apply(call)
	}
	general := func() pipeline.Operand { return checked("$decimal_") }
	switch {
	case e.Op == ir.Remainder && left.IsIntegral() && isNonZero(e.Right):
		return s.op("$modulo", e.T, a, b)
	case e.Wraps():
		return checked("$wrapping_")
	case left.Kind != types.DecimalKind:
		return checked("$")
	case e.CannotFail() && e.Op == ir.Multiply:
		return s.times(a, b, e.T)
	case e.CannotFail():
		return s.op(exactOps[e.Op], e.T, s.rescale(a, left, e.T), s.rescale(b, right, e.T))
	case e.Op == ir.Multiply && e.T.Precision == types.MaxPrecision && e.T.Scale == left.Scale+right.Scale:
		// The types allow an overflow, but real values seldom pass 64 bits, and then there can be none.
		return s.once("product "+s.identity(a)+s.identity(b)+e.T.String()+ir.If(e.GivesNull(), "try"), func() pipeline.Operand {
			return s.choose(e.T, s.isTrue(s.op("$both_narrow", types.Boolean, a, b)),
				func() pipeline.Operand { return s.times(s.narrow(a), s.narrow(b), e.T) }, general)
		})
	default:
		return general()
	}
}

func isNonZero(e ir.Expr) bool {
	literal, ok := e.(*ir.Literal)
	return ok && !literal.Null && literal.V.Int64() != 0
}

func (s *stream) narrow(v pipeline.Operand) pipeline.Operand { return s.fromGo(v, types.BigInt) }

// times multiplies unscaled digits whose product fits t.
func (s *stream) times(a, b pipeline.Operand, t *types.Type) pipeline.Operand {
	if t.Layout() == types.Int64Layout {
		a, b = s.narrow(a), s.narrow(b)
	}
	return s.op("$times", t, a, b)
}

// rescale converts an integer or a decimal to a decimal type that holds all its digits.
func (s *stream) rescale(v pipeline.Operand, from, to *types.Type) pipeline.Operand {
	factor := decimal.Pow10(to.Scale - from.Scale)
	if c, ok := v.(pipeline.Const); ok && !c.Null {
		return pipeline.Const{Type: to, Cell: value.Some(value.PackInteger(c.V.Int128().Mul(factor), to))}
	}
	if to.Scale == from.Scale {
		return s.fromGo(v, to)
	}
	if from.IsIntegral() {
		v = s.narrow(v)
	}
	if factor.IsInt64() {
		return s.times(v, constant(types.BigInt, factor.Int64()), to)
	}
	return s.times(v, constant(layoutTypes[types.Int128Layout], factor), to)
}

func (s *stream) cast(e *ir.Cast) pipeline.Operand {
	if e.Input.Type().Kind == types.VariantKind && e.T.Kind != types.VariantKind {
		return s.castVariant(e)
	}
	v := s.expr(e.Input)
	from := e.Input.Type()
	to := e.T
	safe := ir.CastCannotFail(from, to)
	switch {
	case from.Kind == types.NullKind && !ir.MayFail(e.Input):
		return null(to)
	case from.SameShape(to):
		return s.retype(v, to)
	case safe && to.Kind == types.DecimalKind && to.Scale >= from.Scale && from.IsNumeric():
		return s.rescale(v, from, to)
	case safe && to.IsNumeric() && to.Kind != types.DecimalKind && (from.IsIntegral() || from.Kind == types.FloatKind):
		return s.op("$convert", to, v)
	}
	return s.apply(application{
		Span: e.Span, fn: castFunction(from, to, e.Mode), args: []pipeline.Operand{v}, argTypes: []*types.Type{from},
		result: to, try: e.GivesNull(),
	})
}

// castPrefixes are how the names of the casts start that serve a mode, the best first.
var castPrefixes = [...][]string{
	ir.ANSIMode:   {"$cast_"},
	ir.TryMode:    {"$try_cast_", "$cast_"},
	ir.LegacyMode: {"$legacy_cast_", "$try_cast_", "$cast_"},
}

// castFunction returns the most specific function, such as $cast_FROM_TO, that serves the mode.
func castFunction(from, to *types.Type, mode ir.EvalMode) *ir.Function {
	for _, source := range castClasses(from) {
		for _, target := range castClasses(to) {
			for _, prefix := range castPrefixes[mode] {
				if found := registry.Builtins.Overloads(prefix + source + "_" + target); len(found) > 0 {
					return found[0]
				}
			}
		}
	}
	failf("no cast from %s to %s", from, to)
	return nil
}

func castClasses(t *types.Type) []string {
	switch {
	case t.IsIntegral():
		return []string{t.Kind.String(), "integral", "numeric", "any"}
	case t.IsFloating():
		return []string{t.Kind.String(), "floating", "numeric", "any"}
	case t.IsNumeric():
		return []string{t.Kind.String(), "numeric", "any"}
	default:
		return []string{t.Kind.String(), "any"}
	}
}
