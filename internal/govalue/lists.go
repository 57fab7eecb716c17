package govalue

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/gotype"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// listArgument returns the argument for a slice whose elements may each stand for several SQL types.
func listArgument(slice reflect.Value, shape *gotype.Shape) (Argument, error) {
	elements := make([]Argument, slice.Len())
	for i := range elements {
		var err error
		if elements[i], err = ArgumentOf(slice.Index(i).Interface()); err != nil {
			return Argument{}, fmt.Errorf("element %d: %w", i, err)
		}
	}
	choose := func(places []*types.Type) (*ir.Literal, error) {
		var inner []*types.Type
		for _, place := range places {
			if place.Kind == types.ArrayKind {
				inner = append(inner, place.Elem)
			}
		}
		literals, err := elementsFor(elements, inner)
		if err != nil {
			return nil, err
		}
		t := shape.Elem.SQL // of a list with no values
		if i := slices.IndexFunc(inner, shape.Elem.Holds); i >= 0 && inner[i].Kind != types.NullKind {
			t = inner[i]
		}
		return listOf(literals, types.Array(t, shape.Elem.Nullable()), places)
	}
	literal, err := choose(nil)
	return Argument{Literal: literal, Open: types.Array(types.Null, shape.Elem.Nullable()), choose: choose}, err
}

// elementsFor makes all the times of a list instants if one is.
func elementsFor(elements []Argument, places []*types.Type) (_ []*ir.Literal, err error) {
	literals := make([]*ir.Literal, len(elements))
	for i, element := range elements {
		if literals[i], err = element.For(places...); err != nil {
			return nil, fmt.Errorf("element %d: %w", i, err)
		}
		if isTimestamp(literals[i].T) && !callsFor(places, types.TimestampKind) {
			return elementsFor(elements, append(slices.Clip(places), types.Timestamp))
		}
	}
	return literals, nil
}

// listOf returns an array of the type that the literals have, or of type t if all are NULL.
func listOf(literals []*ir.Literal, t *types.Type, places []*types.Type) (*ir.Literal, error) {
	var elem *types.Type
	nullable := t.ElemNullable
	cells := make([]value.Cell, len(literals))
	for i, literal := range literals {
		cells[i] = literal.Cell
		switch {
		case literal.Null:
			nullable = true
		case elem == nil:
			elem = literal.T
		case !elem.Equal(literal.T) && (elem.Kind != types.DecimalKind || literal.T.Kind != types.DecimalKind):
			return nil, fmt.Errorf("element %d is %s, and an earlier one is %s", i, literal.T.SQL(), elem.SQL())
		}
	}
	if elem == nil {
		elem = t.Elem
	} else if elem.Kind == types.DecimalKind {
		return decimalListOf(literals, nullable, places)
	}
	return &ir.Literal{T: types.Array(elem, nullable), Cell: value.Some(value.ListOf(cells...))}, nil
}

func decimalListOf(literals []*ir.Literal, nullable bool, places []*types.Type) (*ir.Literal, error) {
	var own digits
	numbers := make([]*decimal.Decimal, len(literals))
	for i, literal := range literals {
		if !literal.Null {
			numbers[i] = new(literal.V.Int128().Scaled(literal.T.Scale))
			own = own.covering(literal.T.Precision, literal.T.Scale)
		}
	}
	return literalAs(numbers, types.Array(own.elementType(places), nullable))
}
