package csv

import (
	"strconv"
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	"github.com/sqlc-go/sqlc-go/internal/base/variant"
	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

func (d *Decoder) readVariant(cx *fn.Context, text string) (value.Packed, bool) {
	d.variants.Reset()
	d.addScalar(cx, text)
	packed, err := d.variants.Keep(&cx.Arena)
	return packed, err == nil
}

// addScalar adds a field as the first of these that it is: an integer, a decimal, a date, a timestamp, a boolean or a string.
// Spark also lets one field rule out the earlier types for the fields below it, so that its answer depends on how a file is split.
func (d *Decoder) addScalar(cx *fn.Context, text string) {
	b := &d.variants
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		b.Int(n)
		return
	}
	if number, err := decimal.Parse(strings.ReplaceAll(text, ",", "")); err == nil {
		b.Decimal(number.Unscaled(), number.Scale())
		return
	}
	if d.inferDates && (d.times.HasPattern(types.Date) || isWholeDate(text)) {
		if date, ok := d.times.Read(cx, text, types.Date); ok {
			b.Temporal(variant.Date, date.Int64())
			return
		}
	}
	if timestamp, ok := d.times.Read(cx, text, types.Timestamp); ok {
		b.Temporal(variant.Timestamp, timestamp.Int64())
	} else if truth, ok := textfmt.ParseBool(text); ok {
		b.Bool(truth)
	} else {
		b.String(text)
	}
}

// ReadObject returns the fields of one record as a VARIANT. Those that have no name are _c0, _c1 and so on.
func (d *Decoder) ReadObject(cx *fn.Context, names []string, fields []value.Opt[string]) (value.Packed, error) {
	b := &d.variants
	b.Reset()
	mark := b.Open()
	for i, field := range fields {
		if i < len(names) {
			b.Field(names[i])
		} else {
			b.Field("_c" + strconv.Itoa(i))
		}
		if field.Null || field.V == "" {
			b.Null()
		} else {
			d.addScalar(cx, field.V)
		}
	}
	if err := b.CloseObject(mark); err != nil {
		return "", err
	}
	return b.Keep(&cx.Arena)
}

// decodeWhole reads all of a line into the field of t that the option singleVariantColumn names.
func (d *Decoder) decodeWhole(cx *fn.Context, line string, t *types.Type) (partial value.Cell, fault error) {
	object, err := d.ReadObject(cx, nil, d.split(line))
	if err != nil {
		return value.Null, err
	}
	return d.Whole.Row(cx, t, value.Some(object)), nil
}
