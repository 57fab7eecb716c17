package format

import (
	"reflect"
	"strconv"
	"strings"
	"sync"
)

// wireType is the type of a value in the compact protocol. A field that is a bool has its value in its type.
type wireType byte

const (
	wireStop wireType = iota
	wireTrue
	wireFalse
	wireInt8
	wireInt16
	wireInt32
	wireInt64
	wireDouble
	wireBinary
	wireList
	wireSet
	wireMap
	wireStruct
	wireUUID
)

// longList stands in a list's header for a size that follows it.
const longList = 15

// shape is what the protocol needs to know of a Go type, or of a pointer to it.
type shape struct {
	wire    wireType // wireTrue for any bool
	element *shape   // of a list

	// These are for a struct.
	fields   []field // in order of their numbers
	byNumber [maxFields]*field
	required uint32 // a bit for the number of each field that must be there
}

// maxFields is above the number of every field that is declared.
const maxFields = 32

type field struct {
	*shape
	name          string
	number, index int
	isRequired    bool
}

var shapes sync.Map // by reflect.Type

func shapeOf(t reflect.Type) *shape {
	known, ok := shapes.Load(t)
	if !ok {
		known, _ = shapes.LoadOrStore(t, newShape(t))
	}
	return known.(*shape)
}

var scalarWires = map[reflect.Kind]wireType{
	reflect.Bool: wireTrue, reflect.Int8: wireInt8, reflect.Int32: wireInt32, reflect.Int64: wireInt64, reflect.String: wireBinary,
}

func newShape(t reflect.Type) *shape {
	switch {
	case t.Kind() == reflect.Pointer:
		return newShape(t.Elem())
	case t.Kind() == reflect.Struct:
		return newStructShape(t)
	case t == reflect.TypeFor[[]byte]():
		return &shape{wire: wireBinary}
	case t.Kind() == reflect.Slice:
		return &shape{wire: wireList, element: newShape(t.Elem())}
	default:
		return &shape{wire: scalarWires[t.Kind()]}
	}
}

func newStructShape(t reflect.Type) *shape {
	s := &shape{wire: wireStruct, fields: make([]field, t.NumField())}
	for i := range s.fields {
		declared := t.Field(i)
		digits, isRequired := strings.CutSuffix(declared.Tag.Get("thrift"), ",required")
		number, err := strconv.Atoi(digits)
		if err != nil {
			panic(err)
		}
		s.fields[i] = field{newShape(declared.Type), t.Name() + "." + declared.Name, number, i, isRequired}
		s.byNumber[number] = &s.fields[i]
		if isRequired {
			s.required |= 1 << number
		}
	}
	return s
}
