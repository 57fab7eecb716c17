package govalue

import (
	"reflect"
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/gotype"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// hasMethods reports whether a value, or each element of a slice, may stand for what its methods give.
func hasMethods(shape *gotype.Shape) bool {
	switch shape.Form {
	case gotype.Pointer, gotype.Optional, gotype.Slice:
		return givesValue(shape) || hasMethods(shape.Elem)
	default:
		return givesValue(shape)
	}
}

func givesValue(shape *gotype.Shape) bool {
	return shape.Methods&(gotype.Valuer|gotype.TextMarshaler|gotype.RawText) != 0
}

// methodsArgument returns the argument for a value for whose shape [hasMethods] is true. The shape has no pointers around it.
func methodsArgument(v any, shape *gotype.Shape) (Argument, error) {
	held := reflect.ValueOf(v)
	for held.Kind() == reflect.Pointer {
		held = held.Elem()
	}
	switch {
	case !held.IsValid(), shape.Form == gotype.Optional && !held.Field(1).Bool():
		return nullArgument(shape), nil
	case shape.Form == gotype.Optional && hasMethods(shape.Elem):
		return ArgumentOf(held.Field(0).Interface())
	case !givesValue(shape):
		return listArgument(held, shape)
	}
	// The methods are called now, since the caller may change the value before it is used.
	other := converted(held, shape, shape.Methods)
	text := other
	if forText := shape.MethodsFor(types.String); forText != shape.Methods {
		text = converted(held, shape, forText)
	}
	form, err := other.given, other.err
	if shape.Form != gotype.Opaque {
		form, err = formArgument(v)
	}
	if err != nil {
		return Argument{}, err
	}
	choose := func(places []*types.Type) (*ir.Literal, error) {
		switch {
		case slices.ContainsFunc(places, shape.FormHolds), !slices.ContainsFunc(places, shape.MethodsHold):
			return form.For(places...)
		case callsFor(places, types.VariantKind), callsFor(places, types.TimeKind):
			return text.parsedFor(places)
		case callsFor(places, types.StringKind):
			return text.orElse(form, places)
		default:
			return other.orElse(form, places)
		}
	}
	return Argument{Literal: form.Literal, Open: types.Null, choose: choose}, nil
}

// nullArgument returns a NULL of a type that the places call for and the Go type holds.
func nullArgument(shape *gotype.Shape) Argument {
	choose := func(places []*types.Type) (*ir.Literal, error) {
		if i := slices.IndexFunc(places, shape.Holds); i >= 0 {
			return ir.Null(places[i]), nil
		}
		return ir.Null(shape.SQL), nil
	}
	return Argument{Literal: ir.Null(shape.SQL), Open: types.Null, choose: choose}
}

// conversion is what a value's method has given. Its error counts only if a place calls for it.
type conversion struct {
	given Argument
	err   error
}

func converted(held reflect.Value, shape *gotype.Shape, methods gotype.Methods) conversion {
	pointer := reflect.New(held.Type())
	pointer.Elem().Set(held)
	given, err := gotype.DriverValue(pointer, methods)
	if err != nil {
		return conversion{err: err}
	}
	if bytes, isBytes := given.([]byte); isBytes {
		c, err := bytesArgument(bytes)
		return conversion{c, err}
	}
	c, err := givenArgument(given, shape.Methods.Has(gotype.Signed))
	return conversion{c, err}
}

// orElse returns what was given if one of the places is for such a value, and otherwise the value in its own form.
func (c conversion) orElse(form Argument, places []*types.Type) (*ir.Literal, error) {
	if c.err != nil {
		return nil, c.err
	}
	literal, err := c.given.For(places...)
	if err != nil || literal.Null {
		return literal, err
	}
	suits := func(place *types.Type) bool {
		t := literal.T
		return t.Kind == place.Kind || t.IsNumeric() && place.IsNumeric() || place.IsDatetime() && (t.IsDatetime() || t.Kind == types.StringKind)
	}
	if slices.ContainsFunc(places, suits) {
		return literal, nil
	}
	return form.For(places...)
}

// parsedFor reads the text that was given as the TIME, or the JSON of the VARIANT, that the places call for.
func (c conversion) parsedFor(places []*types.Type) (*ir.Literal, error) {
	if c.err != nil {
		return nil, c.err
	}
	text, err := c.given.For(types.String)
	switch {
	case err != nil:
		return nil, err
	case text.Null:
		return ir.Null(types.Null), nil
	case text.T.Kind != types.StringKind:
		return text, nil
	case callsFor(places, types.TimeKind):
		return timeOfDayFor(string(text.V), places)
	default:
		return literalAs(string(text.V), types.Variant)
	}
}

// bytesArgument returns the argument for the bytes that a Value gives. They are often JSON, so they are text where that is called for.
func bytesArgument(given []byte) (Argument, error) {
	bytes, err := Literal(given)
	if err != nil {
		return Argument{}, err
	}
	choose := func(places []*types.Type) (*ir.Literal, error) {
		if callsFor(places, types.StringKind) && !callsFor(places, types.BinaryKind) {
			return &ir.Literal{T: types.String, Cell: bytes.Cell}, nil
		}
		return bytes, nil
	}
	return Argument{Literal: bytes, Open: types.Null, choose: choose}, nil
}
