package json

import (
	"encoding/base64"
	"strconv"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Encoder writes SQL values as JSON. It is immutable.
type Encoder struct {
	layout                           writer
	times                            textfmt.TimeWriter
	omitNullFields, omitNullVariants bool
}

// NewEncoder returns an encoder with Spark's options for writing JSON.
func NewEncoder(o *textfmt.Options) (*Encoder, error) {
	e := &Encoder{
		layout:         writer{pretty: o.Flag("pretty", false), asciiOnly: o.Flag("writeNonAsciiCharacterAsCodePoint", false)},
		times:          textfmt.NewTimeWriter(o),
		omitNullFields: o.Flag("ignoreNullFields", true),
	}
	o.Refuse("sortKeys", "false")
	return e, o.Err()
}

// WithoutNullVariants returns an encoder that leaves out a VARIANT field that is NULL, since null would be read as a value.
func (e *Encoder) WithoutNullVariants() *Encoder {
	changed := *e
	changed.omitNullVariants = true
	return &changed
}

func (e *Encoder) omitsNull(field *types.Type) bool {
	return e.omitNullFields || e.omitNullVariants && field.Kind == types.VariantKind
}

// Append appends v, which is of type t.
func (e *Encoder) Append(cx *fn.Context, buf []byte, v value.Packed, t *types.Type) []byte {
	state := encoding{Encoder: e, writer: e.layout, cx: cx}
	state.buf = buf
	state.cell(value.Some(v), t)
	return state.buf
}

// encoding is one call of Append or of Print.
type encoding struct {
	*Encoder
	writer
	cx   *fn.Context    // of Append
	zone *time.Location // of Print
}

func (e *encoding) cell(c value.Cell, t *types.Type) {
	if !e.printed {
		e.cx.Fit(len(e.buf))
	}
	switch {
	case c.Null:
		e.literal("null")
	case t.Kind == types.VariantKind:
		e.variant(c.V)
	case t.Kind == types.ArrayKind:
		e.open('[')
		for _, element := range value.List(c.V).All() {
			e.cell(element, t.Elem)
		}
		e.close(']')
	case t.IsNested():
		e.object(value.List(c.V), t)
	case e.printed:
		e.printedScalar(c.V, t)
	default:
		e.scalar(c.V, t)
	}
}

func (e *encoding) object(members value.List, t *types.Type) {
	e.open('{')
	for i, member := range members.All() {
		switch {
		case t.Kind == types.MapKind && i%2 == 0:
			e.name(e.keyText(member, t.Key))
		case t.Kind == types.MapKind:
			e.cell(member, t.Elem)
		case !member.Null || !e.omitsNull(t.Fields[i].Type):
			e.name(t.Fields[i].Name)
			e.cell(member, t.Fields[i].Type)
		}
	}
	e.close('}')
}

func (e *encoding) keyText(key value.Cell, t *types.Type) string {
	if e.printed {
		return printedText(key.V, t, e.zone)
	}
	return e.cx.Keep(appendKey(e.cx, e.cx.Buffer(), key, t))
}

func (e *encoding) scalar(v value.Packed, t *types.Type) {
	switch t.Kind {
	case types.StringKind:
		e.string(string(v))
	case types.FloatKind, types.DoubleKind:
		e.float(v)
	case types.BooleanKind, types.TinyIntKind, types.SmallIntKind, types.IntKind, types.BigIntKind, types.DecimalKind:
		e.startValue()
		e.buf = textfmt.AppendScalar(e.cx, e.buf, v, t)
	case types.BinaryKind:
		e.string(e.cx.Keep(base64.StdEncoding.AppendEncode(e.cx.Buffer(), value.Bytes(v))))
	case types.DateKind, types.TimestampKind, types.TimestampNTZKind:
		e.string(e.cx.Keep(e.times.Append(e.cx, e.cx.Buffer(), v, t)))
	case types.NullKind, types.YearMonthKind, types.DayTimeKind, types.CalendarKind, types.ArrayKind, types.MapKind, types.StructKind,
		types.TimeKind, types.VariantKind:
		e.string(e.cx.Keep(textfmt.AppendScalar(e.cx, e.cx.Buffer(), v, t)))
	}
}

// appendKey appends a map's key as Spark names the member: by its internal form, so that a date is a number of days.
func appendKey(cx *fn.Context, buf []byte, key value.Cell, t *types.Type) []byte {
	switch {
	case key.Null:
		return append(buf, "null"...)
	case t.IsNested():
		buf = append(buf, '[')
		for i, member := range value.List(key.V).All() {
			if i > 0 {
				buf = append(buf, ',')
			}
			buf = appendKey(cx, buf, member, t.Member(i))
		}
		return append(buf, ']')
	case t.Layout().IsInteger() && t.Kind != types.DecimalKind:
		return strconv.AppendInt(buf, key.V.Int64(), 10)
	default:
		return textfmt.AppendScalar(cx, buf, key.V, t)
	}
}
