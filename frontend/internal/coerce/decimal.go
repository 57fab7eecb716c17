package coerce

import (
	"strconv"
	"strings"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// minAdjustedScale is how many digits after the point survive when a result would need more than 38 in all.
const minAdjustedScale = 6

// AsDecimal returns the decimal type that stands for a numeric type.
func AsDecimal(t *types.Type) *types.Type {
	switch t.Kind {
	case types.TinyIntKind:
		return types.Decimal(3, 0)
	case types.SmallIntKind:
		return types.Decimal(5, 0)
	case types.IntKind:
		return types.Decimal(10, 0)
	case types.BigIntKind:
		return types.Decimal(20, 0)
	case types.FloatKind:
		return types.Decimal(14, 7)
	case types.DoubleKind:
		return types.Decimal(30, 15)
	case types.DecimalKind:
		return t
	default:
		return types.Decimal(types.MaxPrecision, 18)
	}
}

// BoundedDecimal returns DECIMAL(precision, scale) with each cut to 38.
func BoundedDecimal(precision, scale int) *types.Type {
	return types.Decimal(min(precision, types.MaxPrecision), min(scale, types.MaxPrecision))
}

// DecimalResult returns the type of arithmetic on two decimals.
func (r Rules) DecimalResult(op ir.ArithOp, a, b *types.Type) *types.Type {
	var whole, scale int
	switch op {
	case ir.Add, ir.Subtract:
		whole, scale = max(wholeDigits(a), wholeDigits(b))+1, max(a.Scale, b.Scale)
	case ir.Multiply:
		whole, scale = wholeDigits(a)+wholeDigits(b)+1, a.Scale+b.Scale
	case ir.Divide:
		whole, scale = wholeDigits(a)+b.Scale, max(minAdjustedScale, a.Scale+b.Precision+1)
	case ir.Remainder:
		whole, scale = min(wholeDigits(a), wholeDigits(b)), max(a.Scale, b.Scale)
	default:
		return types.BigInt
	}
	switch {
	case !r.dialect.KeepDecimalScale:
		return adjusted(whole, scale)
	case op == ir.Divide:
		return halved(whole, scale)
	default:
		return BoundedDecimal(whole+scale, scale)
	}
}

// halved gives up as many digits before the point as after it.
func halved(whole, scale int) *types.Type {
	whole, scale = min(whole, types.MaxPrecision), min(scale, types.MaxPrecision)
	if excess := whole + scale - types.MaxPrecision; excess > 0 {
		return types.Decimal(types.MaxPrecision, scale-excess/2-1)
	}
	return types.Decimal(whole+scale, scale)
}

// adjusted gives up digits after the point to keep those before it.
func adjusted(whole, scale int) *types.Type {
	if whole+scale <= types.MaxPrecision {
		return types.Decimal(whole+scale, scale)
	}
	return types.Decimal(types.MaxPrecision, max(types.MaxPrecision-whole, min(scale, minAdjustedScale)))
}

func widerDecimal(a, b *types.Type) *types.Type {
	whole := max(wholeDigits(a), wholeDigits(b))
	scale := min(max(a.Scale, b.Scale), types.MaxPrecision-whole)
	return types.Decimal(whole+scale, scale)
}

func wholeDigits(t *types.Type) int { return t.Precision - t.Scale }

// decimalOperand converts an integer that meets a decimal. A literal takes only the digits that it has.
func (r Rules) decimalOperand(e ir.Expr) ir.Expr {
	literal, ok := e.(*ir.Literal)
	if !ok || literal.Null || !literal.T.IsIntegral() || literal.T.Kind == types.TinyIntKind {
		return r.To(e, AsDecimal(e.Type()))
	}
	digits := strings.TrimPrefix(strconv.FormatInt(literal.V.Int64(), 10), "-")
	return r.To(e, types.Decimal(len(digits), 0))
}

// wholeBound returns the right side of x op bound. If x is an integer and bound a decimal literal, that is the integer
// which splits x's values in the same place: x < 2.5 is x < 3.
func wholeBound(op ir.CompareOp, x, bound ir.Expr) ir.Expr {
	literal, ok := bound.(*ir.Literal)
	if !ok || literal.Null || literal.T.Kind != types.DecimalKind || !x.Type().IsIntegral() || op.Flip() == op {
		return bound
	}
	mode := decimal.Floor
	if op == ir.Less || op == ir.GreaterOrEqual {
		mode = decimal.Ceiling
	}
	whole, _ := literal.V.Int128().Scaled(literal.T.Scale).Round(0, mode)
	for _, t := range []*types.Type{x.Type(), types.BigInt} {
		if packed := value.PackInteger(whole.Unscaled(), t); packed.Int128() == whole.Unscaled() {
			return &ir.Literal{Span: literal.Span, T: t, Cell: value.Some(packed)}
		}
	}
	return bound
}
