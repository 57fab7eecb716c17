package types

// CastIgnoresMode reports whether a cast between two types that are not nested is the same in non-ANSI mode, errors and all.
func CastIgnoresMode(from, to *Type) bool {
	switch {
	case to.IsInterval():
		return true
	case from.IsDatetime():
		return to.IsDatetime()
	case from.Kind == TimeKind:
		return !to.IsNumeric()
	default:
		return from.Kind != StringKind && from.Kind != BooleanKind && !from.IsNumeric()
	}
}
