package json

import (
	"errors"
	"strconv"
	"strings"

	jsonfmt "github.com/sqlc-go/sqlc-go/internal/base/textfmt/json"
	"github.com/sqlc-go/sqlc-go/runtime/source/internal/textfile"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// key is the name of a member of records.
type key struct {
	name string
	// literal is "name": in plain JSON, or "" if that needs escapes.
	literal string
	// next is the key that followed this one last time. Most files repeat their order, so most names need no search.
	next *key
	// column is where the walker's user keeps the values, or -1.
	column int
	// known, if set, is the shape of the values so far.
	known *shape
}

type member struct {
	key *key
	textfile.Span
	// isFamiliar says that the key's shape has nothing to learn from it.
	isFamiliar bool
}

// place is where a walker stands between records.
type place uint8

const (
	outside place = iota
	afterBracket
	afterElement
	afterComma
)

// walker finds the records of a block and their members, and checks their syntax.
type walker struct {
	jsonfmt.Skipper
	file  *file
	last  bool
	pos   int
	place place

	// record is the one found last, or the rest of its line if it is malformed.
	record  textfile.Span
	members []member

	first    key
	keys     map[string]*key
	columnOf func(name string) int
	parser   jsonfmt.Parser
	surveyor *surveyor // is set if any key has a shape
}

// maxKeys bounds the memory for files that use data as names.
const maxKeys = 1 << 16

func (t *table) newWalker(limits *value.Arena, columnOf func(name string) int) walker {
	return walker{keys: map[string]*key{}, columnOf: columnOf, parser: jsonfmt.Parser{Syntax: t.syntax, Limits: limits}}
}

func (w *walker) begin(f *file, block textfile.Block) {
	w.Skipper, w.file, w.last, w.pos, w.place = jsonfmt.Skipper{Text: block.Text, Lines: f.lines}, f, block.Last, 0, outside
	if f.array && !f.lines && block.Offset > 0 {
		w.place = afterElement
	}
	if len(w.keys) > maxKeys {
		w.keys, w.first.next = map[string]*key{}, nil
	}
}

// next moves to the next record, if there is one. After a fault it can go on only in a file of lines.
func (w *walker) next() (found bool, fault *jsonfmt.SyntaxError) {
	found, fault = w.toRecord()
	w.record.Start, w.members = int32(w.pos), w.members[:0]
	if found {
		if w.place != outside {
			w.place = afterElement
		}
		if end := w.plainRecord(w.pos); end >= 0 {
			w.pos = end
		} else {
			fault = w.anyRecord()
		}
	}
	if fault != nil {
		w.pos, w.place, w.members = w.limit(), outside, w.members[:0]
	}
	w.record.End = int32(w.pos)
	return found || fault != nil, fault
}

// limit returns the offset that a record at pos cannot pass.
func (w *walker) limit() int {
	if w.Lines {
		if end := textfile.LineEnd(w.Text, w.pos); end >= 0 {
			return end - 1
		}
	}
	return len(w.Text)
}

var expectations = [...]string{"an object", "an object or ]", "a comma or ]", "an object"}

// toRecord passes the punctuation before a record.
func (w *walker) toRecord() (found bool, fault *jsonfmt.SyntaxError) {
	for ; w.pos < len(w.Text); w.pos++ {
		switch c := w.Text[w.pos]; {
		case c == '{' && w.place != afterElement && (w.Lines || w.file.array == (w.place != outside)):
			return true, nil
		case c == ' ', c == '\t', (c == '\n' || c == '\r') && (!w.Lines || w.place == outside):
		case c == '[' && w.place == outside && (w.Lines || w.file.array):
			w.place = afterBracket
		case c == ',' && w.place == afterElement:
			w.place = afterComma
		case c == ']' && (w.place == afterBracket || w.place == afterElement):
			w.place = outside
		case c == '/' && w.parser.SkipBlanks(w.Text[w.pos:w.limit()]) > 0:
			w.pos += w.parser.SkipBlanks(w.Text[w.pos:w.limit()]) - 1
		case c == '{' && w.place == outside:
			return false, &jsonfmt.SyntaxError{Offset: w.pos, Expected: "an array, as at the start of the file"}
		default:
			return false, &jsonfmt.SyntaxError{Offset: w.pos, Expected: expectations[w.place]}
		}
	}
	if w.place != outside && (w.last || w.Lines) {
		return false, &jsonfmt.SyntaxError{Offset: w.pos, Expected: expectations[w.place]}
	}
	return false, nil
}

// plainRecord finds the members of the object at pos and returns its end, or -1 if it is anything but plain JSON.
func (w *walker) plainRecord(pos int) int {
	text, previous := w.Text, &w.first
	for {
		pos = w.Blanks(pos + 1)
		k := previous.next
		if k != nil && strings.HasPrefix(text[pos:], k.literal) {
			pos += len(k.literal)
		} else if k, pos = w.plainKey(pos); k != nil {
			previous.next = k
		} else {
			return -1
		}
		start := w.Blanks(pos)
		pos = -1
		if k.known != nil {
			pos = w.surveyor.familiar(&w.Skipper, k.known, start, 0)
		}
		isFamiliar := pos >= 0
		if !isFamiliar {
			pos = w.Value(start, 0)
		}
		if pos < 0 {
			return -1
		}
		previous = k
		if k.column >= 0 {
			w.members = append(w.members, member{k, textfile.Span{Start: int32(start), End: int32(pos)}, isFamiliar})
		}
		if pos = w.Blanks(pos); w.At(pos) == '}' {
			return pos + 1
		} else if w.At(pos) != ',' {
			return -1
		}
	}
}

// plainKey returns the key at pos, if it has no escapes, and the offset after its colon.
func (w *walker) plainKey(pos int) (*key, int) {
	if w.At(pos) != '"' {
		return nil, 0
	}
	end := w.Unescaped(pos + 1)
	if w.At(end) != '"' || w.At(w.Blanks(end+1)) != ':' {
		return nil, 0
	}
	k := w.keyNamed(w.Text[pos+1 : end])
	if k.literal == "" {
		k.literal = w.Text[pos:end+1] + ":"
	}
	return k, w.Blanks(end+1) + 1
}

func (w *walker) keyNamed(name string) *key {
	k := w.keys[name]
	if k == nil {
		k = &key{name: strings.Clone(name)}
		k.column, w.keys[k.name] = w.columnOf(k.name), k
	}
	return k
}

// anyRecord is plainRecord for all that the options allow.
func (w *walker) anyRecord() *jsonfmt.SyntaxError {
	object, err := w.parser.Parse(w.Text[w.pos:w.limit()])
	if fault, failed := errors.AsType[*jsonfmt.SyntaxError](err); failed {
		fault.Offset += w.pos
		return fault
	}
	w.members = w.members[:0]
	for name, n := range object.Members() {
		if k := w.keyNamed(name); k.column >= 0 {
			start, end := n.Bounds()
			w.members = append(w.members, member{k, textfile.Span{Start: int32(w.pos + start), End: int32(w.pos + end)}, false})
		}
	}
	_, end := object.Bounds()
	w.pos += end
	return nil
}

// observe has a shape, which is the same for each member with that key, learn from one.
func (w *walker) observe(into *shape, m member) {
	if !m.isFamiliar {
		m.key.known = into
		w.surveyor.observe(into, w.Text[m.Start:m.End])
	}
}

// reject reports a fault of the record in a row of the batch.
func (w *walker) reject(b *textfile.Batch, row int, fault *jsonfmt.SyntaxError) error {
	found := "the end of the file"
	if rest := w.Text[fault.Offset:]; strings.HasPrefix(rest, "\n") || strings.HasPrefix(rest, "\r") {
		found = "the end of the line"
	} else if rest != "" {
		found = strconv.QuoteRune([]rune(rest[:min(len(rest), 4)])[0])
	}
	err := errors.New("expected " + fault.Expected + ", not " + found)
	if !w.Lines {
		return b.Malformed(fault.Offset, err)
	}
	return b.Reject(uint16(row), fault.Offset, err)
}
