package output

import (
	"encoding/base64"
	"fmt"
	"io"
	"math"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/sqlc-go/sqlc-go/runtime/fn/cast"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// JSON is JSON Lines: an object for each row. Numbers keep all their digits, timestamps are ISO 8601, and binary is Base64.
func JSON(w io.Writer, schema []types.Field, zone *time.Location) Writer {
	return &lines{w: w, open: "{", close: "}", separator: ',', appendCell: func(buf []byte, column int, c value.Cell) []byte {
		return appendJSON(appendKey(buf, schema[column].Name), c, schema[column].Type, zone)
	}}
}

func appendJSON(buf []byte, c value.Cell, t *types.Type, zone *time.Location) []byte {
	switch {
	case c.Null:
		return append(buf, "null"...)
	case t.Kind == types.ArrayKind:
		return append(appendMembers(append(buf, '['), value.List(c.V), t, zone), ']')
	case t.IsNested():
		return append(appendMembers(append(buf, '{'), value.List(c.V), t, zone), '}')
	case t.IsFloating() && (math.IsNaN(c.V.Float64()) || math.IsInf(c.V.Float64(), 0)): // JSON has no such numbers
	case t.IsNumeric() || t.Kind == types.BooleanKind:
		return cast.AppendString(buf, c.V, t, zone)
	}
	return appendString(buf, textOf(c.V, t, zone))
}

func appendMembers(buf []byte, members value.List, t *types.Type, zone *time.Location) []byte {
	for i, member := range members.All() {
		isMap := t.Kind == types.MapKind
		if i > 0 && (!isMap || i%2 == 0) {
			buf = append(buf, ',')
		}
		if isMap && i%2 == 0 {
			buf = appendKey(buf, textOf(member.V, t.Key, zone))
			continue
		}
		if t.Kind == types.StructKind {
			buf = appendKey(buf, t.Fields[i].Name)
		}
		buf = appendJSON(buf, member, t.Member(i), zone)
	}
	return buf
}

func textOf(v value.Packed, t *types.Type, zone *time.Location) string {
	const local = "2006-01-02T15:04:05.999999"
	switch t.Kind {
	case types.StringKind:
		return string(v)
	case types.BinaryKind:
		return base64.StdEncoding.EncodeToString(value.Bytes(v))
	case types.TimestampNTZKind:
		return time.UnixMicro(v.Int64()).UTC().Format(local)
	case types.TimestampKind:
		moment := time.UnixMicro(v.Int64()).In(zone)
		if _, offset := moment.Zone(); offset%60 != 0 { // ISO 8601 has no seconds in an offset
			moment = moment.UTC()
		}
		return moment.Format(local + "Z07:00")
	case types.NullKind, types.BooleanKind, types.TinyIntKind, types.SmallIntKind, types.IntKind, types.BigIntKind,
		types.DecimalKind, types.FloatKind, types.DoubleKind, types.DateKind, types.YearMonthKind, types.DayTimeKind,
		types.CalendarKind, types.ArrayKind, types.MapKind, types.StructKind:
	}
	return value.View(cast.AppendString(nil, v, t, zone))
}

func appendKey(buf []byte, key string) []byte { return append(appendString(buf, key), ':') }

func appendString(buf []byte, text string) []byte {
	buf = append(buf, '"')
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			buf = append(buf, '\\', byte(r))
		case r == '\n':
			buf = append(buf, `\n`...)
		case unicode.IsControl(r):
			buf = fmt.Appendf(buf, `\u%04x`, r)
		default:
			buf = utf8.AppendRune(buf, r)
		}
	}
	return append(buf, '"')
}
