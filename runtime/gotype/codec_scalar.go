package gotype

import (
	"math"
	"reflect"
	"time"
	"unsafe"

	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// isLayout reports whether the Go value has the very bytes of t's layout.
func (s *Shape) isLayout(t *types.Type) bool {
	switch s.Form {
	case String:
		return t.Kind == types.StringKind
	case Bool, YearMonth, Float:
		return s.SQL.Kind == t.Kind
	case Integer:
		return t.IsIntegral() && s.Go.Kind() <= reflect.Int64 && int(s.reflectType().Size()) == t.Layout().Width()
	default:
		return false
	}
}

func (c *Codec) scalar(t *types.Type) {
	size := int(c.shape.reflectType().Size())
	switch form := c.shape.Form; {
	case t.Kind == types.VariantKind:
		c.variantText()
	case form == String:
		c.Encode = func(_ *fn.Context, from unsafe.Pointer) (value.Cell, error) { return value.Some(*(*string)(from)), nil }
		c.set = setTo(func(cx *fn.Context, v value.Packed) (string, error) { return cx.Lasting(string(v)), nil })
	case form == Bytes:
		c.Encode = func(cx *fn.Context, from unsafe.Pointer) (value.Cell, error) {
			return value.Some(cx.Copy(value.View(*(*[]byte)(from)))), nil
		}
		c.set = setTo(func(_ *fn.Context, v value.Packed) ([]byte, error) { return append([]byte{}, v...), nil })
	case form == ByteArray || c.shape.isLayout(t):
		c.rawBytes(size)
	case form == Float:
		c.otherFloat(size)
	default:
		get, width := c.shape.integerGetter(t), t.Layout().Width()
		c.Encode = func(cx *fn.Context, from unsafe.Pointer) (value.Cell, error) {
			n, err := get(from)
			return value.Some(value.PackIn(&cx.Arena, n)[:width]), err
		}
		c.set = c.shape.integerSetter(t)
	}
}

func setTo[T any](convert func(cx *fn.Context, v value.Packed) (T, error)) setter {
	return func(cx *fn.Context, v value.Packed, to unsafe.Pointer) (err error) {
		*(*T)(to), err = convert(cx, v)
		return err
	}
}

func (c *Codec) rawBytes(size int) {
	c.Encode = func(cx *fn.Context, from unsafe.Pointer) (value.Cell, error) {
		return value.Some(cx.Copy(unsafe.String((*byte)(from), size))), nil
	}
	c.set = func(_ *fn.Context, v value.Packed, to unsafe.Pointer) error {
		if len(v) != size {
			return errRange("a value of another length", c.shape.Go)
		}
		copy(unsafe.Slice((*byte)(to), size), v)
		return nil
	}
}

// otherFloat converts between a float32 and a DOUBLE, or a float64 and a FLOAT.
func (c *Codec) otherFloat(size int) {
	narrow := func(f float64) (float32, error) {
		if float64(float32(f)) != f && !math.IsNaN(f) {
			return 0, errRange(f, "a 32-bit float")
		}
		return float32(f), nil
	}
	if size == types.Float32Layout.Width() {
		c.Encode = func(cx *fn.Context, from unsafe.Pointer) (value.Cell, error) {
			return value.Some(value.PackIn(&cx.Arena, float64(*(*float32)(from)))), nil
		}
		c.set = setTo(func(_ *fn.Context, v value.Packed) (float32, error) { return narrow(v.Float64()) })
		return
	}
	c.Encode = func(cx *fn.Context, from unsafe.Pointer) (value.Cell, error) {
		f, err := narrow(*(*float64)(from))
		return value.Some(value.PackIn(&cx.Arena, f)), err
	}
	c.set = setTo(func(_ *fn.Context, v value.Packed) (float64, error) { return v.Float64(), nil })
}

// getter reads a Go value whose SQL type has an integer layout of any width.
type getter = func(from unsafe.Pointer) (decimal.Int128, error)

func wide(n int64, err error) (decimal.Int128, error) { return decimal.Wide(n), err }

// integerGetter returns nil if t's values are not held as integers.
func (s *Shape) integerGetter(t *types.Type) getter {
	switch s.Form {
	case Integer:
		return s.numberGetter(t)
	case Decimal:
		return func(from unsafe.Pointer) (decimal.Int128, error) { return digitsOf(*(*decimal.Decimal)(from), t) }
	case Duration:
		if t.Kind == types.TimeKind {
			return func(from unsafe.Pointer) (decimal.Int128, error) { return wide(timeOf(*(*time.Duration)(from))) }
		}
		return func(from unsafe.Pointer) (decimal.Int128, error) {
			return wide((*time.Duration)(from).Microseconds(), nil)
		}
	case Calendar:
		return func(from unsafe.Pointer) (decimal.Int128, error) { return (*value.Calendar)(from).Int128(), nil }
	case Day:
		return func(from unsafe.Pointer) (decimal.Int128, error) { return wide(daysOf(*(*Date)(from))) }
	case Time:
		return func(from unsafe.Pointer) (decimal.Int128, error) {
			switch moment := *(*time.Time)(from); t.Kind {
			case types.DateKind:
				return wide(daysOf(DateOf(moment)))
			case types.TimestampKind:
				return wide(microsOf(moment, moment.Unix()))
			default:
				return wide(microsOf(moment, wallSeconds(moment)))
			}
		}
	default:
		return nil
	}
}

// truncate returns what is left of n in an integer of that many bytes.
func truncate(n uint64, size int, signed bool) decimal.Int128 {
	unused := uint(64 - 8*size)
	if signed {
		return decimal.Wide(int64(n) << unused >> unused)
	}
	return decimal.Int128{Lo: n << unused >> unused}
}

func (s *Shape) numberGetter(t *types.Type) getter {
	size, signed := int(s.reflectType().Size()), s.Go.Kind() <= reflect.Int64
	return func(from unsafe.Pointer) (decimal.Int128, error) {
		n := truncate(uint64(value.Packed(unsafe.String((*byte)(from), size)).Int64()), size, signed)
		if t.IsIntegral() && truncate(n.Lo, t.Layout().Width(), true) != n || !t.IsIntegral() && !n.Fits(t.Precision) {
			return n, errRange(n.Scaled(0), t.SQL())
		}
		return n, nil
	}
}

func (s *Shape) integerSetter(t *types.Type) setter {
	switch {
	case s.Form == Decimal:
		return setTo(func(_ *fn.Context, v value.Packed) (decimal.Decimal, error) { return v.Int128().Scaled(t.Scale), nil })
	case t.Kind == types.TimeKind:
		return setTo(func(_ *fn.Context, v value.Packed) (time.Duration, error) { return time.Duration(v.Int64()), nil })
	case s.Form == Duration:
		return setTo(func(_ *fn.Context, v value.Packed) (time.Duration, error) { return durationOf(v.Int64()) })
	case s.Form == Calendar:
		return setTo(func(_ *fn.Context, v value.Packed) (value.Calendar, error) { return value.CalendarOf(v.Int128()), nil })
	case s.Form == Day:
		return setTo(func(_ *fn.Context, v value.Packed) (Date, error) { return Date{v.Int64()}, nil })
	case t.Kind == types.DateKind:
		return setTo(func(_ *fn.Context, v value.Packed) (time.Time, error) { return DateTime(int32(v.Int64())), nil })
	case t.Kind == types.TimestampKind:
		return setTo(func(cx *fn.Context, v value.Packed) (time.Time, error) { return TimestampTime(v.Int64(), cx.Zone), nil })
	case t.Kind == types.TimestampNTZKind:
		return setTo(func(_ *fn.Context, v value.Packed) (time.Time, error) { return TimestampTime(v.Int64(), time.UTC), nil })
	}
	size, signed := int(s.reflectType().Size()), s.Go.Kind() <= reflect.Int64
	return func(_ *fn.Context, v value.Packed, to unsafe.Pointer) error {
		n := v.Int128()
		if truncate(n.Lo, size, signed) != n {
			return errRange(n.Scaled(0), s.Go)
		}
		copy(unsafe.Slice((*byte)(to), size), unsafe.Slice((*byte)(unsafe.Pointer(&n.Lo)), size))
		return nil
	}
}
