package coerce

import (
	"cmp"
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// To converts e to t without asking whether that is allowed. It returns e itself if it has that type.
func To(e ir.Expr, t *types.Type) ir.Expr { return Within(ir.Span{}, e, t) }

// Within is To for an operand. A column has no place in the SQL, so a failure to convert one is shown at its operator's.
func Within(span ir.Span, e ir.Expr, t *types.Type) ir.Expr {
	switch {
	case e.Type().Equal(t) && admitsNulls(e.Type(), t):
		return e
	case e.Type().Kind == types.NullKind && ir.IsNullLiteral(e):
		return ir.Null(t)
	default:
		return &ir.Cast{Span: cmp.Or(e.Where(), span), Input: e, T: t}
	}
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
func AllTo(exprs []ir.Expr, t *types.Type) []ir.Expr {
	converted := make([]ir.Expr, len(exprs))
	for i, e := range exprs {
		converted[i] = To(e, t)
	}
	return converted
}

// Cast returns the CAST or TRY_CAST that a query asks for, or the reason why it is not allowed.
func Cast(span ir.Span, e ir.Expr, t *types.Type, try bool) (ir.Expr, error) {
	from := e.Type()
	if CanCast(from, t) && (!try || keepsKeys(from, t)) {
		return &ir.Cast{Span: span, Input: e, T: nullableMembers(types.WithoutLengths(t)), Try: try}, nil
	}
	class, hint := sqlerr.Class("DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION"), ""
	switch {
	case from.IsNumeric() && t.Kind == types.DateKind:
		class, hint = "DATATYPE_MISMATCH.CAST_WITH_FUNC_SUGGESTION", "use date_from_unix_date"
	case from.Kind == types.DateKind && t.IsNumeric():
		class, hint = "DATATYPE_MISMATCH.CAST_WITH_FUNC_SUGGESTION", "use unix_date"
	}
	return nil, sqlerr.New(class, "cannot cast %s to %s", from.SQL(), t.SQL()).At(span).Suggest("%s", hint)
}

// nullableMembers returns t with every member, at any depth, allowed to be NULL. A cast promises no more.
func nullableMembers(t *types.Type) *types.Type {
	if t == nil || !t.IsNested() {
		return t
	}
	result := types.Type{Kind: t.Kind, Key: nullableMembers(t.Key), Elem: nullableMembers(t.Elem), ElemNullable: t.Elem != nil}
	for _, f := range t.Fields {
		result.Fields = append(result.Fields, types.Field{Name: f.Name, Type: nullableMembers(f.Type), Nullable: true})
	}
	return &result
}

// keepsKeys reports whether a TRY_CAST is sure to leave every key of a map a value.
func keepsKeys(from, to *types.Type) bool {
	return !from.IsNested() || !to.IsNested() || allMembers(from, to, keepsKeys) && (from.Key == nil || !mayLoseKey(from.Key, to.Key))
}

// CanCast reports whether CAST may convert one type to the other.
func CanCast(from, to *types.Type) bool {
	exact := func(t *types.Type) bool { return t.IsIntegral() || t.Kind == types.DecimalKind }
	countable := func(t *types.Type) bool { return t.Kind == types.BooleanKind || t.Kind == types.TimestampKind }
	switch {
	case to.Kind == types.StringKind:
		return true
	case from.IsNested():
		return allMembers(from, to, CanCast)
	case from.Kind == types.StringKind:
		return to.Kind != types.NullKind && !to.IsNested()
	default:
		return CanStore(from, to) || from.IsNumeric() && countable(to) || countable(from) && to.IsNumeric() ||
			exact(from) && IsInterval(to) || IsInterval(from) && exact(to)
	}
}

// CanStore reports whether a value of one type may be inserted into a column of the other. Fields pair by position.
func CanStore(from, to *types.Type) bool {
	if from.IsNested() {
		return allMembers(from, to, CanStore)
	}
	return from.Kind == to.Kind || from.Kind == types.NullKind || to.Kind == types.StringKind ||
		from.IsNumeric() && to.IsNumeric() || IsDatetime(from) && IsDatetime(to)
}

// CanUpCast reports whether Spark takes every value of one type to be a value of the other.
func CanUpCast(from, to *types.Type) bool {
	exact := func(t *types.Type) bool { return t.IsIntegral() || t.Kind == types.DecimalKind }
	isSeconds := func(a, b *types.Type) bool { return a.Kind == types.TimestampKind && b.Kind == types.BigIntKind }
	switch {
	case from.IsNested():
		return allMembers(from, to, CanUpCast)
	case from.Kind == types.DecimalKind && to.IsIntegral():
		return from.Scale == 0 && from.Precision < AsDecimal(to).Precision
	case to.Kind == types.DecimalKind && exact(from):
		return ir.CastCannotFail(from, to) && to.Scale >= from.Scale
	case from.IsNumeric() && to.IsNumeric():
		return from.Kind != types.DecimalKind && to.Kind != types.DecimalKind && from.Kind <= to.Kind
	default:
		return from.Kind == to.Kind || from.Kind == types.NullKind || to.Kind == types.StringKind ||
			IsDatetime(from) && IsTimestamp(to) || isSeconds(from, to) || isSeconds(to, from)
	}
}

// CanImplicitCast reports whether a function's parameter of type to accepts an argument of type from.
func CanImplicitCast(from, to *types.Type) bool {
	return CanStore(from, to) || from.Kind == types.StringKind && isAtomic(to)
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
