package coerce

import (
	"cmp"
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/fn/cast"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// To converts e to t without asking whether that is allowed. It returns e itself if it has that type.
func (r Rules) To(e ir.Expr, t *types.Type) ir.Expr { return r.Within(ir.Span{}, e, t) }

// Within is To for an operand. A column has no place in the SQL, so a failure to convert one is shown at its operator's.
func (r Rules) Within(span ir.Span, e ir.Expr, t *types.Type) ir.Expr {
	switch {
	case e.Type().Equal(t) && admitsNulls(e.Type(), t):
		return e
	case e.Type().Kind == types.NullKind && ir.IsNullLiteral(e):
		return ir.Null(t)
	default:
		return &ir.Cast{Span: cmp.Or(e.Where(), span), Input: e, T: t, Mode: r.CastMode(e.Type(), t)}
	}
}

// CastMode returns the mode of a cast that does not ask for one. A cast that is the same in each has only one form.
func (r Rules) CastMode(from, to *types.Type) ir.EvalMode {
	if r.dialect.NonANSI && to.Kind == types.StringKind && from.Contains(cast.MayHaveExponent) {
		return ir.LegacyMode
	}
	if !r.dialect.NonANSI || ir.CastCannotFail(from, to) || !from.IsNested() && types.CastIgnoresMode(from, to) {
		return ir.ANSIMode
	}
	return ir.LegacyMode
}

// admitsNulls reports whether, of two equal types, from already allows every NULL member that to does.
func admitsNulls(from, to *types.Type) bool {
	if from == nil || from == to {
		return true
	}
	return (from.ElemNullable || !to.ElemNullable) && admitsNulls(from.Key, to.Key) && admitsNulls(from.Elem, to.Elem) &&
		slices.EqualFunc(from.Fields, to.Fields, func(f, g types.Field) bool {
			return (f.Nullable || !g.Nullable) && admitsNulls(f.Type, g.Type)
		})
}

// AllTo converts each expression to t.
func (r Rules) AllTo(exprs []ir.Expr, t *types.Type) []ir.Expr {
	converted := make([]ir.Expr, len(exprs))
	for i, e := range exprs {
		converted[i] = r.To(e, t)
	}
	return converted
}

// Cast returns the CAST that a query asks for, or the reason why it is not allowed.
func (r Rules) Cast(span ir.Span, e ir.Expr, t *types.Type) (ir.Expr, error) {
	if !r.CanCast(e.Type(), t) {
		return nil, errCannotCast(span, e.Type(), t)
	}
	return &ir.Cast{Span: span, Input: e, T: castResult(t), Mode: r.CastMode(e.Type(), t)}, nil
}

// TryCast returns the TRY_CAST that a query asks for, or the reason why it is not allowed. It has ANSI's rules in every dialect.
func TryCast(span ir.Span, e ir.Expr, t *types.Type) (ir.Expr, error) {
	var ansi Rules
	if !ansi.CanCast(e.Type(), t) || !keepsKeys(e.Type(), t) {
		return nil, errCannotCast(span, e.Type(), t)
	}
	return &ir.Cast{Span: span, Input: e, T: castResult(t), Mode: ir.TryMode}, nil
}

// castResult returns the type that a cast to t gives. It promises neither a length nor a member that is never NULL.
func castResult(t *types.Type) *types.Type {
	return types.WithNullableMembers(types.WithoutLengths(t))
}

func errCannotCast(span ir.Span, from, to *types.Type) error {
	class, hint := sqlerr.Class("DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION"), ""
	switch {
	case from.IsNumeric() && to.Kind == types.DateKind:
		class, hint = "DATATYPE_MISMATCH.CAST_WITH_FUNC_SUGGESTION", "use date_from_unix_date"
	case from.Kind == types.DateKind && to.IsNumeric():
		class, hint = "DATATYPE_MISMATCH.CAST_WITH_FUNC_SUGGESTION", "use unix_date"
	case canCastOnlyInLegacy(from, to):
		class, hint = "DATATYPE_MISMATCH.CAST_WITH_CONF_SUGGESTION", "CAST allows it with spark.sql.ansi.enabled=false"
	}
	return sqlerr.New(class, "cannot cast %s to %s", from.SQL(), to.SQL()).At(span).Suggest("%s", hint)
}

// keepsKeys reports whether a TRY_CAST is sure to leave every key of a map a value.
func keepsKeys(from, to *types.Type) bool {
	return !from.IsNested() || !to.IsNested() || allMembers(from, to, keepsKeys) && (from.Key == nil || !mayLoseKey(from.Key, to.Key))
}

// CanCast reports whether CAST may convert one type to the other.
func (r Rules) CanCast(from, to *types.Type) bool {
	countable := func(t *types.Type) bool { return t.Kind == types.BooleanKind || t.Kind == types.TimestampKind }
	switch {
	case IsVariant(from), IsVariant(to):
		return canCastVariant(from, to)
	case to.Kind == types.StringKind:
		return true
	case r.dialect.NonANSI && canCastOnlyInLegacy(from, to):
		return true
	case r.dialect.NonANSI && from.Key != nil && to.Key != nil && legacyCastMayLoseKey(from.Key, to.Key):
		return false
	case from.IsNested():
		return allMembers(from, to, r.CanCast)
	case from.Kind == types.StringKind:
		return to.Kind != types.NullKind && !to.IsNested()
	default:
		return r.CanStore(from, to) || from.IsNumeric() && countable(to) || countable(from) && to.IsNumeric() ||
			from.IsExact() && to.IsInterval() || (from.IsInterval() || from.Kind == types.TimeKind) && to.IsExact()
	}
}

// CanStore reports whether a value of one type may be inserted into a column of the other. Fields pair by position.
func (r Rules) CanStore(from, to *types.Type) bool {
	if from.IsNested() {
		return allMembers(from, to, r.CanStore)
	}
	return from.Kind == to.Kind || from.Kind == types.NullKind || to.Kind == types.StringKind ||
		from.IsNumeric() && to.IsNumeric() || from.IsDatetime() && to.IsDatetime()
}

// CanUpCast reports whether Spark takes every value of one type to be a value of the other.
func CanUpCast(from, to *types.Type) bool {
	isSeconds := func(a, b *types.Type) bool { return a.Kind == types.TimestampKind && b.Kind == types.BigIntKind }
	switch {
	case from.IsNested():
		return allMembers(from, to, CanUpCast)
	case from.Kind == types.DecimalKind && to.IsIntegral():
		return from.Scale == 0 && from.Precision < AsDecimal(to).Precision
	case to.Kind == types.DecimalKind && from.IsExact():
		return ir.CastCannotFail(from, to) && to.Scale >= from.Scale
	case from.IsNumeric() && to.IsNumeric():
		return from.Kind != types.DecimalKind && to.Kind != types.DecimalKind && !to.Kind.Precedes(from.Kind)
	default:
		return from.Kind == to.Kind || from.Kind == types.NullKind || to.Kind == types.StringKind ||
			from.IsDatetime() && to.IsTimestamp() || isSeconds(from, to) || isSeconds(to, from)
	}
}

// CanImplicitCast reports whether a function's parameter of type to accepts an argument of type from.
func (r Rules) CanImplicitCast(from, to *types.Type) bool {
	switch {
	case !r.dialect.NonANSI:
	case from.Kind == types.StringKind && (to.Kind == types.BooleanKind || to.IsInterval()):
		return false
	case from.Kind == types.CalendarKind && to.Kind == types.StringKind:
		return false
	}
	return r.CanStore(from, to) || from.Kind == types.StringKind && to.IsAtomic()
}

func allMembers(from, to *types.Type, allowed func(from, to *types.Type) bool) bool {
	switch {
	case from.Kind != to.Kind:
		return false
	case from.Kind == types.StructKind:
		return slices.EqualFunc(from.Fields, to.Fields, func(f, g types.Field) bool { return allowed(f.Type, g.Type) })
	default:
		return allowed(from.Elem, to.Elem) && (from.Key == nil || allowed(from.Key, to.Key))
	}
}
