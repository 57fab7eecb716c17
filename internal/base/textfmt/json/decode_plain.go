package json

import (
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// shape is a type that is prepared for reading.
type shape struct {
	*types.Type
	object  *branch  // of a struct; its members are wanted by the numbers of their fields
	members []*shape // a struct's fields, or what an array or a map holds
	corrupt int      // the field that takes a malformed record, if this is the type of records, or -1
}

func (d *Decoder) shapeOf(t *types.Type) *shape {
	if d.lastShape == nil || d.lastShape.Type != t {
		if d.shapes[t] == nil {
			d.shapes[t] = d.newShape(t)
		}
		d.lastShape = d.shapes[t]
	}
	return d.lastShape
}

func (d *Decoder) newShape(t *types.Type) *shape {
	s := &shape{Type: t, object: newBranch(), corrupt: d.CorruptField(t)}
	for i, f := range t.Fields {
		s.object.member(d.key(f.Name)).wanted = i + 1
		s.members = append(s.members, d.newShape(f.Type))
	}
	if t.Elem != nil {
		s.members = append(s.members, d.newShape(t.Elem))
	}
	return s
}

// decodePlain reads an array or an object in plain JSON in one pass, with no tree. It reports false for any other text,
// and for one that does not fit t in every part. In a record, the corrupt-record field is not read.
func (d *Decoder) decodePlain(cx *fn.Context, text string, t *types.Type, isRecord bool) (value.Cell, bool) {
	start := d.guide.begin(text)
	if start < 0 {
		return value.Null, false
	}
	d.guide.ignoreCase = d.IgnoreCase
	s := d.shapeOf(t)
	var c value.Cell
	var end int
	if isRecord && t.Kind == types.StructKind && text[start] == '{' {
		c, end = d.plainStruct(cx, s, start, 0, s.corrupt)
	} else {
		c, end = d.plainValue(cx, s, start, 0)
	}
	return c, end >= 0
}

// plainValue returns the value at start and, as a Skipper does, its end.
func (d *Decoder) plainValue(cx *fn.Context, s *shape, start, depth int) (c value.Cell, end int) {
	switch first := d.guide.At(start); {
	case first == '{' && s.Kind == types.StructKind:
		return d.plainStruct(cx, s, start, depth, -1)
	case first == '{' && s.Kind == types.MapKind, first == '[' && s.Kind == types.ArrayKind:
		return d.plainList(cx, s, start, depth)
	case first == '"' && s.Kind == types.StringKind:
		if end = d.guide.Unescaped(start + 1); d.guide.At(end) == '"' {
			return value.Some(d.guide.Text[start+1 : end]), end + 1
		}
	}
	end = d.guide.Value(start, depth)
	if end < 0 {
		return value.Null, -1
	}
	c, ok := d.plainScalar(cx, d.guide.Text[start:end], s.Type)
	if !ok {
		return value.Null, -1
	}
	return c, end
}

func (d *Decoder) plainScalar(cx *fn.Context, plain string, t *types.Type) (c value.Cell, ok bool) {
	switch first := plain[0]; {
	case t.Kind == types.VariantKind:
		return d.plainVariant(cx, plain)
	case first == 'n':
		return value.Null, true
	case t.Kind == types.StringKind && first != '"' && d.Verbatim:
		return value.Some(plain), true
	case t.Kind == types.StringKind:
		return value.Some(AsString(&cx.Arena, plain)), true
	case first == '"':
		c.V, ok = d.readString(cx, AsString(&cx.Arena, plain), t)
	case first == 't', first == 'f':
		c.V, ok = value.PackIn(&cx.Arena, first == 't'), t.Kind == types.BooleanKind
	case first <= '9':
		if n, short := shortInteger(plain); short && (t.Kind == types.IntKind || t.Kind == types.BigIntKind) {
			return value.Some(value.PackIn(&cx.Arena, n)[:t.Layout().Width()]), t.Kind == types.BigIntKind || n == int64(int32(n))
		}
		c.V, ok = readNumber(cx, Node{{kind: numberKind(plain), text: plain}}, t)
	}
	return c, ok
}

// shortInteger reads a number in plain JSON if it is an integer that is too short to overflow.
func shortInteger(plain string) (n int64, ok bool) {
	const safeDigits = 18
	digits, negative := strings.CutPrefix(plain, "-")
	for i := range len(digits) {
		if !isDigit(digits[i]) {
			return 0, false
		}
		n = n*10 + int64(digits[i]-'0')
	}
	if negative {
		n = -n
	}
	return n, len(digits) <= safeDigits
}

func (d *Decoder) plainStruct(cx *fn.Context, s *shape, pos, depth, skipped int) (value.Cell, int) {
	first, guess := d.openStruct(s.Type), &s.object.first
	pos, more := d.guide.Enter(pos, depth)
	for more {
		b, start := *guess, pos
		if b != nil && b.matches(wordAt(d.guide.Text, pos), wordAt(d.guide.Text, pos+wordSize)) {
			start += len(b.label)
		} else {
			b, start = d.guide.member(s.object, guess, pos)
		}
		start = d.guide.Blanks(start)
		if i := b.number(); i >= 0 && i != skipped {
			var field value.Cell
			field, pos = d.plainValue(cx, s.members[i], start, depth+1)
			if d.PreferExact && !d.fields[first+i].Null {
				pos = -1
			}
			d.fields[first+i] = field
		} else {
			pos = d.guide.Value(start, depth+1)
		}
		if b != nil {
			guess = &b.next
		}
		if d.guide.At(pos) == ',' {
			pos++
		} else {
			pos, more = d.guide.Next(pos, '}')
		}
	}
	return value.Some(d.closeStruct(cx, first)), pos
}

// plainList reads an array or a map.
func (d *Decoder) plainList(cx *fn.Context, s *shape, pos, depth int) (value.Cell, int) {
	list, closer := cx.NewList(), d.guide.Text[pos]+(']'-'[')
	pos, more := d.guide.Enter(pos, depth)
	for more {
		if s.Kind == types.MapKind {
			var name string
			name, pos = d.guide.name(pos)
			list.Add(value.Some(name))
		}
		element, end := d.plainValue(cx, s.members[0], pos, depth+1)
		list.Add(element)
		pos, more = d.guide.Next(end, closer)
	}
	return value.Some(cx.KeepList(&list)), pos
}
