package ir

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Deterministic reports whether e gives the same value whenever it is evaluated on the same row of one query.
func Deterministic(e Expr) bool {
	return !tree.Exists(e, func(e Expr) bool {
		switch e := e.(type) {
		case *Call:
			return e.Func.Has(Volatile)
		case *Subquery:
			return !DeterministicPlan(e.Plan)
		}
		return false
	})
}

// DeterministicPlan reports whether every expression in plan is deterministic.
func DeterministicPlan(plan Plan) bool {
	return !tree.Exists(plan, func(n Plan) bool {
		return slices.ContainsFunc(n.Exprs(), func(e Expr) bool { return !Deterministic(e) })
	})
}

// IsSeededCall reports whether the node itself draws from a seed.
func IsSeededCall(e Expr) bool {
	call, ok := e.(*Call)
	return ok && call.Func.Has(Seeded)
}

// DrawsFromSeed reports whether an operator's own expressions do, so that each row that it gets affects the later ones.
func DrawsFromSeed(plan Plan) bool {
	return slices.ContainsFunc(plan.Exprs(), func(e Expr) bool { return tree.Exists(e, IsSeededCall) })
}

// KeepsOrder reports whether an operator gives its rows in the same order in every run, if its inputs do.
func KeepsOrder(plan Plan) bool {
	switch n := plan.(type) {
	case *Scan:
		return !n.Table.Unordered
	case *Values, *Range, *Project, *Filter, *Generate, *Limit, *Union, *Barrier:
		return true
	default:
		return false
	}
}

// Constant expressions, in Spark's sense, depend on no row. They may still read the time zone or the clock.
func isConstant(e Expr, excluded func(Expr) bool) bool {
	return !tree.Exists(e, func(e Expr) bool {
		switch e.(type) {
		case *Param, *Subquery, *AggregateCall, *WindowCall:
			return true
		}
		return excluded(e)
	}) && len(Uses(e)) == 0
}

// IsConstant reports whether e has one value throughout a query that is about to run, as an argument that Spark
// calls foldable must.
func IsConstant(e Expr) bool {
	return isConstant(e, func(e Expr) bool {
		call, ok := e.(*Call)
		return ok && call.Func.Has(Volatile)
	})
}

// AwaitsParams reports whether e holds parameters, and would be a constant if they had values.
func AwaitsParams(e Expr) bool {
	return tree.Has[*Param](e) && IsConstant(tree.TransformUp(e, func(e Expr) Expr {
		if _, isParam := e.(*Param); isParam {
			return Null(e.Type())
		}
		return e
	}))
}

// Foldable reports whether e has the same value in every run, whatever the time zone and the clock.
func Foldable(e Expr) bool { return isConstant(e, ReadsMoment) }

// ReadsMoment reports whether the node itself reads the time zone, the clock or chance.
func ReadsMoment(e Expr) bool {
	switch e := e.(type) {
	case *Call:
		return e.Func.Has(Stable | Volatile)
	case *Cast:
		zoned := func(t *types.Type) bool { return t.Kind == types.TimestampKind || t.Kind == types.VariantKind }
		return e.T.Contains(zoned) || e.Input.Type().Contains(zoned)
	}
	return false
}

// MayFail reports whether evaluating e can raise an error, so that it must stay behind the conditions that guard it.
func MayFail(e Expr) bool {
	return tree.Exists(e, func(e Expr) bool {
		switch e := e.(type) {
		case *Call:
			return e.Func.Go.MayFail && e.Mode != TryMode && !e.Func.Has(Try)
		case *Arith:
			return e.Mode == ANSIMode && !e.CannotFail() && !e.shrinks()
		case *Cast:
			if e.Mode == LegacyMode {
				return LegacyCastMayFail(e.Input.Type(), e.T)
			}
			return e.Mode != TryMode && !CastCannotFail(e.Input.Type(), e.T)
		case *Subquery, *AggregateCall:
			return true
		}
		return false
	})
}

// Tried returns e with each operation giving NULL in place of its errors.
func Tried(e Expr) Expr {
	return tree.TransformUp(e, func(e Expr) Expr {
		switch e := e.(type) {
		case *Call:
			tried := *e
			tried.Mode = TryMode
			return &tried
		case *Arith:
			if e.Mode == LegacyMode {
				return e
			}
			tried := *e
			tried.Mode = TryMode
			return &tried
		case *Cast:
			if e.Mode == LegacyMode {
				return e
			}
			tried := *e
			tried.Mode = TryMode
			return &tried
		default:
			return e
		}
	})
}

// MayHaveFailed is true where [Tried] of e is NULL, unless a NULL column explains that.
func MayHaveFailed(e Expr) Expr {
	conds := []Expr{&IsNull{Input: Tried(e)}}
	for _, column := range RejectsNull(IsNotNull(e)).Sorted() {
		conds = append(conds, IsNotNull(column))
	}
	return AllOf(conds...)
}

// FailsAsNull reports whether [Tried] of e is NULL wherever e fails. That of coalesce(1 / x, 0) is not.
func FailsAsNull(e Expr) bool {
	if _, isCast := e.(*Cast); isCast && e.Type().IsNested() && MayFail(e) {
		return false // only the member becomes NULL
	}
	strict := StrictOperands(e)
	return !slices.ContainsFunc(e.Children(), func(operand Expr) bool {
		return MayFail(operand) && (!slices.Contains(strict, operand) || !FailsAsNull(operand))
	})
}

// CannotFail reports whether the types of the operands rule out an overflow and a division by zero.
func (e *Arith) CannotFail() bool {
	left, right := e.Left.Type(), e.Right.Type()
	switch {
	case e.Op != Add && e.Op != Subtract && e.Op != Multiply:
		return false
	case e.T.Kind != types.DecimalKind:
		return e.T.IsFloating()
	case e.Op == Multiply:
		return e.T.Scale == left.Scale+right.Scale && e.T.Precision >= left.Precision+right.Precision
	default:
		return e.T.Scale == max(left.Scale, right.Scale) && wholeDigits(e.T) > max(wholeDigits(left), wholeDigits(right))
	}
}

// shrinks reports whether e divides a decimal by a constant of at least 1, into a type that holds every dividend.
func (e *Arith) shrinks() bool {
	divisor, ok := e.Right.(*Literal)
	return ok && e.Op == Divide && e.T.Kind == types.DecimalKind && !divisor.Null &&
		!divisor.V.Int128().Fits(divisor.T.Scale) && CastCannotFail(e.Left.Type(), e.T)
}

// CastCannotFail reports whether every value of one type converts to the other.
func CastCannotFail(from, to *types.Type) bool {
	switch {
	case from.SameShape(to), from.Kind == types.NullKind, to.Kind == types.StringKind:
		return true
	case from.IsNumeric() && (to.IsFloating() || to.Kind == types.BooleanKind):
		return true
	case from.IsIntegral() && to.IsIntegral():
		return !to.Kind.Precedes(from.Kind)
	case from.IsExact() && to.Kind == types.DecimalKind:
		return wholeDigits(to) > wholeDigits(from) || wholeDigits(to) == wholeDigits(from) && to.Scale >= from.Scale
	default:
		return false
	}
}

// wholeDigits returns how many digits an integer or decimal type can have before the point.
func wholeDigits(t *types.Type) int {
	switch t.Kind {
	case types.TinyIntKind:
		return 3
	case types.SmallIntKind:
		return 5
	case types.IntKind:
		return 10
	case types.BigIntKind:
		return 19
	default:
		return t.Precision - t.Scale
	}
}
