package govalue

import (
	"database/sql/driver"
	"reflect"

	"github.com/sqlc-go/sqlc-go/frontend/analyzer"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/gotype"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Argument is a Go value that a query is given. Some stand for several SQL types: a time may be a DATE, and a UUID
// may be text or bytes. The places where such a value is used choose.
type Argument struct {
	// Literal is the value where no place calls for a type.
	*ir.Literal
	// Open is its type, with that of NULL wherever there is a choice. It is nil if there is none.
	Open *types.Type

	choose func(places []*types.Type) (*ir.Literal, error)
}

// For returns the value for places that call for these types.
func (a Argument) For(places ...*types.Type) (*ir.Literal, error) {
	if a.Open == nil {
		return a.Literal, nil
	}
	return a.choose(places)
}

// Expr returns the argument as the analyzer takes it.
func (a Argument) Expr() ir.Expr {
	if a.Open == nil {
		return a.Literal
	}
	return &analyzer.Argument{Literal: a.Literal, Open: a.Open, For: func(places []*types.Type) (ir.Expr, error) { return a.For(places...) }}
}

// ArgumentOf maps v as package gotype does. Where its form does not fit, it stands for its Value or its text.
func ArgumentOf(v any) (Argument, error) {
	switch v := v.(type) {
	case Argument:
		return v, nil
	case []decimal.Decimal:
		return decimalsArgument(v)
	case nil:
		return formArgument(v)
	}
	shape, err := describe(v)
	valuer, isValuer := v.(driver.Valuer)
	switch {
	case err != nil && isValuer:
		return valuerArgument(valuer)
	case err != nil:
		return Argument{}, err
	case !hasMethods(shape):
		return formArgument(v)
	default:
		return methodsArgument(v, shape)
	}
}

// formArgument returns the argument for v as it is made, whatever methods it has.
func formArgument(v any) (Argument, error) {
	literal, err := Literal(v)
	if err == nil && isTimesOfDay(literal.T) {
		return timeOfDayArgument(literal), nil
	}
	if err != nil || !literal.T.Contains(isTimestamp) {
		return Argument{Literal: literal}, err
	}
	return timeArgument(v, literal)
}

// describe returns the shape of v's type, or of the type that it points to.
func describe(v any) (*gotype.Shape, error) {
	t := reflect.TypeOf(v)
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return gotype.Describe(gotype.Reflect(t), "")
}
