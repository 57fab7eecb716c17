package cast

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"unsafe"

	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/datetime"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// trim removes the spaces and control characters around an integer or a boolean.
func trim(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return r <= ' ' || r == 0x7f })
}

// trimReal is trim for a float or a decimal, around which Spark takes no DEL.
func trimReal(text string) string {
	if text != "" && text[0] > ' ' && text[len(text)-1] > ' ' {
		return text
	}
	return strings.TrimFunc(text, func(r rune) bool { return r <= ' ' })
}

// StringToInteger reads a whole number, without a point or an exponent.
//
//sql:func $cast_string_integral(text string) ?
func StringToInteger[To value.Integer](to *types.Type, text string) (To, error) {
	if d, ok := decimal.ParsePlain(text); ok && d.Scale() == 0 && text[len(text)-1] != '.' {
		if n := To(d.Unscaled().Int64()); decimal.Wide(int64(n)) == d.Unscaled() {
			return n, nil
		}
	}
	n, err := strconv.ParseInt(trim(text), 10, 64)
	if err != nil || int64(To(n)) != n {
		return 0, errMalformed(text, to)
	}
	return To(n), nil
}

// StringToFloat reads a number as Java does, or inf, infinity or nan in any case.
//
//sql:func $cast_string_floating(text string) ?
func StringToFloat[To value.Float](to *types.Type, text string) (To, error) {
	// A decimal has no negative zero.
	if d, ok := decimal.ParsePlain(text); ok && (d.Sign() != 0 || text[0] != '-') {
		if unsafe.Sizeof(To(0)) == 4 {
			return To(d.Float32()), nil
		}
		return To(d.Float64()), nil
	}
	number := trimReal(text)
	if number == "+NaN" || number == "-NaN" {
		return To(math.NaN()), nil
	}
	if last := len(number) - 1; last > 0 && strings.IndexByte("dDfF", number[last]) >= 0 && number[last-1] <= '9' {
		number = number[:last]
	}
	f, err := strconv.ParseFloat(number, 8*int(unsafe.Sizeof(To(0))))
	if err != nil && !errors.Is(err, strconv.ErrRange) || strings.Contains(number, "_") {
		return 0, errMalformed(text, to)
	}
	return To(f), nil
}

// StringToDecimal reads a number and rounds it half up.
//
//sql:func $cast_string_decimal(text string) ?
func StringToDecimal(to *types.Type, text string) (decimal.Int128, error) {
	number := trimReal(text)
	d, err := decimal.ParseRounded(number, to.Scale)
	if err == nil && d.Unscaled().Fits(to.Precision) {
		return d.Unscaled(), nil
	}
	switch _, err := decimal.ParseRounded(number, 0); {
	case errors.Is(err, decimal.ErrSyntax):
		return decimal.Int128{}, errMalformed(text, to)
	case err != nil:
		return decimal.Int128{}, sqlerr.New("NUMERIC_OUT_OF_SUPPORTED_RANGE", "%s has more than 38 digits", excerpt(number))
	default:
		return decimal.Int128{}, errOutOfRange(number, to)
	}
}

// StringToBoolean reads true, t, yes, y or 1, or false, f, no, n or 0, in any case.
//
//sql:func $cast_string_boolean(text string) boolean
func StringToBoolean(text string) (bool, error) {
	switch strings.ToLower(trim(text)) {
	case "true", "t", "yes", "y", "1":
		return true, nil
	case "false", "f", "no", "n", "0":
		return false, nil
	}
	return false, errMalformed(text, types.Boolean)
}

// StringToDate reads a date.
//
//sql:func $cast_string_date(text string) date
func StringToDate(text string) (int32, error) {
	date, ok := datetime.ParseDate(text)
	if !ok {
		return 0, errMalformed(text, types.Date)
	}
	return date, nil
}

// StringToTimestamp reads a timestamp, in the session's zone unless it names its own.
//
//sql:func $cast_string_timestamp(text string) timestamp +stable
func StringToTimestamp(cx *fn.Context, text string) (int64, error) {
	timestamp, ok := datetime.ParseTimestamp(text, cx.Zone, cx.Now)
	if !ok {
		return 0, errMalformed(text, types.Timestamp)
	}
	return timestamp, nil
}

// StringToTimestampNTZ reads a local date and time.
//
//sql:func $cast_string_timestamp_ntz(text string) timestamp_ntz
func StringToTimestampNTZ(text string) (int64, error) {
	timestamp, ok := datetime.ParseTimestampNTZ(text)
	if !ok {
		return 0, errMalformed(text, types.TimestampNTZ)
	}
	return timestamp, nil
}
