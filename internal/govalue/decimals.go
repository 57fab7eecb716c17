package govalue

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// digits counts those of a decimal type before the point and after it.
type digits struct{ whole, fraction int }

func (d digits) covering(precision, scale int) digits {
	return digits{max(d.whole, precision-scale), max(d.fraction, scale)}
}

// decimalsArgument returns the argument for a slice of decimals. Its elements are DECIMAL(38,18), unless the values or
// the places need more digits on one side of the point, as the list for a DECIMAL(38,2) column does.
func decimalsArgument(values []decimal.Decimal) (Argument, error) {
	values = slices.Clone(values) // the caller may change them before they are used
	var own digits
	for _, v := range values {
		own = own.covering(v.Precision(), v.Scale())
	}
	choose := func(places []*types.Type) (*ir.Literal, error) {
		return literalAs(values, types.Array(own.elementType(places), false))
	}
	literal, err := choose(nil)
	return Argument{Literal: literal, Open: types.Array(types.Null, false), choose: choose}, err
}

// elementType returns the type of the elements of a list, which need d, in these places.
func (d digits) elementType(places []*types.Type) *types.Type {
	needed := d
	for _, place := range places {
		if place.Kind == types.ArrayKind && place.Elem.Kind == types.DecimalKind {
			needed = needed.covering(place.Elem.Precision, place.Elem.Scale)
		}
	}
	if needed.whole+needed.fraction > types.MaxPrecision {
		needed = d
	}
	const usualScale = 18
	return types.Decimal(types.MaxPrecision, max(min(usualScale, types.MaxPrecision-needed.whole), needed.fraction))
}
