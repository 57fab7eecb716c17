package xml

import (
	"iter"
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	"github.com/sqlc-go/sqlc-go/internal/base/variant"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Encoder writes records for one worker.
type Encoder struct {
	dialect
	times           textfmt.TimeWriter
	rowTag, itemTag string

	out     writer
	spelled []byte
}

// NewEncoder reads the options of to_xml.
func NewEncoder(o *textfmt.Options) (*Encoder, error) {
	e := &Encoder{
		dialect: dialectOf(o), times: textfmt.NewTimeWriter(o),
		rowTag: tagOption(o, "rowTag", "ROW"), itemTag: tagOption(o, "arrayElementName", "item"),
		out: writer{indent: o.Text("indent", "    "), checksName: o.Flag("validateName", true)},
	}
	if e.attributePrefix == "" {
		o.Reject("attributePrefix", "some text, by which to tell attributes from elements")
	}
	return e, o.Err()
}

// Unwritable returns a part of t that XML cannot hold, or nil.
func Unwritable(t *types.Type) (part *types.Type) {
	t.Contains(func(t *types.Type) bool {
		if t.IsInterval() || t.Kind == types.CalendarKind || t.Kind == types.TimeKind || t.Kind == types.MapKind && t.Key.Kind != types.StringKind {
			part = t
		}
		return part != nil
	})
	return part
}

// IsIndented reports whether a record takes several lines.
func (e *Encoder) IsIndented() bool { return e.out.indent != "" }

// Append appends a struct or a variant as an element.
func (e *Encoder) Append(cx *fn.Context, buf []byte, v value.Packed, t *types.Type) ([]byte, error) {
	e.out.cx, e.out.buf, e.out.err = cx, buf, nil
	e.member(e.rowTag, value.Some(v), t)
	return e.out.buf, e.out.err
}

// member writes a field, or an entry of a map: one element, one for each of an array's, or none for NULL.
func (e *Encoder) member(name string, c value.Cell, t *types.Type) {
	switch {
	case c.Null && e.null.Null:
	case !c.Null && t.Kind == types.VariantKind:
		e.variantMember(name, variant.Of(string(c.V)), 0)
	case !c.Null && t.Kind == types.ArrayKind:
		for _, element := range value.List(c.V).All() {
			if t.Elem.Kind == types.ArrayKind && !element.Null {
				e.start(name)
				e.member(e.itemTag, element, t.Elem)
				e.end(name)
			} else {
				e.member(name, element, t.Elem)
			}
		}
	default:
		e.start(name)
		e.content(c, t)
		e.end(name)
	}
}

// start opens an element, unless the name stands for the text of the one that is open.
func (e *Encoder) start(name string) {
	if name != e.valueTag {
		e.out.start(name)
	}
}

func (e *Encoder) end(name string) {
	if name != e.valueTag {
		e.out.end(name)
	}
}

// attributeName returns the attribute that a field stands for, or false if it is for an element or for text.
func (e *Encoder) attributeName(field string) (string, bool) {
	name, ok := strings.CutPrefix(field, e.attributePrefix)
	return name, ok && field != e.valueTag
}

func (e *Encoder) content(c value.Cell, t *types.Type) {
	if c.Null || !t.IsNested() {
		e.out.text(e.spell(c, t))
		return
	}
	for f, member := range membersOf(value.List(c.V), t) {
		switch name, ok := e.attributeName(f.Name); {
		case !ok, member.Null && e.null.Null:
		case f.Type.IsNested():
			e.out.fail("the attribute %s would be %s", textfmt.Excerpt(name), f.Type.SQL())
		default:
			e.out.attribute(name, e.spell(member, f.Type))
		}
	}
	for f, member := range membersOf(value.List(c.V), t) {
		if _, ok := e.attributeName(f.Name); !ok {
			e.member(f.Name, member, f.Type)
		}
	}
}

// membersOf yields the fields of a struct, or the entries of a map as if they were fields.
func membersOf(list value.List, t *types.Type) iter.Seq2[types.Field, value.Cell] {
	return func(yield func(types.Field, value.Cell) bool) {
		for i, f := range t.Fields {
			if !yield(f, list.At(i)) {
				return
			}
		}
		for i := 0; t.Kind == types.MapKind && i < list.Len(); i += 2 {
			if !yield(types.Field{Name: string(list.At(i).V), Type: t.Elem}, list.At(i+1)) {
				return
			}
		}
	}
}

// spell returns the text of a scalar, which is valid until the next call.
func (e *Encoder) spell(c value.Cell, t *types.Type) string {
	switch {
	case c.Null:
		return e.null.V
	case t.Kind == types.StringKind, t.Kind == types.BinaryKind:
		return string(c.V)
	case textfmt.IsTime(t):
		e.spelled = e.times.Append(e.out.cx, e.spelled[:0], c.V, t)
	default:
		e.spelled = textfmt.AppendScalar(e.out.cx, e.spelled[:0], c.V, t)
	}
	return value.View(e.spelled)
}

// tagOption returns an option that names an element.
func tagOption(o *textfmt.Options, option, unset string) string {
	tag := o.Text(option, unset)
	if tag == "" || strings.ContainsAny(tag, "<>") {
		o.Reject(option, "the name of an element, without angle brackets")
	}
	return tag
}
