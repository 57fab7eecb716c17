package serde

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// delimited is the dialect of LazySimpleSerDe.
type delimited struct {
	// separators has one for each level of nesting. A map takes two levels.
	separators string
	null       string
	escape     string // one byte, or none
	// rest is the number of the field that takes the rest of the line, from 1, or 0 if none does.
	rest int
}

// deeperSeparators follow the three that a table can choose.
const deeperSeparators = "\x04\x05\x06\x07\x08\x0b\x0e\x0f\x10\x11\x12\x13\x14\x15\x16\x17\x18\x19\x1a\x1c\x1d\x1e\x1f"

func newDelimited(o source.Options, columns int) (dialect, error) {
	d := &delimited{null: o.Text("serialization.null.format", `\N`)}
	d.separators = oneByte(o.Text("field.delim", o.Text("serialization.format", "")), "\x01") +
		oneByte(o.Text("collection.delim", o.Text("colelction.delim", "")), "\x02") + // Hive 2 spells it so
		oneByte(o.Text("mapkey.delim", ""), "\x03") + deeperSeparators
	if escape, set := o.Lookup("escape.delim"); set {
		d.escape = oneByte(escape, `\`)
	}
	if strings.EqualFold(o.Text("serialization.last.column.takes.rest", ""), "true") {
		d.rest = columns
	}
	if strings.ContainsFunc(d.separators+d.escape, func(r rune) bool { return r > 0x7f || r == '\n' || r == '\r' }) {
		return nil, sqlerr.New("UNSUPPORTED_FEATURE.FORMAT_OPTION", "a delimiter must be an ASCII character within a line")
	}
	return d, nil
}

// oneByte reads a delimiter as Hive does: the number of a byte, or else the first character.
func oneByte(text, unset string) string {
	if n, err := strconv.ParseInt(text, 10, 8); err == nil {
		return string([]byte{byte(n)})
	}
	return cmp.Or(text, unset)[:1]
}

func (d *delimited) holds(t *types.Type) bool {
	return levels(t) < len(d.separators) && !t.Contains(func(t *types.Type) bool {
		return !IsHiveKind(t.Kind) || t.Kind == types.MapKind && t.Key.IsNested()
	})
}

func levels(t *types.Type) (n int) {
	switch t.Kind {
	case types.ArrayKind:
		return 1 + levels(t.Elem)
	case types.MapKind:
		return 2 + levels(t.Elem)
	default:
	}
	for _, f := range t.Fields {
		n = max(n, 1+levels(f.Type))
	}
	return n
}

// cut is [strings.Cut] at the first separator of a level that is not escaped.
func (d *delimited) cut(text string, level int) (before, after string, found bool) {
	if d.escape == "" {
		return strings.Cut(text, d.separators[level:level+1])
	}
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case d.separators[level]:
			return text[:i], text[i+1:], true
		case d.escape[0]:
			i++
		}
	}
	return text, "", false
}

func (d *delimited) split(_ *fn.Context, fields []string, line string, n int) []string {
	for number, more := 1, true; number <= n && more; number++ {
		field := line
		if number != d.rest {
			field, line, more = d.cut(line, 0)
		}
		fields = append(fields, field)
	}
	return fields
}

func (d *delimited) plain(text string) bool { return text != d.null }

func (d *delimited) decode(cx *fn.Context, text string, t *types.Type) value.Cell {
	return d.decodeAt(cx, text, t, 1)
}

// members yields the texts in a nested value. An empty text is an empty array or map, but a struct's first field.
func (d *delimited) members(text string, t *types.Type, level int) iter.Seq[string] {
	return func(yield func(string) bool) {
		for more := text != "" || t.Kind == types.StructKind; more; {
			var member string
			if member, text, more = d.cut(text, level); !yield(member) {
				return
			}
		}
	}
}

func (d *delimited) decodeAt(cx *fn.Context, text string, t *types.Type, level int) value.Cell {
	switch {
	case text == d.null:
		return value.Null
	case t.Kind == types.StringKind:
		return scalar(cx, d.unescape(cx, text), t)
	case !t.IsNested():
		return scalar(cx, text, t)
	case t.Kind == types.MapKind:
		return d.decodeMap(cx, text, t, level)
	}
	list := cx.NewList()
	for member := range d.members(text, t, level) {
		if t.Kind == types.ArrayKind || list.Len() < len(t.Fields) {
			list.Add(d.decodeAt(cx, member, t.Member(list.Len()), level+1))
		}
	}
	for list.Len() < len(t.Fields) {
		list.Add(value.Null)
	}
	return value.Some(cx.KeepList(&list))
}

// decodeMap drops an entry whose key is NULL, or is that of an earlier one.
func (d *delimited) decodeMap(cx *fn.Context, text string, t *types.Type, level int) value.Cell {
	var keys []value.Cell
	list := cx.NewList()
	for entry := range d.members(text, t, level) {
		keyText, valueText, found := d.cut(entry, level+1)
		key, held := d.decodeAt(cx, keyText, t.Key, level+2), value.Null
		if key.Null || slices.Contains(keys, key) {
			continue
		}
		keys = append(keys, key)
		if found {
			held = d.decodeAt(cx, valueText, t.Elem, level+2)
		}
		list.Add(key)
		list.Add(held)
	}
	return value.Some(cx.KeepList(&list))
}

const lineBreaks, lineBreakLetters = "\r\n", "rn"

func (d *delimited) unescape(cx *fn.Context, text string) string {
	if d.escape == "" || !strings.Contains(text, d.escape) {
		return text
	}
	buf := cx.Buffer()
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c == d.escape[0] && i+1 < len(text) {
			i++
			if c = text[i]; c == 'r' || c == 'n' {
				c = lineBreaks[strings.IndexByte(lineBreakLetters, c)]
			}
		}
		buf = append(buf, c)
	}
	return cx.Keep(buf)
}

func (d *delimited) appendField(cx *fn.Context, buf []byte, first bool, c value.Cell, t *types.Type) []byte {
	if !first {
		buf = append(buf, d.separators[0])
	}
	return d.appendAt(cx, buf, c, t, 1)
}

func (d *delimited) appendAt(cx *fn.Context, buf []byte, c value.Cell, t *types.Type, level int) []byte {
	switch {
	case c.Null:
		return append(buf, d.null...)
	case t.Kind == types.StringKind && d.escape != "":
		return d.appendEscaped(buf, string(c.V), level)
	case !t.IsNested():
		return appendScalar(cx, buf, c.V, t)
	}
	inner := level + 1
	if t.Kind == types.MapKind {
		inner++
	}
	for i, member := range value.List(c.V).All() {
		if t.Kind == types.MapKind && i%2 == 1 {
			buf = append(buf, d.separators[level+1])
		} else if i > 0 {
			buf = append(buf, d.separators[level])
		}
		buf = d.appendAt(cx, buf, member, t.Member(i), inner)
	}
	return buf
}

func (d *delimited) appendEscaped(buf []byte, text string, level int) []byte {
	for _, c := range []byte(text) {
		if at := strings.IndexByte(lineBreaks, c); at >= 0 {
			buf = append(buf, d.escape[0], lineBreakLetters[at])
		} else if c == d.escape[0] || strings.IndexByte(d.separators[:level], c) >= 0 {
			buf = append(buf, d.escape[0], c)
		} else {
			buf = append(buf, c)
		}
	}
	return buf
}
