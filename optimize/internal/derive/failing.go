package derive

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// CanFail is [ir.MayFail], but does not assume the worst of an aggregate.
func CanFail(e ir.Expr) bool {
	switch e := e.(type) {
	case *ir.WindowCall:
		return slices.ContainsFunc(e.Children(), CanFail)
	case *ir.AggregateCall:
		return slices.ContainsFunc(e.Children(), CanFail) || !foldsAnyValues(e)
	default:
		return ir.MayFail(e)
	}
}

// foldsAnyValues reports whether an aggregate is known to have a result, whatever its values. A sum has if its type
// is so much wider than theirs that it would take billions of rows to overflow.
func foldsAnyValues(call *ir.AggregateCall) bool {
	const spareDigits = 10
	switch call.Func.Name {
	case "min", "max", ir.WrappingSum, "$narrow_sum", "$wide_sum", "stddev_samp", "stddev_pop", "var_samp", "var_pop":
		return true
	case "sum":
		t := call.Args[0].Type()
		if widened, ok := call.Args[0].(*ir.Cast); ok && t.IsIntegral() && widened.Input.Type().IsIntegral() {
			t = widened.Input.Type()
		}
		return t.IsFloating() || t.IsIntegral() && t.Kind != types.BigIntKind ||
			t.Kind == types.DecimalKind && t.Precision+spareDigits <= types.MaxPrecision
	default:
		return build.IsCount(call) || call.Func.Has(ir.Try)
	}
}
