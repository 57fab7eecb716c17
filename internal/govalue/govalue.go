// Package govalue converts between SQL values and Go values whose type is known only when the program runs.
package govalue

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/gotype"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Literal returns v as a constant. As in SQL, an int is an INT if it fits, and a decimal has just its own digits.
func Literal(v any) (*ir.Literal, error) {
	var t *types.Type
	switch v := v.(type) {
	case nil:
		return ir.Null(types.Null), nil
	case string:
		return ir.String(v), nil
	case int:
		if v == int(int32(v)) {
			return ir.Int(int32(v)), nil
		}
	case decimal.Decimal:
		t = types.Decimal(max(v.Precision(), v.Scale(), 1), v.Scale())
	case *decimal.Decimal:
		if v != nil {
			return Literal(*v)
		}
	}
	if t == nil {
		shape, err := gotype.Describe(gotype.Reflect(reflect.TypeOf(v)), "")
		if err != nil {
			return nil, err
		}
		if t = shape.SQL; t.Kind == types.StructKind && len(t.Fields) == 0 {
			return nil, fmt.Errorf("%T has no exported field", v)
		}
	}
	return literalAs(v, t)
}

func literalAs(v any, t *types.Type) (*ir.Literal, error) {
	cell, err := NewEncoder(t).Encode(new(fn.Context), v)
	cell.V = value.Packed(strings.Clone(string(cell.V)))
	return &ir.Literal{T: t, Cell: cell}, err
}

// Encoder packs values of any Go type that can hold one SQL type. It is for one goroutine.
type Encoder struct {
	t     *types.Type
	held  reflect.Value // a variable of the last Go type seen
	codec *gotype.Codec
}

// NewEncoder returns the encoder for t.
func NewEncoder(t *types.Type) *Encoder { return &Encoder{t: t} }

// Encode packs v. The cell may be a view of v's strings, or of cx's arena.
func (e *Encoder) Encode(cx *fn.Context, v any) (value.Cell, error) {
	if bytes, ok := v.([]byte); v == nil || ok && bytes == nil {
		return value.Null, nil
	}
	if goType := reflect.TypeOf(v); e.codec == nil || e.held.Type() != goType {
		codec, err := gotype.NewCodec(goType, e.t)
		if err != nil {
			return value.Null, err
		}
		e.held, e.codec = reflect.New(goType).Elem(), codec
	}
	e.held.Set(reflect.ValueOf(v))
	return e.codec.Encode(cx, e.held.Addr().UnsafePointer())
}

// Decoder returns a cell as a Go value that shares no memory with it, or nil for NULL.
type Decoder struct {
	Type   reflect.Type
	Decode func(cx *fn.Context, cell value.Cell) (any, error)
}

// Entry is a key of a map and its value.
type Entry = gotype.Entry[any, any]

var scalars = [...]func(*types.Type) Decoder{
	types.NullKind: scalar[string], types.BooleanKind: plain[bool],
	types.TinyIntKind: plain[int8], types.SmallIntKind: plain[int16], types.IntKind: plain[int32], types.BigIntKind: plain[int64],
	types.DecimalKind: scalar[decimal.Decimal], types.FloatKind: plain[float32], types.DoubleKind: plain[float64],
	types.StringKind: text, types.BinaryKind: scalar[[]byte],
	types.DateKind: scalar[time.Time], types.TimestampKind: timestamp, types.TimestampNTZKind: timestamp,
	types.YearMonthKind: scalar[gotype.Months], types.DayTimeKind: scalar[time.Duration], types.CalendarKind: scalar[value.Calendar],
	types.TimeKind: scalar[gotype.TimeOfDay], types.VariantKind: scalar[json.RawMessage],
}

// NewDecoder returns the decoder for t. An array or a struct becomes a []any, and a map a []Entry.
func NewDecoder(t *types.Type) Decoder {
	switch t.Kind {
	case types.ArrayKind, types.StructKind:
		return nested(func(members []any) []any { return members }, memberTypes(t)...)
	case types.MapKind:
		return nested(entriesOf, memberTypes(t)...)
	case types.NullKind, types.BooleanKind, types.TinyIntKind, types.SmallIntKind, types.IntKind, types.BigIntKind,
		types.DecimalKind, types.FloatKind, types.DoubleKind, types.StringKind, types.BinaryKind, types.DateKind,
		types.TimestampKind, types.TimestampNTZKind, types.YearMonthKind, types.DayTimeKind, types.CalendarKind,
		types.TimeKind, types.VariantKind:
	}
	return scalars[t.Kind](t)
}

// plain, text and timestamp are [scalar] for the most usual types, with one allocation less for each value.
func plain[T value.Fixed](*types.Type) Decoder {
	return Decoder{reflect.TypeFor[T](), func(_ *fn.Context, cell value.Cell) (any, error) {
		if cell.Null {
			return nil, nil
		}
		return value.Unpack[T](cell.V), nil
	}}
}

func text(*types.Type) Decoder {
	return Decoder{reflect.TypeFor[string](), func(cx *fn.Context, cell value.Cell) (any, error) {
		if cell.Null {
			return nil, nil
		}
		return cx.Lasting(string(cell.V)), nil
	}}
}

func timestamp(t *types.Type) Decoder {
	return Decoder{reflect.TypeFor[time.Time](), func(cx *fn.Context, cell value.Cell) (any, error) {
		switch {
		case cell.Null:
			return nil, nil
		case t.Kind == types.TimestampNTZKind:
			return gotype.TimestampTime(cell.V.Int64(), time.UTC), nil
		default:
			return gotype.TimestampTime(cell.V.Int64(), cx.Zone), nil
		}
	}}
}

func scalar[T any](t *types.Type) Decoder {
	codec := gotype.For[T](t)
	return Decoder{reflect.TypeFor[T](), func(cx *fn.Context, cell value.Cell) (any, error) {
		if cell.Null {
			return nil, nil
		}
		var v T
		err := codec.Decode(cx, cell, &v)
		return v, err
	}}
}

// nested decodes a list whose cells have the member types in turn.
func nested[T any](finish func([]any) T, memberTypes ...*types.Type) Decoder {
	decoders := make([]Decoder, len(memberTypes))
	for i, t := range memberTypes {
		decoders[i] = NewDecoder(t)
	}
	return Decoder{reflect.TypeFor[T](), func(cx *fn.Context, cell value.Cell) (_ any, err error) {
		if cell.Null {
			return nil, nil
		}
		members := make([]any, value.List(cell.V).Len())
		for i, member := range value.List(cell.V).All() {
			if members[i], err = decoders[i%len(decoders)].Decode(cx, member); err != nil {
				return nil, fmt.Errorf("member %d: %w", i+1, err)
			}
		}
		return finish(members), nil
	}}
}

func entriesOf(members []any) []Entry {
	entries := make([]Entry, len(members)/2)
	for i := range entries {
		entries[i] = Entry{Key: members[2*i], Value: members[2*i+1]}
	}
	return entries
}
