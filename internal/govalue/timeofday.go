package govalue

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/gotype"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

func isTimeOfDay(t *types.Type) bool { return t.Kind == types.TimeKind }

// isTimesOfDay reports whether t is a TIME or an array of them.
func isTimesOfDay(t *types.Type) bool {
	return isTimeOfDay(t) || t.Kind == types.ArrayKind && isTimeOfDay(t.Elem)
}

// timeOfDayArgument returns the argument for a TIME or an array of them. Since two precisions do not mix, it takes that of
// its place. Like text that is cast, it keeps all its digits.
func timeOfDayArgument(literal *ir.Literal) Argument {
	shaped := func(t *types.Type) *types.Type {
		if literal.T.Kind == types.ArrayKind {
			return types.Array(t, literal.T.ElemNullable)
		}
		return t
	}
	choose := func(places []*types.Type) (*ir.Literal, error) {
		for _, place := range places {
			if place.Kind == types.ArrayKind {
				place = place.Elem
			}
			if isTimeOfDay(place) {
				return &ir.Literal{T: shaped(place), Cell: literal.Cell}, nil
			}
		}
		return literal, nil
	}
	return Argument{Literal: literal, Open: shaped(types.Null), choose: choose}
}

// timeOfDayFor reads text as the TIME that one of the places calls for.
func timeOfDayFor(text string, places []*types.Type) (*ir.Literal, error) {
	var clock gotype.TimeOfDay
	if err := clock.UnmarshalText([]byte(text)); err != nil {
		return nil, err
	}
	return literalAs(clock, places[slices.IndexFunc(places, isTimeOfDay)])
}
