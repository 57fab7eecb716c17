package json

import (
	"encoding/binary"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Appender appends a value of one type as JSON. It holds no state.
type Appender func(cx *fn.Context, buf []byte, v value.Packed) []byte

// Prepare returns what does the work of [Encoder.Append] for one type, with its names escaped and its kinds told apart beforehand.
func (e *Encoder) Prepare(t *types.Type) Appender {
	switch {
	case e.layout.pretty:
	case t.Kind == types.StructKind:
		return e.prepareStruct(t, e.Prepare)
	case t.Kind == types.ArrayKind && t.Elem.Kind == types.StringKind:
		return e.appendStrings
	case t.Kind == types.ArrayKind:
		return e.Prepare(t.Elem).appendArray
	case t.Kind == types.MapKind && t.Key.Kind == types.StringKind:
		return prepareMap(e.Prepare(t.Key), e.Prepare(t.Elem))
	case t.Kind == types.StringKind:
		return e.appendString
	case t.Kind == types.IntKind:
		return appendInteger[int32]
	case t.Kind == types.BigIntKind:
		return appendInteger[int64]
	case t.Kind == types.BooleanKind:
		return appendBool
	case t.IsFloating():
		return appendFloat
	case t.IsNumeric():
		return func(cx *fn.Context, buf []byte, v value.Packed) []byte { return textfmt.AppendScalar(cx, buf, v, t) }
	case textfmt.IsTime(t):
		return e.prepareTime(t)
	}
	return func(cx *fn.Context, buf []byte, v value.Packed) []byte { return e.Append(cx, buf, v, t) }
}

// prepareTime writes straight into the quotes, and again only if the pattern's text needs escapes.
func (e *Encoder) prepareTime(t *types.Type) Appender {
	return func(cx *fn.Context, buf []byte, v value.Packed) []byte {
		quoted := e.times.Append(cx, append(buf, '"'), v, t)
		if text := quoted[len(buf)+1:]; copyPlainASCII(text, text) {
			return append(quoted, '"')
		}
		return e.Append(cx, buf, v, t)
	}
}

// object appends structs. It has a method, since in a closure Go would allocate for the loop over a list.
type object struct {
	fields []field
}

type field struct {
	label    string          // the name in quotes, and a colon
	padded   [shortMove]byte // its start
	append   Appender
	omitNull bool
}

func (e *Encoder) prepareStruct(t *types.Type, prepareField func(*types.Type) Appender) Appender {
	o := new(object)
	for _, f := range t.Fields {
		label := e.layout
		label.name(f.Name)
		prepared := field{label: string(label.buf), append: prepareField(f.Type), omitNull: e.omitsNull(f.Type)}
		copy(prepared.padded[:], label.buf)
		o.fields = append(o.fields, prepared)
	}
	return o.append
}

func (o *object) append(cx *fn.Context, buf []byte, v value.Packed) []byte {
	buf = append(buf, '{')
	data, ends := value.List(v).Split()
	start := 0
	for i := range ends.Len() {
		end, null := ends.At(i)
		if f := &o.fields[i]; null && !f.omitNull {
			buf = append(f.appendLabel(buf), "null,"...)
		} else if !null {
			buf = append(f.append(cx, f.appendLabel(buf), data[start:end]), ',')
		}
		cx.Fit(len(buf))
		start = end
	}
	return closeEntries(buf, '}')
}

// shortMove is the bytes that are copied for any shorter text, which takes no call and no branch on its length.
const shortMove = 16

func (f *field) appendLabel(buf []byte) []byte {
	end := len(buf)
	if len(f.label) > shortMove || cap(buf)-end < shortMove {
		return append(buf, f.label...)
	}
	*(*[shortMove]byte)(buf[end : end+shortMove]) = f.padded
	return buf[:end+len(f.label)]
}

// appendStrings is appendArray for strings. Their bytes lie side by side, so one look at them all finds that none needs escapes.
func (e *Encoder) appendStrings(cx *fn.Context, buf []byte, v value.Packed) []byte {
	data, ends := value.List(v).Split()
	if len(data) < wordSize || len(v) < shortMove || !e.areAllPlain(data, ends) {
		return Appender(e.appendString).appendArray(cx, buf, v)
	}
	at, size := len(buf), len(data)+len("null,")*ends.Len()+1+shortMove
	cx.Fit(at + size)
	buf = slices.Grow(buf, size)[:at+size]
	buf[at] = '['
	at++
	start := 0
	for i := range ends.Len() {
		end, null := ends.At(i)
		if null {
			at += copy(buf[at:], "null,")
			continue
		}
		buf[at] = '"'
		if end-start <= shortMove && start+shortMove <= len(v) {
			*(*[shortMove]byte)(buf[at+1:]) = [shortMove]byte(value.Bytes(v[start:]))
		} else {
			copy(buf[at+1:], data[start:end])
		}
		at += end - start + len(`"",`)
		buf[at-2], buf[at-1], start = '"', ',', end
	}
	buf[at-1] = ']'
	return buf[:at]
}

// areAllPlain reports whether some strings, which have a word's bytes in all, are valid and need no escapes.
func (e *Encoder) areAllPlain(data value.Packed, ends value.Ends) bool {
	bytes := value.Bytes(data)
	seen := binary.LittleEndian.Uint64(bytes[len(bytes)-wordSize:])
	marks := specials(seen)
	for ; len(bytes) > wordSize; bytes = bytes[wordSize:] {
		word := binary.LittleEndian.Uint64(bytes)
		seen, marks = seen|word, marks|specials(word)
	}
	if marks != 0 || seen&tops == 0 {
		return marks == 0
	}
	for i := range ends.Len() {
		if end, _ := ends.At(i); end < len(data) && !utf8.RuneStart(data[end]) {
			return false
		}
	}
	return !e.layout.asciiOnly && utf8.ValidString(string(data))
}

// appendArray appends an array of what a appends.
func (a Appender) appendArray(cx *fn.Context, buf []byte, v value.Packed) []byte {
	buf = append(buf, '[')
	for _, c := range value.List(v).All() {
		buf = a.entry(cx, buf, c)
	}
	return closeEntries(buf, ']')
}

func prepareMap(key, element Appender) Appender {
	return func(cx *fn.Context, buf []byte, v value.Packed) []byte {
		buf = append(buf, '{')
		for i, entries := 0, value.List(v); i < entries.Len(); i += 2 {
			buf = append(key(cx, buf, entries.At(i).V), ':')
			buf = element.entry(cx, buf, entries.At(i+1))
		}
		return closeEntries(buf, '}')
	}
}

// entry appends c and a comma.
func (a Appender) entry(cx *fn.Context, buf []byte, c value.Cell) []byte {
	cx.Fit(len(buf))
	if c.Null {
		return append(buf, "null,"...)
	}
	return append(a(cx, buf, c.V), ',')
}

// closeEntries puts closer in place of the last entry's comma.
func closeEntries(buf []byte, closer byte) []byte {
	if last := len(buf) - 1; buf[last] == ',' {
		buf = buf[:last]
	}
	return append(buf, closer)
}

func (e *Encoder) appendString(cx *fn.Context, buf []byte, v value.Packed) []byte {
	start, end := len(buf), len(buf)+len(v)+len(`""`)
	cx.Fit(end)
	quoted := slices.Grow(buf, end-start)[:end]
	quoted[start], quoted[end-1] = '"', '"'
	if copyPlainASCII(quoted[start+1:], value.Bytes(v)) {
		return quoted
	}
	if text := (Skipper{Text: string(v)}); !e.layout.asciiOnly && text.Unescaped(0) == len(v) && utf8.ValidString(text.Text) {
		return quoted
	}
	w := writer{buf: quoted[:start], asciiOnly: e.layout.asciiOnly}
	w.quote(string(v))
	return w.buf
}

// copyPlainASCII copies text, and reports whether it is ASCII that needs no escapes.
// The last word overlaps the one before, so that short texts take no loop whose end is hard to predict.
func copyPlainASCII(to, text []byte) bool {
	const half = wordSize / 2
	var word, marks uint64
	switch size := len(text); {
	case size >= wordSize:
		for at := 0; at < size-wordSize; at += wordSize {
			word = binary.LittleEndian.Uint64(text[at:])
			binary.LittleEndian.PutUint64(to[at:], word)
			marks |= specials(word) | word
		}
		word = binary.LittleEndian.Uint64(text[size-wordSize:])
		binary.LittleEndian.PutUint64(to[size-wordSize:], word)
	case size >= half:
		head, tail := binary.LittleEndian.Uint32(text), binary.LittleEndian.Uint32(text[size-half:])
		binary.LittleEndian.PutUint32(to, head)
		binary.LittleEndian.PutUint32(to[size-half:], tail)
		word = uint64(head)<<32 | uint64(tail)
	case size > 0:
		to[0], to[size/2], to[size-1] = text[0], text[size/2], text[size-1]
		word = uint64(text[0])*(ones&^0xffff) | uint64(text[size/2])<<8 | uint64(text[size-1])
	default:
		return true
	}
	return (marks|specials(word)|word)&tops == 0
}

func appendInteger[T value.Integer](_ *fn.Context, buf []byte, v value.Packed) []byte {
	return decimal.AppendInteger(buf, int64(value.Unpack[T](v)))
}

func appendBool(_ *fn.Context, buf []byte, v value.Packed) []byte {
	return strconv.AppendBool(buf, value.Unpack[bool](v))
}

func appendFloat(_ *fn.Context, buf []byte, v value.Packed) []byte {
	w := writer{buf: buf}
	w.float(v)
	return w.buf
}
