package textfile

import (
	"encoding/binary"

	"github.com/sqlc-go/sqlc-go/internal/base/civil"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Converter converts the plain spellings of numbers and dates, and leaves every other to a format's decoder.
type Converter struct {
	// Texts holds the text of each row.
	Texts [vector.Size]string
	left  [vector.Size]vector.Row
}

// Convert sets the rows of into that it can, and returns the others.
func (c *Converter) Convert(rows []vector.Row, into *vector.Vector) []vector.Row {
	switch t := into.Type; {
	case t.Kind == types.BigIntKind:
		return convertIntegers(c, rows, vector.Values[int64](into))
	case t.Kind == types.IntKind:
		return convertIntegers(c, rows, vector.Values[int32](into))
	case t.Kind == types.SmallIntKind:
		return convertIntegers(c, rows, vector.Values[int16](into))
	case t.Kind == types.DoubleKind:
		return c.convertDoubles(rows, vector.Values[float64](into))
	case t.Kind == types.DecimalKind && t.Precision <= types.MaxInt64Precision:
		return c.convertDecimals(rows, vector.Values[int64](into), t)
	case t.Kind == types.DateKind:
		return c.convertDates(rows, vector.Values[int32](into))
	default:
		return rows
	}
}

func convertIntegers[T value.Integer](c *Converter, rows []vector.Row, values *[vector.Size]T) []vector.Row {
	left := c.left[:0]
	for _, i := range rows {
		number, ok := readPlain(c.Texts[i&vector.Mask])
		n, fits := number.signed()
		values[i&vector.Mask] = T(n)
		if !ok || !fits || number.scale != 0 || int64(T(n)) != n {
			left = append(left, i)
		}
	}
	return left
}

func (c *Converter) convertDoubles(rows []vector.Row, values *[vector.Size]float64) []vector.Row {
	left := c.left[:0]
	for _, i := range rows {
		switch number, ok := readPlain(c.Texts[i&vector.Mask]); {
		case !ok, number.negative && number.unscaled == 0: // the formats differ on -0
			left = append(left, i)
		case number.negative:
			values[i&vector.Mask] = -number.magnitude()
		default:
			values[i&vector.Mask] = number.magnitude()
		}
	}
	return left
}

func (c *Converter) convertDecimals(rows []vector.Row, values *[vector.Size]int64, t *types.Type) []vector.Row {
	left := c.left[:0]
	for _, i := range rows {
		number, ok := readPlain(c.Texts[i&vector.Mask])
		if missing := t.Scale - number.scale; ok && missing >= 0 && number.unscaled < powersOfTen[t.Precision-missing] {
			n, _ := number.signed()
			values[i&vector.Mask] = n * int64(powersOfTen[missing])
		} else {
			left = append(left, i)
		}
	}
	return left
}

func (c *Converter) convertDates(rows []vector.Row, values *[vector.Size]int32) []vector.Row {
	left := c.left[:0]
	for _, i := range rows {
		day, ok := PlainDate(c.Texts[i&vector.Mask])
		values[i&vector.Mask] = day
		if !ok {
			left = append(left, i)
		}
	}
	return left
}

// monthStarts holds the first day of each month, from the year firstYear on, in which most dates fall.
var monthStarts = func() (starts [256*12 + 1]int32) {
	for i := range starts {
		starts[i] = int32(civil.DayOf(firstYear+int64(i/12), int64(i%12+1), 1))
	}
	return starts
}()

const firstYear = 1900

// PlainDate reads yyyy-MM-dd.
func PlainDate(text string) (days int32, ok bool) {
	if len(text) != len("2006-01-02") {
		return 0, false
	}
	// Digits become 0 to 9 and dashes 0. The addition then sets the top bit of any byte that was something else.
	const pattern, margins, tops = 0x2d30302d30303030, 0x7f76767f76767676, 0x8080808080808080
	word, tens, ones := binary.LittleEndian.Uint64(value.Bytes(text))^pattern, text[8]-'0', text[9]-'0'
	if (word|(word+margins))&tops != 0 || tens > 9 || ones > 9 {
		return 0, false
	}
	pairs := word*10 + word>>8
	year, month, day := int64(pairs&0xff*100+pairs>>16&0xff), int64(pairs>>40&0xff), int64(tens*10+ones)
	if i := (year-firstYear)*12 + month - 1; i >= 0 && i < int64(len(monthStarts)-1) && month >= 1 && month <= 12 {
		days = monthStarts[i] + int32(day) - 1
		return days, day > 0 && days < monthStarts[i+1]
	}
	if !civil.IsDate(year, month, day) {
		return 0, false
	}
	return int32(civil.DayOf(year, month, day)), true
}

// IsPlainTimestamp reports whether text is yyyy-MM-dd HH:mm:ss, perhaps with a T, and with up to six more digits after a point.
func IsPlainTimestamp(text string) bool {
	const date, seconds, most = len("2006-01-02"), len("2006-01-02 15:04:05"), len("2006-01-02 15:04:05.999999")
	if len(text) < seconds || len(text) > most || text[date] != ' ' && text[date] != 'T' {
		return false
	}
	const colons = (':' ^ '0') * (1<<16 | 1<<40)
	clock := text[date+1 : seconds]
	_, isDate := PlainDate(text[:date])
	isClock := clock[2] == ':' && clock[5] == ':' && nonDigits(wordAt(clock, 0)^colons) == 0 && clock[:2] < "24" && clock[3] < '6' && clock[6] < '6'
	isFraction := len(text) == seconds || len(text) > seconds+1 && text[seconds] == '.' && SkipDigits(text, seconds+1) == len(text)
	return isDate && isClock && isFraction
}
