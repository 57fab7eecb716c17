package coerce

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// The rules in this file are those of non-ANSI mode alone.

// stringsFirst orders types so that they meet in a string if one is: an INT and a DATE have nothing else in common.
func stringsFirst(all []*types.Type) []*types.Type {
	first := slices.DeleteFunc(slices.Clone(all), func(t *types.Type) bool { return !isStrings(t) })
	return append(first, slices.DeleteFunc(slices.Clone(all), isStrings)...)
}

func isStrings(t *types.Type) bool {
	return t.Kind == types.StringKind || t.Kind == types.ArrayKind && isStrings(t.Elem)
}

// spellsAsString reports whether a value that meets a string, as in CASE or UNION, becomes one.
func spellsAsString(t *types.Type) bool {
	return t.IsAtomic() && t.Kind != types.BooleanKind && t.Kind != types.BinaryKind
}

// stringAsDouble converts a string in arithmetic, unless the other side is an interval.
func (r Rules) stringAsDouble(span ir.Span, e ir.Expr, other *types.Type) ir.Expr {
	if e.Type().Kind != types.StringKind || other.IsInterval() || other.Kind == types.CalendarKind {
		return e
	}
	return r.Within(span, e, types.Double)
}

// comparand converts one side of a comparison: a string to the other side's type, and a BOOLEAN that should equal a number.
func (r Rules) comparand(span ir.Span, op ir.CompareOp, e, other ir.Expr) ir.Expr {
	from, to := e.Type(), other.Type()
	switch {
	case from.Kind == types.StringKind && to.Kind == types.DecimalKind:
		return r.Within(span, e, types.Double)
	case from.Kind == types.StringKind && to.Kind != types.StringKind && to.IsAtomic() && !to.IsInterval():
		return r.Within(span, e, to)
	case from.Kind != types.BooleanKind || !to.IsNumeric() || op.Flip() != op:
		return e
	case to.Kind == types.DecimalKind && isZero(other): // the type of 0.0 cannot hold 1
		return r.Within(span, e, types.TinyInt)
	default:
		return r.Within(span, e, to)
	}
}

func isZero(e ir.Expr) bool {
	literal, ok := e.(*ir.Literal)
	return ok && !literal.Null && literal.V.Int128().Scaled(0).Sign() == 0
}

// canCastOnlyInLegacy reports the casts between types that are not nested which ANSI mode refuses.
func canCastOnlyInLegacy(from, to *types.Type) bool {
	switch from.Kind {
	case types.DateKind:
		return to.Kind == types.BooleanKind || to.IsNumeric()
	case types.TimestampKind:
		return to.Kind == types.BooleanKind
	case types.BooleanKind:
		return to.Kind == types.TimestampKind
	default:
		return from.IsIntegral() && to.Kind == types.BinaryKind
	}
}

// legacyCastMayLoseKey reports whether Spark fears that a non-ANSI cast could make a map's key NULL.
func legacyCastMayLoseKey(from, to *types.Type) bool {
	switch {
	case from.SameShape(to), from.Kind == types.NullKind, to.Kind == types.StringKind:
		return false
	case from.Kind == types.DateKind:
		return to.Kind != types.TimestampKind
	case from.Kind == types.TimestampKind && to.IsIntegral():
		return to.Kind != types.BigIntKind
	case from.IsFloating() && to.Kind == types.TimestampKind, from.IsNumeric() && !from.IsIntegral() && to.IsIntegral():
		return true
	default:
		return mayLoseKey(from, to)
	}
}
