// Package value holds single SQL values whose type is known elsewhere: literals, parameters and nested members.
package value

import (
	"unsafe"

	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Integer is the Go type of an integer layout.
type Integer interface{ int8 | int16 | int32 | int64 }

// Float is the Go type of a floating-point layout.
type Float interface{ float32 | float64 }

// Fixed is the Go type of a layout whose values all have one size.
type Fixed interface {
	bool | Integer | Float | decimal.Int128
}

// Scalar is the Go type of any layout.
type Scalar interface{ Fixed | ~string }

// Opt is a value that may be NULL. V is then meaningless.
type Opt[T Scalar] struct {
	V    T
	Null bool
}

// Packed is a value of any type as bytes: a string as it is, a [List] if it is nested, and otherwise the
// little-endian bytes of its layout. Equal values have equal bytes once they are normalized; see [Normalize].
type Packed string

// Cell is a packed value or NULL.
type Cell = Opt[Packed]

// CellSize is the bytes that a Cell takes, without what it is a view of.
const CellSize = int(unsafe.Sizeof(Cell{}))

// Null is the NULL cell.
var Null = Cell{Null: true}

// Some returns the cell that holds p.
func Some[S ~string](p S) Cell { return Cell{V: Packed(p)} }

// Append appends the packed form of v to buf.
func Append[T Fixed](buf []byte, v T) []byte {
	return append(buf, unsafe.Slice((*byte)(unsafe.Pointer(&v)), unsafe.Sizeof(v))...)
}

// Pack returns the packed form of v, on the heap. Per-row code packs into an [Arena] instead.
func Pack[T Fixed](v T) Packed { return Packed(Append(nil, v)) }

// Unpack is the inverse of Pack. The bytes of a NULL cell give zero.
func Unpack[T Fixed](p Packed) (v T) {
	if len(p) >= int(unsafe.Sizeof(v)) {
		return *(*T)(unsafe.Pointer(unsafe.StringData(string(p))))
	}
	copy(unsafe.Slice((*byte)(unsafe.Pointer(&v)), unsafe.Sizeof(v)), p)
	return v
}

// Int64 reads a packed value of any integer layout.
func (p Packed) Int64() int64 {
	if len(p) == 4 {
		return int64(Unpack[int32](p))
	}
	unused := uint(64 - 8*min(len(p), 8))
	return Unpack[int64](p) << unused >> unused
}

// Int128 reads a packed integer or unscaled decimal of any width.
func (p Packed) Int128() decimal.Int128 {
	if len(p) == types.Int128Layout.Width() {
		return Unpack[decimal.Int128](p)
	}
	return decimal.Wide(p.Int64())
}

// Float64 reads a packed FLOAT or DOUBLE.
func (p Packed) Float64() float64 {
	if len(p) == types.Float32Layout.Width() {
		return float64(Unpack[float32](p))
	}
	return Unpack[float64](p)
}

// PackInteger packs n, which must fit, as an integer, a decimal, a date or the like of type t.
func PackInteger(n decimal.Int128, t *types.Type) Packed { return Pack(n)[:t.Layout().Width()] }

// Calendar is a value of the calendar interval type, which is held as an Int128.
type Calendar struct {
	Months, Days int32
	Micros       int64
}

// CalendarOf reads a calendar interval from its layout.
func CalendarOf(v decimal.Int128) Calendar {
	return Calendar{int32(v.Hi >> 32), int32(v.Hi), int64(v.Lo)}
}

// Int128 returns c in its layout.
func (c Calendar) Int128() decimal.Int128 {
	return decimal.Int128{Lo: uint64(c.Micros), Hi: int64(c.Months)<<32 | int64(uint32(c.Days))}
}

// View returns b as a string without copying. It is valid while b is left unchanged.
func View(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// Bytes returns s as bytes without copying, for a callee that only reads them.
func Bytes[S ~string](s S) []byte { return unsafe.Slice(unsafe.StringData(string(s)), len(s)) }
