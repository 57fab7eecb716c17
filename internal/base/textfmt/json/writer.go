package json

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/sqlc-go/sqlc-go/runtime/fn/cast"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// writer appends JSON tokens, with the commas and the layout between them.
type writer struct {
	buf               []byte
	pretty, asciiOnly bool
	// printed text may reach a terminal, so every control character is escaped.
	printed bool

	depth int  // of objects, which alone are indented
	last  byte // the bracket or colon just written, or afterValue
}

const afterValue = 'v'

// startValue separates a value from what came before.
func (w *writer) startValue() {
	if w.last == afterValue {
		w.buf = append(w.buf, ',')
	}
	if w.pretty && w.last != 0 {
		w.buf = append(w.buf, ' ')
	}
	w.last = afterValue
}

func (w *writer) open(bracket byte) {
	w.startValue()
	w.buf = append(w.buf, bracket)
	w.last = bracket
	if bracket == '{' {
		w.depth++
	}
}

func (w *writer) close(bracket byte) {
	if bracket == '}' {
		w.depth--
	}
	if bracket == '}' && w.last == afterValue {
		w.newLine()
	} else if w.pretty {
		w.buf = append(w.buf, ' ')
	}
	w.buf = append(w.buf, bracket)
	w.last = afterValue
}

func (w *writer) newLine() {
	if w.pretty {
		w.buf = append(append(w.buf, '\n'), strings.Repeat("  ", w.depth)...)
	}
}

func (w *writer) name(name string) {
	if w.last == afterValue {
		w.buf = append(w.buf, ',')
	}
	w.newLine()
	w.quote(name)
	if w.pretty {
		w.buf = append(w.buf, ' ')
	}
	w.buf = append(w.buf, ':')
	w.last = ':'
}

func (w *writer) literal(text string) {
	w.startValue()
	w.buf = append(w.buf, text...)
}

func (w *writer) string(text string) {
	w.startValue()
	w.quote(text)
}

func (w *writer) quote(text string) {
	start := len(w.buf) + len(`"`)
	w.buf = slices.Grow(w.buf, len(text)+len(`""`))
	w.buf = append(w.buf, '"')
	const del = 0x7f
	if copyPlainASCII(w.buf[start:start+len(text)], value.Bytes(text)) && strings.IndexByte(text, del) < 0 {
		w.buf = append(w.buf[:start+len(text)], '"')
		return
	}
	for _, r := range text {
		if w.isPlain(r) {
			w.buf = utf8.AppendRune(w.buf, r)
		} else {
			w.escape(r)
		}
	}
	w.buf = append(w.buf, '"')
}

func (w *writer) isPlain(r rune) bool {
	const firstHighControl, lastHighControl = 0x7f, 0x9f
	if r < firstHighControl {
		return r >= ' ' && r != '"' && r != '\\'
	}
	return (r < utf8.RuneSelf || !w.asciiOnly) && (r > lastHighControl || !w.printed)
}

func (w *writer) escape(r rune) {
	short := strings.IndexRune(escapedChars, r)
	switch {
	case w.printed && r != '"' && r != '\\' && r != '\n':
		w.buf = fmt.Appendf(w.buf, `\u%04x`, r)
	case short >= 0:
		w.buf = append(w.buf, '\\', escapeLetters[short])
	default:
		for _, unit := range utf16.AppendRune(nil, r) {
			w.buf = fmt.Appendf(w.buf, `\u%04X`, unit)
		}
	}
}

// float writes a FLOAT or DOUBLE. JSON has no NaN or infinity, so those are strings.
func (w *writer) float(v value.Packed) {
	f := v.Float64()
	if math.IsNaN(f) || math.IsInf(f, 0) {
		w.string(string(cast.AppendFloat(nil, f)))
		return
	}
	w.startValue()
	if len(v) == types.Float32Layout.Width() {
		w.buf = cast.AppendFloat(w.buf, float32(f))
	} else {
		w.buf = cast.AppendFloat(w.buf, f)
	}
}

// node writes n without its spaces and leniencies. As in Spark, integers keep their digits and other numbers are doubles.
func (w *writer) node(n Node) {
	switch n.Kind() {
	case Object:
		w.open('{')
		for name, member := range n.Members() {
			w.name(name)
			w.node(member)
		}
		w.close('}')
	case Array:
		w.open('[')
		for element := range n.Elements() {
			w.node(element)
		}
		w.close(']')
	case String:
		w.string(n.Text())
	case Float:
		w.float(value.Pack(n.float(64)))
	case Integer:
		w.integer(n.Text())
	default:
		w.literal(n.Text())
	}
}

func (w *writer) integer(text string) {
	digits := strings.TrimLeft(text, "-0")
	switch {
	case digits == "":
		w.literal("0")
	case text[0] == '-':
		w.literal("-")
		w.buf = append(w.buf, digits...)
	default:
		w.literal(digits)
	}
}
