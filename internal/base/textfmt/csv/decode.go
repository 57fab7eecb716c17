package csv

import (
	"fmt"
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	"github.com/sqlc-go/sqlc-go/internal/base/variant"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/cast"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Decoder reads lines of CSV as rows. One worker may use it at a time.
type Decoder struct {
	textfmt.Recovery
	Whole textfmt.WholeColumn
	splitter
	variants               variant.Builder
	times                  textfmt.TimeReader
	nan, plusInf, minusInf string
	inferDates             bool
}

// NewDecoder returns a decoder with Spark's options for reading CSV.
func NewDecoder(o *textfmt.Options) (*Decoder, error) {
	d := &Decoder{
		Recovery:   textfmt.NewRecovery(o),
		Whole:      textfmt.NewWholeColumn(o),
		splitter:   splitterOf(o),
		times:      textfmt.NewTimeReader(o),
		nan:        o.Text("nanValue", "NaN"),
		plusInf:    o.Text("positiveInf", "Inf"),
		minusInf:   o.Text("negativeInf", "-Inf"),
		inferDates: o.Flag("preferDate", true),
	}
	return d, o.Err()
}

// Allow says which numbers it reads as years from now on.
func (d *Decoder) Allow(years textfmt.LoneYears) { d.times.LoneYears = years }

// CheckReadable fails if rows of type t have a field that CSV cannot hold.
func CheckReadable(t *types.Type) error {
	for _, f := range t.Fields {
		if f.Type.IsNested() || f.Type.Kind == types.NullKind {
			return sqlerr.New("UNSUPPORTED_DATATYPE", "CSV cannot hold the field `%s`, which is %s", f.Name, f.Type.SQL())
		}
	}
	return nil
}

// Decode reads a line as a struct of type t, all of whose fields are nullable.
// If the line is malformed, it returns the part that could be read and what was wrong, for [textfmt.Recovery.Recover].
func (d *Decoder) Decode(cx *fn.Context, line string, t *types.Type) (partial value.Cell, fault error) {
	if d.Whole != "" {
		return d.decodeWhole(cx, line, t)
	}
	fields, corrupt := d.split(line), d.CorruptField(t)
	row, wanted := cx.NewList(), 0
	for i, f := range t.Fields {
		c := value.Null
		if i != corrupt {
			wanted++
			if wanted <= len(fields) && !fields[wanted-1].Null {
				text := fields[wanted-1].V
				if v, ok := d.Read(cx, text, f.Type); ok {
					c = value.Some(v)
				} else if fault == nil {
					fault = &textfmt.Mismatch{Text: text, Type: f.Type}
				}
			}
		}
		row.Add(c)
	}
	if wanted != len(fields) {
		fault = fmt.Errorf("the number of fields is %d, not %d", len(fields), wanted)
	}
	return value.Some(cx.KeepList(&row)), fault
}

// Read converts the text of one field.
func (d *Decoder) Read(cx *fn.Context, text string, t *types.Type) (value.Packed, bool) {
	switch {
	case t.Kind == types.VariantKind:
		return d.readVariant(cx, text)
	case t.Layout() == types.StringLayout:
		return value.Packed(text), true
	case t.IsIntegral():
		return textfmt.ReadInteger(cx, text, t)
	case t.IsFloating():
		return d.readFloat(cx, text, t)
	case t.Kind == types.DecimalKind:
		return textfmt.ReadDecimal(cx, strings.ReplaceAll(text, ",", ""), t)
	case t.Kind == types.BooleanKind:
		flag, ok := textfmt.ParseBool(text)
		return value.PackIn(&cx.Arena, flag), ok
	case textfmt.IsTime(t):
		return d.times.Read(cx, text, t)
	default:
		return textfmt.ReadByCast(cx, text, t)
	}
}

// readFloat reads the words that the options name, or what Java does, which is stricter about words than a cast.
func (d *Decoder) readFloat(cx *fn.Context, text string, t *types.Type) (value.Packed, bool) {
	switch text {
	case d.nan:
		text = "NaN"
	case d.plusInf:
		text = "Infinity"
	case d.minusInf:
		text = "-Infinity"
	}
	if strings.ContainsAny(text, "nN") && !strings.Contains(text, "NaN") && !strings.Contains(text, "Infinity") {
		return "", false
	}
	return cast.TryValue(cx, t, value.Packed(text), types.String)
}
