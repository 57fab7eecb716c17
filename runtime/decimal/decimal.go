package decimal

import (
	"cmp"
	"database/sql/driver"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// MaxDigits is the most digits that a decimal has.
const MaxDigits = 38

// Decimal is an exact number of up to 38 digits: a value of SQL's DECIMAL. Its zero value is 0.
//
// It remembers its scale, so 1.5 and 1.50 print differently and differ under ==. [Decimal.Equal] finds them equal.
type Decimal struct {
	unscaled Int128
	scale    int
}

// New returns the decimal that has these digits, scale of them after the point: New(150, 2) is 1.50.
func New(unscaled int64, scale int) Decimal { return Decimal{Wide(unscaled), scale} }

// Scaled is New for the digits a, which are at most 38.
func (a Int128) Scaled(scale int) Decimal { return Decimal{a, scale} }

// Abs returns the size of a.
func (a Int128) Abs() Int128 {
	if a.Hi < 0 {
		return a.Neg()
	}
	return a
}

// Unscaled returns d's digits without the point.
func (d Decimal) Unscaled() Int128 { return d.unscaled }

// Scale returns the number of digits after the point.
func (d Decimal) Scale() int { return d.scale }

// Precision returns the number of digits from the first that is not zero, or 1 for zero.
func (d Decimal) Precision() int {
	n := 1
	for n < MaxDigits && !d.unscaled.Fits(n) {
		n++
	}
	return n
}

// Digits returns the unscaled digits of d as a DECIMAL(precision, scale), rounded half up, and whether they fit.
func (d Decimal) Digits(precision, scale int) (Int128, bool) {
	rounded, ok := d.Round(scale, HalfUp)
	return rounded.unscaled, ok && rounded.unscaled.Fits(precision)
}

// Int64 returns the whole part of d, and whether it fits.
func (d Decimal) Int64() (int64, bool) {
	whole, ok := d.Round(0, Down)
	return whole.unscaled.Int64(), ok && whole.unscaled.IsInt64()
}

func (d Decimal) negative() bool { return d.unscaled.Hi < 0 }

// Sign returns -1, 0 or 1.
func (d Decimal) Sign() int {
	if d.unscaled == (Int128{}) {
		return 0
	}
	return int(d.unscaled.Hi>>63) | 1
}

// Neg returns -d.
func (d Decimal) Neg() Decimal { return Decimal{d.unscaled.Neg(), d.scale} }

// Cmp returns -1, 0 or 1 as d is less than, equal to or greater than e.
func (d Decimal) Cmp(e Decimal) int {
	m, n := magnitudeOf(d.unscaled), magnitudeOf(e.unscaled)
	switch {
	case d.Sign() != e.Sign():
		return cmp.Compare(d.Sign(), e.Sign())
	case !m.appendZeros(e.scale - d.scale):
		return d.Sign()
	case !n.appendZeros(d.scale - e.scale):
		return -d.Sign()
	default:
		return m.cmp(&n) * d.Sign()
	}
}

// Equal reports whether d and e are the same number, whatever their scales.
func (d Decimal) Equal(e Decimal) bool { return d.Cmp(e) == 0 }

// FromFloat returns the decimal that f prints as, which reads back as f. It reports false for NaN and the infinities.
func FromFloat(f float64) (Decimal, bool) {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return Decimal{}, false
	}
	if whole, ok := PrintedWhole(f, 64); ok && math.Abs(f) > 1<<53 {
		return New(whole, 0), true
	}
	var buf [32]byte
	n, _ := scan(string(strconv.AppendFloat(buf[:0], f, 'e', -1, 64)))
	return n.rounded(n.scale())
}

// PrintedWhole returns the digits that Java 17 gives a float of 32 or 64 bits, if it is a whole number between 1 and 2^63
// in size: not the fewest that identify it, but all those down to a quarter of the gap between neighbouring floats.
func PrintedWhole(f float64, bits int) (int64, bool) {
	size := math.Abs(f)
	if size < 1 || size >= 1<<63 || f != math.Trunc(f) {
		return 0, false
	}
	mantissaBits := 53
	if bits == 32 {
		mantissaBits = 24
	}
	unit := uint64(1)
	for quarterGap := uint64(1) << max(math.Ilogb(f)-mantissaBits-1, 0); unit*10 <= quarterGap; {
		unit *= 10
	}
	whole := int64((uint64(size) + unit/2) / unit * unit)
	if f < 0 {
		whole = -whole
	}
	return whole, true
}

// Float64 returns the float64 that is nearest to d.
func (d Decimal) Float64() float64 {
	// Both operands are exact, so the division rounds once.
	if n := d.unscaled.Abs(); n.Hi == 0 && n.Lo <= 1<<53 && d.scale >= 0 && d.scale <= 22 {
		return float64(d.unscaled.Int64()) / math.Pow10(d.scale)
	}
	return d.nearestFloat(64)
}

// Float32 returns the float32 that is nearest to d.
func (d Decimal) Float32() float32 { return float32(d.nearestFloat(32)) }

func (d Decimal) nearestFloat(size int) float64 {
	var buf [64]byte
	text := strconv.AppendInt(append(d.unscaled.Scaled(0).Append(buf[:0]), 'e'), int64(-d.scale), 10)
	f, _ := strconv.ParseFloat(string(text), size) // out of range, it gives the infinity that is wanted
	return f
}

// MarshalText spells d as [Decimal.String] does.
func (d Decimal) MarshalText() ([]byte, error) { return d.Append(nil), nil }

// UnmarshalText reads what [Parse] does. It leaves d alone if that fails.
func (d *Decimal) UnmarshalText(text []byte) error {
	parsed, err := Parse(string(text))
	if err == nil {
		*d = parsed
	}
	return err
}

// MarshalJSON writes d as a JSON number with all its digits.
func (d Decimal) MarshalJSON() ([]byte, error) { return d.Append(nil), nil }

// UnmarshalJSON reads a JSON number, or a string that holds one. A null leaves d alone.
func (d *Decimal) UnmarshalJSON(text []byte) error {
	if string(text) == "null" {
		return nil
	}
	return d.UnmarshalText([]byte(strings.Trim(string(text), `"`)))
}

// Value gives d to a database as text, which loses no digit.
func (d Decimal) Value() (driver.Value, error) { return d.String(), nil }

// Scan reads a number or its text from a database. For a column that may be NULL, scan into a *Decimal.
func (d *Decimal) Scan(src any) error {
	switch v := src.(type) {
	case []byte:
		return d.UnmarshalText(v)
	case string, int64, float64, Decimal:
		return d.UnmarshalText(fmt.Append(nil, v))
	default:
		return fmt.Errorf("cannot scan %T into a decimal", src)
	}
}
