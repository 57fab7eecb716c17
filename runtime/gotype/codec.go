package gotype

import (
	"reflect"
	"unsafe"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Codec moves values between one Go type and one SQL type. It is safe for concurrent use.
type Codec struct {
	// Encode packs the Go value at from. The cell may be a view of that value's strings, or of cx's arena.
	Encode func(cx *fn.Context, from unsafe.Pointer) (value.Cell, error)

	set      setter
	setNull  func(to unsafe.Pointer) error // for a type that only its methods can make NULL
	shape    *Shape
	nullable bool
}

// setter makes the zero Go value at to a copy of v.
type setter = func(cx *fn.Context, v value.Packed, to unsafe.Pointer) error

// NewCodec returns the codec between two types. If t is nil, it is the SQL type that the Go type has by default.
func NewCodec(goType reflect.Type, t *types.Type) (*Codec, error) { return chosenCodec(goType, "", t) }

func chosenCodec(goType reflect.Type, choice string, t *types.Type) (*Codec, error) {
	shape, err := Describe(Reflect(goType), choice)
	if err != nil {
		return nil, sqlerr.From(err, Mismatch)
	}
	if t == nil {
		t = shape.SQL
	}
	if !shape.Holds(t) {
		return nil, errCannotHold(shape, t)
	}
	return newCodec(shape, t), nil
}

func errCannotHold(s *Shape, t *types.Type) error {
	return sqlerr.New(Mismatch, "the Go type %s cannot stand for %s", s.Go, t.SQL())
}

// Decode sets the zero Go value at to, which then shares no memory that is reused. A NULL leaves a pointer, a slice
// or a map nil; an empty slice or map is not nil.
func (c *Codec) Decode(cx *fn.Context, cell value.Cell, to unsafe.Pointer) error {
	switch {
	case !cell.Null:
		return c.set(cx, cell.V, to)
	case c.nullable:
		return nil
	case c.setNull != nil:
		return c.setNull(to)
	default:
		return errRange("NULL", c.shape.Go)
	}
}

func newCodec(s *Shape, t *types.Type) *Codec {
	c := &Codec{shape: s, nullable: s.TakesNull()}
	switch {
	case t.Kind == types.NullKind:
		c.Encode = func(*fn.Context, unsafe.Pointer) (value.Cell, error) { return value.Null, nil }
	case s.usesMethods(t):
		c.standard(t)
	case s.Form == Pointer:
		c.pointer(newCodec(s.Elem, t))
	case s.Form == Optional:
		c.optional(newCodec(s.Elem, t))
	case s.Form == Defined:
		c.defined(newCodec(s.Elem, t))
	case s.Form == Struct:
		c.structure(t)
	case s.Form == Map:
		c.goMap(t)
	case s.Form == Slice || s.Form == Entries:
		c.slice(t)
	default:
		c.scalar(t)
	}
	return c
}

func (c *Codec) pointer(elem *Codec) {
	target := elem.shape.reflectType()
	c.Encode = func(cx *fn.Context, from unsafe.Pointer) (value.Cell, error) {
		if from = *(*unsafe.Pointer)(from); from == nil {
			return value.Null, nil
		}
		return elem.Encode(cx, from)
	}
	c.set = func(cx *fn.Context, v value.Packed, to unsafe.Pointer) error {
		made := reflect.New(target).UnsafePointer()
		*(*unsafe.Pointer)(to) = made
		return elem.set(cx, v, made)
	}
}

func (c *Codec) optional(elem *Codec) {
	valid := c.shape.reflectType().Field(1).Offset
	c.Encode = func(cx *fn.Context, from unsafe.Pointer) (value.Cell, error) {
		if !*(*bool)(unsafe.Add(from, valid)) {
			return value.Null, nil
		}
		return elem.Encode(cx, from)
	}
	c.set = func(cx *fn.Context, v value.Packed, to unsafe.Pointer) error {
		*(*bool)(unsafe.Add(to, valid)) = true
		return elem.set(cx, v, to)
	}
}

// Typed is a Codec for values of type T.
type Typed[T any] struct {
	codec *Codec
	err   error
}

// For returns the codec between T and t. If there is none, its methods say why.
func For[T any](t *types.Type) Typed[T] {
	codec, err := NewCodec(reflect.TypeFor[T](), t)
	return Typed[T]{codec, err}
}

// ByMethods is [For] under the tag `sqltype:"methods"`.
func ByMethods[T any](t *types.Type) Typed[T] {
	codec, err := chosenCodec(reflect.TypeFor[T](), byMethods, t)
	return Typed[T]{codec, err}
}

// Encode is [Codec.Encode].
func (c Typed[T]) Encode(cx *fn.Context, from *T) (value.Cell, error) {
	if c.err != nil {
		return value.Null, c.err
	}
	return c.codec.Encode(cx, unsafe.Pointer(from))
}

// Decode is [Codec.Decode].
func (c Typed[T]) Decode(cx *fn.Context, cell value.Cell, to *T) error {
	if c.err != nil {
		return c.err
	}
	return c.codec.Decode(cx, cell, unsafe.Pointer(to))
}
