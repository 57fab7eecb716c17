package xml

import (
	"cmp"

	"github.com/sqlc-go/sqlc-go/internal/base/variant"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// variantMember writes a variant that lies depth levels deep in its whole.
func (e *Encoder) variantMember(name string, v variant.Value, depth int) {
	if v.Kind() == variant.Array {
		e.eachMember(v, depth, func(_ string, element variant.Value) {
			if element.Kind() == variant.Array {
				e.variantMember(e.itemTag, element, depth+1)
			} else {
				e.variantMember(name, element, depth+1)
			}
		})
		return
	}
	e.start(name)
	switch {
	case v.Kind() == variant.Object:
		e.variantFields(v, depth)
	case v.Kind() != variant.Null || !e.null.Null:
		e.out.text(e.spellVariant(v))
	}
	e.end(name)
}

func (e *Encoder) eachMember(v variant.Value, depth int, visit func(name string, member variant.Value)) {
	members := v.Members()
	err := members.Each(depth, func(name string, member variant.Value) error {
		visit(name, member)
		return e.out.err
	})
	e.out.err = cmp.Or(e.out.err, err)
}

// variantFields makes attributes only of scalars.
func (e *Encoder) variantFields(object variant.Value, depth int) {
	attributeName := func(field string, v variant.Value) (string, bool) {
		name, ok := e.attributeName(field)
		return name, ok && v.Kind() != variant.Null && v.Kind() != variant.Array && v.Kind() != variant.Object
	}
	e.eachMember(object, depth, func(field string, v variant.Value) {
		if name, ok := attributeName(field, v); ok {
			e.out.attribute(name, e.spellVariant(v))
		}
	})
	e.eachMember(object, depth, func(field string, v variant.Value) {
		if _, ok := attributeName(field, v); !ok {
			e.variantMember(field, v, depth+1)
		}
	})
}

// spellVariant is [Encoder.spell] for a scalar in a variant.
func (e *Encoder) spellVariant(v variant.Value) string {
	arena := &e.out.cx.Arena
	printer := variant.Printer{Zone: e.out.cx.Zone}
	switch v.Kind() {
	case variant.Null:
		return e.null.V
	case variant.String, variant.Binary:
		return v.Bytes()
	case variant.Date:
		return e.spell(value.Some(value.PackIn(arena, int32(v.Int()))), types.Date)
	case variant.Timestamp:
		return e.spell(value.Some(value.PackIn(arena, v.Int())), types.Timestamp)
	case variant.TimestampNTZ:
		return e.spell(value.Some(value.PackIn(arena, v.Int())), types.TimestampNTZ)
	case variant.Double:
		return e.spell(value.Some(value.PackIn(arena, v.Float())), types.Double)
	case variant.Float:
		return e.spell(value.Some(value.PackIn(arena, float32(v.Float()))), types.Float)
	case variant.UUID, variant.Time, variant.TimestampNanos, variant.TimestampNTZNanos:
		e.spelled = printer.AppendText(e.spelled[:0], v)
	default:
		var err error
		e.spelled, err = printer.Append(e.spelled[:0], v)
		e.out.err = cmp.Or(e.out.err, err)
	}
	return value.View(e.spelled)
}
