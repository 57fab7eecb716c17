package simplify

import (
	"math/big"
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// NormalizeComparison puts a constant on the right, where other rules and scans look for it,
// and says x <=> NULL and x <=> x more simply.
func NormalizeComparison(e *ir.Compare) ir.Expr {
	switch {
	case isFixed(e.Left) && !isFixed(e.Right):
		return &ir.Compare{Span: e.Span, Op: e.Op.Flip(), Left: e.Right, Right: e.Left}
	case e.Op == ir.Same && ir.IsNullLiteral(e.Right):
		return &ir.IsNull{Span: e.Span, Input: e.Left}
	case e.Op == ir.Same && same(e.Left, e.Right):
		return ir.Bool(true)
	}
	return e
}

func isFixed(e ir.Expr) bool {
	_, isParam := e.(*ir.Param)
	return isParam || isLiteral(e)
}

// ShortenIn makes an IN of one value an equality.
func ShortenIn(e *ir.In) ir.Expr {
	if len(e.List) > 1 {
		return e
	}
	return &ir.Compare{Span: e.Span, Op: ir.Equal, Left: e.Input, Right: e.List[0]}
}

// DropCast removes a cast to the type that its input has. The types of nested values also say
// which members may be NULL, and a length is checked, so those casts stay.
func DropCast(e *ir.Cast) ir.Expr {
	if from := e.Input.Type(); from == e.T || from.Equal(e.T) && !from.IsNested() && e.T.Length == 0 {
		return e.Input
	}
	return e
}

// UnwrapCastInComparison turns cast(x AS wider) < 5 into x < 5, which a scan can use and which costs no cast for each row.
// The cast must keep every value, and the literal must be a value of the narrow type.
func UnwrapCastInComparison(e ir.Expr) ir.Expr {
	switch e.(type) {
	case *ir.Compare, *ir.In:
	default:
		return e
	}
	operands := slices.Clone(e.Children())
	cast, ok := operands[0].(*ir.Cast)
	if !ok || !widensExactly(cast.Input.Type(), cast.T) {
		return e
	}
	operands[0] = cast.Input
	for i := 1; i < len(operands); i++ {
		operands[i], ok = narrow(operands[i], cast.Input.Type())
		if !ok {
			return e
		}
	}
	return e.WithChildren(operands)
}

func widensExactly(from, to *types.Type) bool {
	exact := func(t *types.Type) bool { return t.IsIntegral() || t.Kind == types.DecimalKind }
	return exact(from) && exact(to) && to.Scale >= from.Scale && ir.CastCannotFail(from, to)
}

// narrow returns the literal of type t that equals e, if there is one.
func narrow(e ir.Expr, t *types.Type) (ir.Expr, bool) {
	literal, ok := e.(*ir.Literal)
	if !ok || literal.Null {
		return nil, false
	}
	unscaled, lost := new(big.Int).QuoRem(literal.V.Int128().Big(), decimal.Pow10(literal.T.Scale-t.Scale).Big(), new(big.Int))
	if lost.Sign() != 0 || !unscaled.IsInt64() {
		return nil, false
	}
	n := decimal.Wide(unscaled.Int64())
	packed := value.PackInteger(n, t)
	fits := packed.Int128() == n && (t.IsIntegral() || n.Fits(t.Precision))
	return &ir.Literal{Span: literal.Span, T: t, Cell: value.Some(packed)}, fits
}
