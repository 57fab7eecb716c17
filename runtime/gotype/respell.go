package gotype

import (
	"reflect"
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Respelling passes the values of a column that has come as text through the methods of its field. They may refuse a
// value, and give it back in the spelling that a parameter of the same type has.
type Respelling struct {
	// From is the type that the text is to be read as.
	From *types.Type
	// Apply takes a value of that type, and returns one of the column's. It may be a view of cx's arena.
	Apply respell
}

type respell = func(cx *fn.Context, v value.Packed) (value.Cell, error)

// RespellingOf returns that of a column by its field in T, or nil if no field converts itself for it.
func RespellingOf[T any](column types.Field) *Respelling {
	m, err := rowTypeOf(reflect.TypeFor[T]()).member(column)
	if err != nil { // a declaration may have columns that T has not
		return nil
	}
	shape := m.shape
	for shape.Form == Pointer || shape.Form == Optional && !shape.usesMethods(column.Type) {
		shape = shape.Elem
	}
	// Text has a UUID's digits, and not its bytes.
	if column.Type.Kind == types.BinaryKind && shape.Form == ByteArray && shape.Methods.GoBothWays() {
		return &Respelling{From: types.String, Apply: shape.roundTrip(types.String, column.Type)}
	}
	if apply := shape.respeller(column.Type); apply != nil {
		return &Respelling{From: column.Type, Apply: apply}
	}
	return nil
}

// respeller returns nil if reading a t calls no method.
func (s *Shape) respeller(t *types.Type) respell {
	switch {
	case t.Kind == types.NullKind:
		return nil
	case s.usesMethods(t):
		return s.methodRespeller(t)
	case s.Form == Defined:
		return s.roundTrip(t, t)
	case s.wrapsElem():
		return s.Elem.respeller(t)
	case s.Form == Slice:
		return respellMembers(t, s.Elem.respeller(t.Elem))
	case s.Form == Map, s.Form == Entries:
		return respellMembers(t, s.Key.respeller(t.Key), s.Elem.respeller(t.Elem))
	case s.Form == Struct:
		var fields []respell
		for _, f := range t.Fields {
			fields = append(fields, s.Fields[FindField(s.Fields, f.Name)].respeller(f.Type))
		}
		return respellMembers(t, fields...)
	default:
		return nil
	}
}

// methodRespeller only checks the values of a type that cannot give them back.
func (s *Shape) methodRespeller(t *types.Type) respell {
	methods := s.MethodsFor(t)
	switch {
	case methods&(Scanner|TextUnmarshaler) == 0:
		return nil
	case methods&(Valuer|TextMarshaler) != 0:
		return s.roundTrip(t, t)
	}
	codec := newCodec(s, t)
	return func(cx *fn.Context, v value.Packed) (value.Cell, error) {
		return value.Cell{V: v}, codec.set(cx, v, reflect.New(s.reflectType()).UnsafePointer())
	}
}

// roundTrip reads a value of one SQL type into the Go type, and writes it as another.
func (s *Shape) roundTrip(from, to *types.Type) respell {
	reader, writer := newCodec(s, from), newCodec(s, to)
	return func(cx *fn.Context, v value.Packed) (value.Cell, error) {
		held := reflect.New(s.reflectType()).UnsafePointer()
		if err := reader.set(cx, v, held); err != nil {
			return value.Null, err
		}
		return writer.Encode(cx, held)
	}
}

// respellMembers takes the respellers of the members of a nested type, which repeat along an array or a map.
func respellMembers(t *types.Type, members ...respell) respell {
	if !slices.ContainsFunc(members, func(r respell) bool { return r != nil }) {
		return nil
	}
	return func(cx *fn.Context, v value.Packed) (_ value.Cell, err error) {
		list := cx.NewList()
		for i, cell := range value.List(v).All() {
			if apply := members[i%len(members)]; apply != nil && !cell.Null {
				if cell, err = apply(cx, cell.V); err != nil {
					return value.Null, err
				}
				if cell.Null && !mayBeNullAt(t, i) {
					return value.Null, errNull
				}
			}
			list.Add(cell)
		}
		kept := cx.KeepList(&list)
		if t.Kind == types.MapKind {
			_, err = keyOrder(kept, t.Key)
		}
		return value.Some(kept), err
	}
}

func mayBeNullAt(t *types.Type, member int) bool {
	switch {
	case t.Kind == types.StructKind:
		return t.Fields[member].Nullable
	case t.Kind == types.MapKind && member%2 == 0:
		return false
	default:
		return t.ElemNullable
	}
}
