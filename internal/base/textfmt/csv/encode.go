package csv

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	"github.com/sqlc-go/sqlc-go/internal/base/textfmt/search"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Encoder writes rows as lines of CSV. It is immutable.
type Encoder struct {
	dialect
	times                  textfmt.TimeWriter
	emptyText              string
	quoteAll, escapeQuotes bool
	escaper                *strings.Replacer
	binaryInHex            bool
	// special has a character of all that calls for quotes within a field. It is nil if there is no quick way to tell.
	special *search.Set
}

// NewEncoder returns an encoder with Spark's options for writing CSV.
func NewEncoder(o *textfmt.Options) (*Encoder, error) {
	e := &Encoder{
		dialect:      dialectOf(o, true),
		times:        textfmt.NewTimeWriter(o),
		emptyText:    o.Text("emptyValue", `""`),
		quoteAll:     o.Flag("quoteAll", false),
		escapeQuotes: o.Flag("escapeQuotes", true),
	}
	// With no character to quote or escape with, Spark uses NUL.
	e.quote, e.escape, e.comment = cmp.Or(e.quote, "\x00"), cmp.Or(e.escape, "\x00"), cmp.Or(e.comment, "#")
	e.escaper = strings.NewReplacer(e.quote, e.escape+e.quote, e.escape, e.escape+e.escape)
	if err := o.Err(); err != nil {
		return e, err
	}
	if !e.quoteAll && e.delimiter[0] < utf8.RuneSelf && e.quote[0] < utf8.RuneSelf {
		e.special = search.NewSet(e.delimiter[:1] + e.quote[:1] + "\r\n")
	}
	return e, nil
}

// NewHexEncoder is [NewEncoder] for lines that must be text, so it writes a BINARY as [68 69].
func NewHexEncoder(o *textfmt.Options) (*Encoder, error) {
	e, err := NewEncoder(o)
	e.binaryInHex = true
	return e, err
}

// Names returns those of the columns, for a header.
func Names(schema []types.Field) []string {
	names := make([]string, len(schema))
	for i, field := range schema {
		names[i] = field.Name
	}
	return names
}

// Append appends a struct of type t, with no end of line.
func (e *Encoder) Append(cx *fn.Context, buf []byte, row value.List, t *types.Type) (_ []byte, err error) {
	for i, c := range row.All() {
		if i > 0 {
			buf = append(buf, e.delimiter...)
		}
		if buf, err = e.AppendCell(cx, buf, c, t.Fields[i].Type, i == 0); err != nil {
			return buf, err
		}
	}
	return buf, nil
}

// AppendCell appends one field. The first of a line must not look like a comment.
func (e *Encoder) AppendCell(cx *fn.Context, buf []byte, c value.Cell, t *types.Type, first bool) (_ []byte, err error) {
	if c.Null {
		return e.appendField(buf, e.nullText, first), nil
	}
	start := len(buf)
	if buf, err = e.appendValue(cx, buf, c.V, t); err != nil {
		return buf, err
	}
	cx.Fit(len(buf))
	if e.staysAsItIs(value.View(buf[start:])) {
		return buf, nil
	}
	field := e.trim(cx.Copy(value.View(buf[start:])))
	if field == "" && e.emptyText == e.quote+e.quote {
		return append(buf[:start], e.emptyText...), nil
	}
	return e.appendField(buf[:start], cmp.Or(field, e.emptyText), first), nil
}

// staysAsItIs is a quick test for a text that needs neither trimming nor quotes.
func (e *Encoder) staysAsItIs(text string) bool {
	return e.special != nil && text != "" && text[0] > ' ' && text[0] != e.comment[0] && text[len(text)-1] > ' ' && !e.special.OccursIn(text)
}

func (e *Encoder) trim(text string) string {
	if e.trimLeading {
		text = strings.TrimLeftFunc(text, isBlank)
	}
	if e.trimTrailing {
		text = strings.TrimRightFunc(text, isBlank)
	}
	return text
}

func (e *Encoder) appendField(buf []byte, text string, first bool) []byte {
	if text == "" && !e.quoteAll {
		return buf
	}
	needsQuotes := e.quoteAll || strings.Contains(text, e.delimiter) || strings.ContainsAny(text, "\r\n") ||
		strings.HasPrefix(text, e.quote) || e.escapeQuotes && strings.Contains(text, e.quote) ||
		first && strings.HasPrefix(text, e.comment)
	if !needsQuotes {
		return append(buf, text...)
	}
	return append(append(append(buf, e.quote...), e.escaper.Replace(text)...), e.quote...)
}

func (e *Encoder) appendValue(cx *fn.Context, buf []byte, v value.Packed, t *types.Type) ([]byte, error) {
	switch t.Kind {
	case types.ArrayKind, types.MapKind, types.StructKind:
		return e.appendNested(cx, buf, value.List(v), t)
	case types.BinaryKind:
		if e.binaryInHex {
			return fmt.Appendf(buf, "[% X]", string(v)), nil
		}
	case types.DateKind, types.TimestampKind, types.TimestampNTZKind:
		return e.times.Append(cx, buf, v, t), nil
	case types.NullKind, types.BooleanKind, types.TinyIntKind, types.SmallIntKind, types.IntKind, types.BigIntKind,
		types.DecimalKind, types.FloatKind, types.DoubleKind, types.StringKind,
		types.YearMonthKind, types.DayTimeKind, types.CalendarKind, types.TimeKind, types.VariantKind:
	}
	return textfmt.AppendScalar(cx, buf, v, t), nil
}

// appendNested appends [1, 2], {k -> v} or {1, a}, which are for people: no decoder reads them back.
func (e *Encoder) appendNested(cx *fn.Context, buf []byte, members value.List, t *types.Type) (_ []byte, err error) {
	brackets := "{}"
	if t.Kind == types.ArrayKind {
		brackets = "[]"
	}
	buf = append(buf, brackets[0])
	for i, c := range members.All() {
		if t.Kind == types.MapKind && i%2 == 1 {
			buf = append(buf, " ->"...)
		} else if i > 0 {
			buf = append(buf, ',')
		}
		if i > 0 && (!c.Null || e.nullText != "") {
			buf = append(buf, ' ')
		}
		if c.Null {
			buf = append(buf, e.nullText...)
		} else if buf, err = e.appendValue(cx, buf, c.V, t.Member(i)); err != nil {
			return buf, err
		}
	}
	return append(buf, brackets[1]), nil
}
