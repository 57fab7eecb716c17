package textfmt

import "github.com/sqlc-go/sqlc-go/runtime/types"

// Widen returns the type that inference gives a column in which it has seen scalars of two types.
// The NULL type stands for nothing seen, and STRING holds anything.
func Widen(a, b *types.Type) *types.Type {
	if b.Kind.Precedes(a.Kind) {
		a, b = b, a
	}
	switch {
	case a.Kind == types.NullKind, a.Equal(b):
		return b
	case a.IsNumeric() && b.Kind == types.DecimalKind:
		scale := max(a.Scale, b.Scale)
		if precision := max(wholeDigits(a), wholeDigits(b)) + scale; precision <= types.MaxPrecision {
			return types.Decimal(precision, scale)
		}
		return types.Double
	case a.IsNumeric() && b.IsNumeric(), a.Kind == types.DateKind && b.Kind == types.TimestampKind:
		return b
	default:
		return types.String
	}
}

// wholeDigits returns the digits before the point of the decimal that Spark widens t to.
func wholeDigits(t *types.Type) int {
	switch t.Kind {
	case types.IntKind:
		return 10
	case types.BigIntKind:
		return 20
	default:
		return t.Precision - t.Scale
	}
}
