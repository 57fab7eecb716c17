package decimal

import (
	"cmp"
	"database/sql/driver"
	"fmt"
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
	size := a.size()
	return Int128{size.lo, int64(size.hi)}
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

// LowBits returns the low 64 bits of the whole part of d.
func (d Decimal) LowBits() int64 {
	low, _ := d.Int64()
	return low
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
