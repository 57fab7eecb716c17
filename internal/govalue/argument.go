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

// ArgumentOf maps v as package gotype does. A driver.Valuer that has no such mapping stands for its Value.
func ArgumentOf(v any) (Argument, error) {
	switch v := v.(type) {
	case Argument:
		return v, nil
	case []decimal.Decimal:
		return decimalsArgument(v)
	case driver.Valuer:
		shape, err := describe(v)
		if err != nil {
			return valuerArgument(v)
		}
		if shape.Form == gotype.ByteArray {
			return uuidArgument(v)
		}
	}
	literal, err := Literal(v)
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
