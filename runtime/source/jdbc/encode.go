package jdbc

import (
	"encoding/hex"
	"math"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/sqlc-go/sqlc-go/runtime/fn/cast"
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
	case types.ArrayKind:
		return d.encodeArray(value.List(v), t.Elem)
	case types.StringKind, types.NullKind, types.YearMonthKind, types.DayTimeKind, types.CalendarKind,
		types.MapKind, types.StructKind:
	}
	if !utf8.ValidString(string(v)) || d.cStrings && strings.Contains(string(v), "\x00") {
		return nil, sqlerr.New("INVALID_UTF8_STRING", "the database cannot hold %.60q as text", string(v))
	}
	return strings.Clone(string(v)), nil
}

func (d *dialect) encodeTime(v value.Packed, t *types.Type) (any, error) {
	at, layout := time.UnixMicro(v.Int64()).UTC(), "2006-01-02 15:04:05.999999"
	if t.Kind == types.DateKind {
		at, layout = time.Unix(v.Int64()*(microsPerDay/1e6), 0).UTC(), time.DateOnly
	}
	switch year := at.Year(); {
	case year < -4712 || year > maxYear || d.textTimes && (year < 1 || year > 9999):
		return nil, sqlerr.New("DATETIME_OVERFLOW", "the database cannot hold the year %d", year)
	case d.textTimes:
		return at.Format(layout), nil
	default:
		return at, nil
	}
}

var arrayEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// encodeArray returns PostgreSQL's text for an array.
func (d *dialect) encodeArray(list value.List, t *types.Type) (any, error) {
	elements := make([]string, list.Len())
	for i, cell := range list.All() {
		elements[i] = "NULL"
		if cell.Null {
			continue
		}
		if _, err := d.encode(cell.V, t); err != nil {
			return nil, err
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
