package avro

import (
	"errors"
	"fmt"
	"math"

	"github.com/sqlc-go/sqlc-go/internal/base/civil"
	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/source/internal/names"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// decoding is one worker's state.
type decoding struct {
	cursor
	value.Arena
	fields []value.Cell // of the structs under way
}

// decoder reads one value as the type that a query wants.
type decoder func(d *decoding) value.Cell

var (
	errNull = errors.New("it holds a NULL, but is declared NOT NULL")
	errOld  = errors.New("it holds a time before 1900 in the calendar of Spark 2, which is not supported")
)

// widens reports whether every value of one scalar type is, or is promoted by Avro to, a value of another.
func widens(from, to *types.Type) bool {
	switch {
	case from.Kind == types.NullKind, !from.IsNested() && from.SameShape(to):
		return true
	case from.Kind == types.DecimalKind:
		return to.Kind == types.DecimalKind && to.Scale >= from.Scale && to.Precision-to.Scale >= from.Precision-from.Scale
	case from.IsNumeric():
		return from.Kind.Precedes(to.Kind) && (to.IsIntegral() || to.Kind == types.DoubleKind)
	default:
		return false
	}
}

func isText(t *types.Type) bool { return t.Kind == types.StringKind || t.Kind == types.BinaryKind }

// decoderOf resolves what a file stores, which may be nothing, against what is wanted.
func (f *file) decoderOf(n *node, want *types.Type, nullable bool) (decoder, error) {
	decode, err := f.nullableDecoder(n, want)
	if nullable || err != nil {
		return decode, err
	}
	return func(d *decoding) value.Cell {
		c := decode(d)
		if c.Null {
			d.fail(errNull)
		}
		return c
	}, nil
}

func (f *file) nullableDecoder(n *node, want *types.Type) (decoder, error) {
	switch {
	case n == nil, n.encoding == nothing:
		return func(*decoding) value.Cell { return value.Null }, nil
	case n.encoding == union:
		return f.unionDecoder(n, want)
	case n.encoding == record && want.Kind == types.StructKind:
		return f.structDecoder(n, want)
	case n.encoding == array && want.Kind == types.ArrayKind,
		n.encoding == dictionary && want.Kind == types.MapKind && want.Key.Kind == types.StringKind:
		return f.listDecoder(n, want)
	}
	if decode := f.scalarDecoder(n, want); decode != nil {
		return decode, nil
	}
	return nil, errType(n, want)
}

func errType(n *node, want *types.Type) error {
	return fmt.Errorf("it is stored as %s, which cannot be read as %s", n.sqlType.SQL(), want.SQL())
}

func (f *file) unionDecoder(n *node, want *types.Type) (_ decoder, err error) {
	if n.tagged && want.Kind != types.StructKind {
		return nil, errType(n, want)
	}
	branches, members := make([]decoder, len(n.members)), n.sqlType.Fields
	for i, branch := range n.members {
		if n.tagged && branch.encoding != nothing { // it is read as a record with that one field
			branch = &node{encoding: record, sqlType: types.Struct(members[0]), members: []*node{branch}}
			members = members[1:]
		}
		if branches[i], err = f.nullableDecoder(branch, want); err != nil {
			return nil, err
		}
	}
	return func(d *decoding) value.Cell {
		if i := d.index(len(branches)); i >= 0 {
			return branches[i](d)
		}
		return value.Null
	}, nil
}

func (f *file) structDecoder(n *node, want *types.Type) (decoder, error) {
	decoders, targets := make([]decoder, len(n.members)), make([]int, len(n.members))
	for target, field := range want.Fields {
		at, err := names.Find(n.sqlType.Fields, field.Name)
		if err != nil {
			return nil, err
		}
		if at >= 0 {
			decoders[at], err = f.decoderOf(n.members[at], field.Type, field.Nullable)
			targets[at] = target
		} else if !field.Nullable {
			err = errNull
		}
		if err != nil {
			return nil, fmt.Errorf("in %s: %w", types.QuoteName(field.Name), err)
		}
	}
	return func(d *decoding) value.Cell {
		first := len(d.fields)
		for range want.Fields {
			d.fields = append(d.fields, value.Null)
		}
		for i, decode := range decoders {
			if decode == nil {
				d.skip(n.members[i])
				continue
			}
			c := decode(d) // it may move d.fields
			d.fields[first+targets[i]] = c
		}
		list := d.NewList()
		for _, c := range d.fields[first:] {
			list.Add(c)
		}
		d.fields = d.fields[:first]
		return value.Some(d.KeepList(&list))
	}, nil
}

func (f *file) listDecoder(n *node, want *types.Type) (decoder, error) {
	item, err := f.decoderOf(n.members[0], want.Elem, want.ElemNullable)
	return func(d *decoding) value.Cell {
		list := d.NewList()
		for count := d.items(); count > 0; count = d.items() {
			for ; count > 0 && d.err == nil; count-- {
				if n.encoding == dictionary {
					list.Add(value.Some(d.take(d.long())))
				}
				list.Add(item(d))
			}
		}
		return value.Some(d.KeepList(&list))
	}, err
}

// scalarDecoder returns nil if the types do not go together.
func (f *file) scalarDecoder(n *node, want *types.Type) decoder {
	switch from := n.sqlType; {
	case n.symbols != nil && isText(want):
		return func(d *decoding) value.Cell {
			if i := d.index(len(n.symbols)); i >= 0 {
				return value.Some(n.symbols[i])
			}
			return value.Null
		}
	case from.Kind == types.BooleanKind && want.Kind == types.BooleanKind:
		return func(d *decoding) value.Cell { return value.Some(value.PackIn(&d.Arena, d.bytes(n) > "\x00")) }
	case n.encoding != varint && isText(from) && isText(want), from.IsFloating() && from.Kind == want.Kind:
		return func(d *decoding) value.Cell { return value.Some(d.bytes(n)) }
	case from.IsFloating() && want.Kind == types.DoubleKind:
		return func(d *decoding) value.Cell {
			return value.Some(value.PackIn(&d.Arena, value.Packed(d.bytes(n)).Float64()))
		}
	case from.IsIntegral() && want.Kind == types.DoubleKind:
		return func(d *decoding) value.Cell { return value.Some(value.PackIn(&d.Arena, float64(d.long()))) }
	case from.IsIntegral() && want.Kind == types.FloatKind:
		return func(d *decoding) value.Cell { return value.Some(value.PackIn(&d.Arena, float32(d.long()))) }
	case want.Kind == types.DecimalKind && (from.IsIntegral() || from.Kind == want.Kind && from.Scale <= want.Scale):
		return decimalDecoder(n, want)
	case n.timeUnit != 0 && want.Kind == types.TimeKind:
		return timeDecoder(n, want)
	case n.encoding == varint && from.Kind == want.Kind, from.IsIntegral() && want.IsIntegral(),
		from.Kind == types.IntKind && want.Kind == types.DateKind:
		return f.integerDecoder(n, want)
	default:
		return nil
	}
}

func errRange(want *types.Type) error {
	return fmt.Errorf("it holds a value that does not fit %s", want.SQL())
}

// integerDecoder reads integers, times and intervals. Nanoseconds are rounded down to microseconds.
func (f *file) integerDecoder(n *node, want *types.Type) decoder {
	width, earliest := want.Layout().Width(), int64(math.MinInt64)
	if f.hybridCalendar && want.Kind == types.DateKind {
		earliest = civil.DayOf(1582, 10, 15)
	} else if f.hybridCalendar && want.Kind == types.TimestampKind {
		earliest = civil.DayOf(1900, 1, 1) * 24 * 3600 * civil.Second
	}
	return func(d *decoding) value.Cell {
		stored := d.long()
		if n.divisor != 1 {
			stored, _ = civil.FloorDivMod(stored, n.divisor)
		}
		v := decimal.Product(stored, n.multiplier)
		packed := value.PackIn(&d.Arena, v.Int64())[:width]
		if !v.IsInt64() || packed.Int64() != v.Int64() {
			d.fail(errRange(want))
		} else if v.Int64() < earliest {
			d.fail(errOld)
		}
		return value.Some(packed)
	}
}

func timeDecoder(n *node, want *types.Type) decoder {
	return func(d *decoding) value.Cell {
		nanos := decimal.Product(d.long(), n.timeUnit.Nanoseconds())
		if !nanos.IsInt64() || !civil.IsTime(nanos.Int64()) {
			d.fail(errRange(want))
		}
		return value.Some(value.PackIn(&d.Arena, nanos.Int64()))
	}
}

func decimalDecoder(n *node, want *types.Type) decoder {
	missing := want.Scale - n.sqlType.Scale
	factor, width := decimal.Pow10(missing), want.Layout().Width()
	return func(d *decoding) value.Cell {
		v, ok := decimal.Int128{}, true
		if n.encoding == varint {
			v = decimal.Wide(d.long())
		} else {
			v, ok = bigEndian(d.bytes(n))
		}
		if !ok || !v.Fits(want.Precision-missing) {
			d.fail(errRange(want))
		}
		return value.Some(value.PackIn(&d.Arena, v.Mul(factor))[:width])
	}
}

// bigEndian reads an integer in two's complement.
func bigEndian(bytes string) (v decimal.Int128, fits bool) {
	if bytes != "" && int8(bytes[0]) < 0 {
		v = decimal.Wide(-1)
	}
	for i := range len(bytes) {
		if v.Hi<<8>>8 != v.Hi {
			return v, false
		}
		v = decimal.Int128{Lo: v.Lo<<8 | uint64(bytes[i]), Hi: v.Hi<<8 | int64(v.Lo>>56)}
	}
	return v, true
}
