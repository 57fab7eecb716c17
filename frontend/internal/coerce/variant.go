package coerce

import "github.com/sqlc-go/sqlc-go/runtime/types"

// IsVariant reports whether t is VARIANT.
func IsVariant(t *types.Type) bool { return t.Kind == types.VariantKind }

// FitsVariant reports whether values of t have a form as a VARIANT, in which structs and maps are objects.
func FitsVariant(t *types.Type) bool {
	return !t.Contains(func(t *types.Type) bool { return t.Kind == types.TimeKind }) && canCastFromVariant(t)
}

func canCastFromVariant(to *types.Type) bool {
	return !to.Contains(func(t *types.Type) bool {
		isScalar := t.IsAtomic() && !t.IsInterval()
		return !isScalar && !t.IsNested() || t.Key != nil && t.Key.Kind != types.StringKind
	})
}

// canCastVariant is CanCast where one type is VARIANT, in any mode. An object has no order, so a struct or a map takes to_variant_object.
func canCastVariant(from, to *types.Type) bool {
	if IsVariant(from) {
		return canCastFromVariant(to)
	}
	isObject := func(t *types.Type) bool { return t.Kind == types.StructKind || t.Kind == types.MapKind }
	return from.Kind == types.NullKind || FitsVariant(from) && !from.Contains(isObject)
}
