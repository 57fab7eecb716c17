package cast

import (
	"time"

	"github.com/sqlc-go/sqlc-go/internal/base/variant"
	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

var builders = fn.Cache[*variant.Builder]{Prepare: func(string) (*variant.Builder, error) { return new(variant.Builder), nil }}

// VariantBuilder returns the worker's builder, which is empty.
func VariantBuilder(cx *fn.Context) *variant.Builder {
	b, _ := builders.Get(cx, "")
	b.Reset()
	return b
}

// ToVariant converts a value to a VARIANT, in which structs and maps are objects.
//
//sql:func $to_variant(v any) variant
func ToVariant(cx *fn.Context, v value.Packed, from *types.Type) (value.Packed, error) {
	b := VariantBuilder(cx)
	if err := variant.AddCell(b, value.Some(v), from); err != nil {
		return "", err
	}
	return b.Keep(&cx.Arena)
}

// FromVariant converts a variant, or a part of one. Its rules are ANSI's in every mode.
// With try, a value or a member that does not convert is NULL.
func FromVariant(cx *fn.Context, to *types.Type, v variant.Value, try bool) (value.Cell, error) {
	switch kind := v.Kind(); { // the commonest come first
	case kind == variant.String && to.Kind == types.StringKind:
		return value.Some(v.Bytes()), nil
	case kind == variant.Integer && to.Kind == types.BigIntKind:
		return value.Some(value.PackIn(&cx.Arena, v.Int())), nil
	case kind == variant.Integer && to.Kind == types.IntKind && v.Int() == int64(int32(v.Int())):
		return value.Some(value.PackIn(&cx.Arena, int32(v.Int()))), nil
	case kind == variant.Decimal && to.Kind == types.DecimalKind:
		if digits, fits := v.Decimal().Digits(to.Precision, to.Scale); fits {
			return caster{cx: cx}.packDigits(to, digits), nil
		}
	}
	return variantCaster{cx, try}.cell(to, v, 0)
}

type variantCaster struct {
	cx  *fn.Context
	try bool
}

func (c variantCaster) cell(to *types.Type, v variant.Value, depth int) (value.Cell, error) {
	switch kind := v.Kind(); {
	case kind == variant.Damaged:
		return value.Null, variant.ErrDamaged
	case to.Kind == types.VariantKind:
		packed, err := VariantBuilder(c.cx).Detach(&c.cx.Arena, v)
		return value.Some(packed), err
	case kind == variant.Null:
		return value.Null, nil
	case to.Kind == types.StringKind && kind == variant.UUID:
		return value.Some(c.cx.Keep(variant.Printer{}.AppendText(c.cx.Buffer(), v))), nil
	case to.Kind == types.StringKind && v.IsContainer():
		text, err := c.printer().Append(c.cx.Buffer(), v)
		return value.Some(c.cx.Keep(text)), err
	case kind == variant.Array && to.Kind == types.ArrayKind, kind == variant.Object && to.Kind == types.MapKind:
		return c.collection(to, v, depth)
	case kind == variant.Object && to.Kind == types.StructKind:
		return c.fields(to, v, depth)
	}
	if cell, ok := c.scalar(to, v); ok {
		return cell, nil
	}
	if c.try {
		return value.Null, nil
	}
	return value.Null, c.errInvalid(to, v)
}

func (c variantCaster) printer() variant.Printer {
	return variant.Printer{Zone: c.cx.Zone, Limits: &c.cx.Arena}
}

func (c variantCaster) errInvalid(to *types.Type, v variant.Value) error {
	text, err := c.printer().Append(nil, v)
	if err != nil {
		return err
	}
	return sqlerr.New("INVALID_VARIANT_CAST", "the VARIANT %s cannot be cast to %s", excerpt(string(text)), to.SQL()).
		Suggest("use try_cast or try_variant_get to get NULL")
}

func (c variantCaster) scalar(to *types.Type, v variant.Value) (value.Cell, bool) {
	scalar, from := v.Scalar(&c.cx.Arena)
	switch {
	case from == nil, to.IsNested():
		return value.Null, false
	case from == to:
		return value.Some(scalar), true
	case from.Kind == types.BigIntKind && to.IsIntegral():
		narrowed := scalar[:to.Layout().Width()]
		return value.Some(narrowed), narrowed.Int64() == scalar.Int64()
	case to.Kind == types.TimestampKind && (from.Kind == types.BooleanKind || from.IsExact() && !areSeconds(scalar, from)):
		return value.Null, false
	}
	cell, err := caster{cx: c.cx}.cell(to, scalar, from)
	return cell, err == nil && !cell.Null
}

// areSeconds reports whether an exact number of seconds fits a timestamp, which a plain cast does not ask.
func areSeconds(seconds value.Packed, t *types.Type) bool {
	micros, ok := seconds.Int128().Scaled(t.Scale).Round(microDigits, decimal.Down)
	return ok && micros.Unscaled().IsInt64()
}

// collection converts an array to an array, or an object to a map.
func (c variantCaster) collection(to *types.Type, v variant.Value, depth int) (value.Cell, error) {
	list, members := c.cx.NewList(), v.Members()
	err := members.Each(depth, func(name string, member variant.Value) error {
		if to.Kind == types.MapKind {
			list.Add(value.Some(name))
		}
		cell, err := c.cell(to.Elem, member, depth+1)
		list.Add(cell)
		return err
	})
	return value.Some(c.cx.KeepList(&list)), err
}

// fields takes each field of a struct from that of an object whose name is the same in case too.
func (c variantCaster) fields(to *types.Type, v variant.Value, depth int) (value.Cell, error) {
	list, members := c.cx.NewList(), v.Members()
	for i, field := range to.Fields {
		cell := value.Null
		place, err := members.Find(field.Name, i)
		if place >= 0 {
			cell, err = c.cell(field.Type, members.At(place), depth+1)
		}
		if err != nil {
			return value.Null, err
		}
		list.Add(cell)
	}
	return value.Some(c.cx.KeepList(&list)), nil
}

// appendVariant appends v as JSON. Every VARIANT is checked where it enters a query, so this fails only for text beyond 2 GiB.
func appendVariant(buf []byte, v value.Packed, zone *time.Location) []byte {
	buf, err := variant.AppendJSON(buf, string(v), zone)
	if err != nil {
		panic(err)
	}
	return buf
}
