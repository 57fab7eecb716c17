package ir

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// FailsByValue reports whether the node itself, whatever its operands do, fails for some values of the columns.
func FailsByValue(e Expr) bool {
	switch e := e.(type) {
	case *AggregateCall:
		return e.Func.Go.MayFail && !e.IsTotal()
	case *Arith:
		if e.dividesSafely() {
			return false
		}
	}
	if len(e.Children()) == 0 || len(Uses(e)) == 0 {
		return false
	}
	alone := tree.MapChildren(e, func(operand Expr) Expr {
		switch operand.(type) {
		case *Column, *Literal, *Param:
			return operand
		}
		return NewColumn("operand", operand.Type())
	})
	return MayFail(alone)
}

// WrappingSum is the name of the sum of BIGINTs in non-ANSI mode.
const WrappingSum = "$legacy_sum"

// IsTotal reports whether the call counts or adds up its rows. No one row overflows a total.
func (e *AggregateCall) IsTotal() bool {
	return slices.Contains([]string{"count", "$count_rows", "sum", WrappingSum, "$wide_sum", "$narrow_sum"}, e.Func.Name)
}

// dividesSafely reports whether e is a remainder or a floating quotient by a constant that is not zero.
func (e *Arith) dividesSafely() bool {
	divisor, ok := e.Right.(*Literal)
	switch {
	case !ok || divisor.Null:
		return false
	case divisor.T.IsIntegral():
		return e.Op == Remainder && divisor.V.Int64() != 0
	default:
		return e.Op == Divide && divisor.T.Kind == types.DoubleKind && divisor.V.Float64() != 0
	}
}
