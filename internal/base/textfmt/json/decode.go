package json

import (
	"encoding/base64"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/base/civil"
	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	"github.com/sqlc-go/sqlc-go/internal/base/variant"
	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Decoder reads JSON as SQL values. One worker may use it at a time.
type Decoder struct {
	textfmt.Recovery
	Whole textfmt.WholeColumn
	// Verbatim keeps a value that is read as a STRING as it was written, digit for digit.
	Verbatim bool
	// IgnoreCase matches the names of members and fields in any case, as Hive does.
	IgnoreCase bool
	// PreferExact gives a field, of several members that match it so, the one that matches in case too.
	PreferExact bool

	parser   Parser
	guide    guide
	times    textfmt.TimeReader
	variants variant.Builder

	shapes    map[*types.Type]*shape
	lastShape *shape
	fields    []value.Cell     // of the structs under way
	fault     textfmt.Mismatch // the record's first
}

// NewDecoder returns a decoder with Spark's options for reading JSON.
func NewDecoder(o *textfmt.Options) (*Decoder, error) {
	d := &Decoder{
		Recovery: textfmt.NewRecovery(o),
		Whole:    textfmt.NewWholeColumn(o),
		parser:   Parser{Syntax: SyntaxOf(o)},
		times:    textfmt.NewTimeReader(o),
		shapes:   map[*types.Type]*shape{},
	}
	return d, o.Err()
}

// Allow says which numbers it reads as years from now on.
func (d *Decoder) Allow(years textfmt.LoneYears) { d.times.LoneYears = years }

// Decode reads a record as a struct, an array or a map of type t, all of whose members are nullable.
// If the record is malformed, it returns the part that could be read and what was wrong, for [textfmt.Recovery.Recover].
// A blank record is NULL.
func (d *Decoder) Decode(cx *fn.Context, record string, t *types.Type) (partial value.Cell, fault error) {
	if d.Whole != "" {
		return d.decodeWhole(cx, record, t)
	}
	if c, ok := d.decodePlain(cx, record, t, true); ok {
		return c, nil
	}
	return d.decodeTree(cx, record, t)
}

func (d *Decoder) decodeTree(cx *fn.Context, record string, t *types.Type) (partial value.Cell, fault error) {
	d.parser.Limits = &cx.Arena
	root, err := d.parser.Parse(record)
	if root == nil {
		return value.Null, err
	}
	d.fault = textfmt.Mismatch{}
	v, ok := d.record(cx, root, t)
	if d.fault.Type != nil {
		fault = &d.fault
	}
	return value.Cell{V: v, Null: !ok}, fault
}

// Member reads the value of one member of a record. If it is malformed, it returns the part that could be read too.
func (d *Decoder) Member(cx *fn.Context, text string, t *types.Type) (partial value.Cell, fault error) {
	if c, ok := d.decodePlain(cx, text, t, false); ok {
		return c, nil
	}
	d.parser.Limits = &cx.Arena
	n, err := d.parser.Parse(text)
	if n == nil {
		return value.Null, err
	}
	d.fault = textfmt.Mismatch{}
	c, ok := d.read(cx, n, t)
	c.Null = c.Null || !ok
	if d.fault.Type != nil {
		return c, &d.fault
	}
	return c, nil
}

func (d *Decoder) record(cx *fn.Context, root Node, t *types.Type) (value.Packed, bool) {
	switch {
	case root.Kind() == Null && t.Kind != types.VariantKind:
		return d.mismatch(root, t)
	case root.Kind() == Object && t.Kind == types.StructKind:
		return d.readStruct(cx, root, t, d.CorruptField(t)), true
	case root.Kind() == Object && t.Kind == types.ArrayKind && t.Elem.Kind == types.StructKind:
		only, list := d.readStruct(cx, root, t.Elem, -1), cx.NewList()
		list.Add(value.Some(only))
		return value.Packed(cx.KeepList(&list)), true
	default:
		c, ok := d.read(cx, root, t)
		return c.V, ok
	}
}

// read converts n. A mismatch makes NULL everything up to the nearest field of a struct.
func (d *Decoder) read(cx *fn.Context, n Node, t *types.Type) (c value.Cell, ok bool) {
	switch kind := n.Kind(); {
	case t.Kind == types.VariantKind:
		return d.readVariant(cx, n)
	case kind == Null:
		return value.Null, true
	case kind == Object && t.Kind == types.StructKind:
		c.V, ok = d.readStruct(cx, n, t, -1), true
	case kind == Object && t.Kind == types.MapKind:
		c.V, ok = d.readMap(cx, n, t)
	case kind == Array && t.Kind == types.ArrayKind:
		c.V, ok = d.readArray(cx, n, t)
	case t.Kind == types.StringKind && kind != String && d.Verbatim:
		c.V, ok = value.Packed(n.Text()), true
	case t.Kind == types.StringKind:
		c.V, ok = value.Packed(n.AsString(&cx.Arena)), true
	case kind == String:
		c.V, ok = d.readString(cx, n.Text(), t)
	case kind == Integer, kind == Float:
		c.V, ok = readNumber(cx, n, t)
	case kind == Bool:
		c.V, ok = value.PackIn(&cx.Arena, n.Text() == "true"), t.Kind == types.BooleanKind
	}
	if !ok {
		d.mismatch(n, t)
	}
	return c, ok
}

func (d *Decoder) mismatch(n Node, t *types.Type) (value.Packed, bool) {
	if d.fault.Type == nil {
		d.fault = textfmt.Mismatch{Text: n.Text(), Type: t}
	}
	return "", false
}

// readStruct fills each field of t, apart from the one skipped, from the member whose name is the same in case too.
func (d *Decoder) readStruct(cx *fn.Context, object Node, t *types.Type, skipped int) value.Packed {
	first, fields := d.openStruct(t), d.shapeOf(t).object
	for name, member := range object.Members() {
		if i := fields.members[d.key(name)].number(); i >= 0 && i != skipped {
			if d.PreferExact && !d.fields[first+i].Null && name != t.Fields[i].Name {
				continue
			}
			if c, ok := d.read(cx, member, t.Fields[i].Type); ok {
				d.fields[first+i] = c
			}
		}
	}
	return d.closeStruct(cx, first)
}

// openStruct adds a NULL to d.fields for each field of t, and returns the place of the first.
func (d *Decoder) openStruct(t *types.Type) (first int) {
	first = len(d.fields)
	for range t.Fields {
		d.fields = append(d.fields, value.Null)
	}
	return first
}

// closeStruct takes the fields from first on, and returns their struct.
func (d *Decoder) closeStruct(cx *fn.Context, first int) value.Packed {
	row := cx.ListOf(d.fields[first:])
	d.fields = slices.Delete(d.fields, first, len(d.fields))
	return value.Packed(row)
}

func (d *Decoder) key(name string) string {
	if d.IgnoreCase {
		return strings.ToLower(name)
	}
	return name
}

func (d *Decoder) readArray(cx *fn.Context, array Node, t *types.Type) (value.Packed, bool) {
	list := cx.NewList()
	for element := range array.Elements() {
		c, ok := d.read(cx, element, t.Elem)
		if !ok {
			return "", false
		}
		list.Add(c)
	}
	return value.Packed(cx.KeepList(&list)), true
}

// readMap keeps repeated names, as Spark does.
func (d *Decoder) readMap(cx *fn.Context, object Node, t *types.Type) (value.Packed, bool) {
	list := cx.NewList()
	for name, member := range object.Members() {
		c, ok := d.read(cx, member, t.Elem)
		if !ok {
			return "", false
		}
		list.Add(value.Some(name))
		list.Add(c)
	}
	return value.Packed(cx.KeepList(&list)), true
}

func (d *Decoder) readString(cx *fn.Context, text string, t *types.Type) (value.Packed, bool) {
	switch {
	case t.Kind == types.BinaryKind:
		bytes, err := base64.StdEncoding.AppendDecode(cx.Buffer(), value.Bytes(text))
		return value.Packed(cx.Keep(bytes)), err == nil
	case t.IsFloating():
		f, ok := nonNumber(text)
		return packFloat(cx, f, t), ok && d.parser.NonNumbers
	case t.Kind == types.DecimalKind:
		return textfmt.ReadDecimal(cx, strings.ReplaceAll(text, ",", ""), t)
	case textfmt.IsTime(t):
		return d.times.Read(cx, text, t)
	default:
		return textfmt.ReadByCast(cx, text, t)
	}
}

func readNumber(cx *fn.Context, n Node, t *types.Type) (value.Packed, bool) {
	switch {
	case t.IsFloating():
		return packFloat(cx, n.float(8*t.Layout().Width()), t), true
	case t.Kind == types.DecimalKind:
		return textfmt.ReadDecimal(cx, n.Text(), t)
	case n.Kind() != Integer:
		return "", false
	case t.Kind == types.TinyIntKind: // Spark takes an unsigned byte too, and wraps it around.
		i, err := strconv.ParseInt(n.Text(), 10, 16)
		return value.PackIn(&cx.Arena, int8(i)), err == nil && i >= math.MinInt8 && i <= math.MaxUint8
	case t.IsIntegral():
		return textfmt.ReadInteger(cx, n.Text(), t)
	case t.Kind == types.TimestampKind:
		seconds, err := strconv.ParseInt(n.Text(), 10, 64)
		micros := decimal.Product(seconds, civil.Second)
		return value.PackIn(&cx.Arena, micros.Int64()), err == nil && micros.IsInt64()
	default:
		return "", false
	}
}

// packFloat packs f as a FLOAT or a DOUBLE.
func packFloat(cx *fn.Context, f float64, t *types.Type) value.Packed {
	if t.Kind == types.FloatKind {
		return value.PackIn(&cx.Arena, float32(f))
	}
	return value.PackIn(&cx.Arena, f)
}
