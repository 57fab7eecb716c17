package jdbc

import (
	"encoding/hex"
	"math"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/sqlc-go/sqlc-go/runtime/fn/cast"
	"github.com/sqlc-go/sqlc-go/runtime/fn/datetime"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// encode returns a value as the argument of a statement, or an error if the database cannot hold it.
func (d *dialect) encode(v value.Packed, t *types.Type) (any, error) {
	switch t.Kind {
	case types.BooleanKind:
		return value.Unpack[bool](v), nil
	case types.TinyIntKind, types.SmallIntKind, types.IntKind, types.BigIntKind:
		return v.Int64(), nil
	case types.DecimalKind:
		return v.Int128().Scaled(t.Scale).String(), nil
	case types.FloatKind, types.DoubleKind:
		if f := v.Float64(); d.finite && (math.IsNaN(f) || math.IsInf(f, 0)) {
			return nil, sqlerr.New("CAST_OVERFLOW", "the database cannot hold %v", f)
		}
		return v.Float64(), nil
	case types.BinaryKind:
		return append([]byte{}, v...), nil
	case types.DateKind, types.TimestampKind, types.TimestampNTZKind:
		return d.encodeTime(v, t)
	case types.TimeKind:
		return string(datetime.AppendTime(nil, v.Int64())), nil
	case types.ArrayKind:
		return d.encodeArray(value.List(v), t.Elem)
	case types.StringKind, types.NullKind, types.YearMonthKind, types.DayTimeKind, types.CalendarKind,
		types.MapKind, types.StructKind, types.VariantKind:
	}
	return strings.Clone(string(v)), d.checkText(string(v))
}

func (d *dialect) checkText(text string) error {
	if !utf8.ValidString(text) || d.cStrings && strings.Contains(text, "\x00") {
		return sqlerr.New("INVALID_UTF8_STRING", "the database cannot hold %.60q as text", text)
	}
	return nil
}

func (d *dialect) encodeTime(v value.Packed, t *types.Type) (any, error) {
	switch at, err := d.timeOf(v, t); {
	case err != nil:
		return nil, err
	case !d.textTimes:
		return at, nil
	case t.Kind == types.DateKind:
		return at.Format(time.DateOnly), nil
	default:
		return at.Format("2006-01-02 15:04:05.999999"), nil
	}
}

// timeOf returns a date or a timestamp in UTC, or an error if the database cannot hold it.
func (d *dialect) timeOf(v value.Packed, t *types.Type) (time.Time, error) {
	at := time.UnixMicro(v.Int64()).UTC()
	if t.Kind == types.DateKind {
		at = time.Unix(v.Int64()*(microsPerDay/1e6), 0).UTC()
	}
	if year := at.Year(); year < -4712 || year > maxYear || d.textTimes && (year < 1 || year > 9999) {
		return at, sqlerr.New("DATETIME_OVERFLOW", "the database cannot hold the year %d", year)
	}
	return at, nil
}

var arrayEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// encodeArray returns PostgreSQL's text for an array.
func (d *dialect) encodeArray(list value.List, t *types.Type) (string, error) {
	elements := make([]string, list.Len())
	for i, cell := range list.All() {
		elements[i] = "NULL"
		if cell.Null {
			continue
		}
		if _, err := d.encode(cell.V, t); err != nil {
			return "", err
		}
		text := string(cast.AppendString(nil, cell.V, t, time.UTC))
		switch t.Kind {
		case types.BinaryKind:
			text = `\x` + hex.EncodeToString([]byte(cell.V))
		case types.TimestampKind:
			text += "+00"
		default:
		}
		elements[i] = `"` + arrayEscapes.Replace(text) + `"`
	}
	return "{" + strings.Join(elements, ",") + "}", nil
}
