package json

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// The tests of this file hold what reads and writes without a tree to the answers of the general code.

type chance struct{ *rand.Rand }

func newChance() chance { return chance{rand.New(rand.NewPCG(1, 2))} }

func (c chance) of(choices ...string) string { return choices[c.IntN(len(choices))] }

func (c chance) name() string {
	return c.of("a", "b", "ab", "A", "é", "a longer name", "_corrupt_record")
}

func (c chance) number() string {
	digits := func(most int) string { return fmt.Sprintf("%019d", c.Int64())[18-c.IntN(most):] }
	whole := c.of("0", "0", "1", "9"+digits(8), "1"+digits(19), "2147483647", "2147483648", "200")
	return c.of("", "", "-") + whole + c.of("", "", ".0", "."+digits(17), ".00"+digits(3)) + c.of("", "", "", "", "e2", "E-400", "e+999")
}

func (c chance) quoted() string {
	var text string
	for range c.IntN(3) {
		text += c.of("x", "yz", "long enough for a word", "é", "\xff", `\n`, `\"`, `\\`, `\/`, `\u00e9`, `\ud83d`, `\ude00`, "\x7f", ",", "NaN", "2020-01-02")
	}
	return `"` + text + `"`
}

func (c chance) entries(opener, closer string, entry func() string) string {
	entries := make([]string, c.IntN(4))
	for i := range entries {
		entries[i] = c.of("", "", " ") + entry() + c.of("", "", "\n")
	}
	return opener + strings.Join(entries, ",") + closer
}

// value returns JSON that is mostly of type t.
func (c chance) value(t *types.Type) string {
	if c.IntN(12) == 0 {
		return c.of("null", "null", c.value(c.anyType(1)))
	}
	switch {
	case t.Kind == types.ArrayKind:
		return c.entries("[", "]", func() string { return c.value(t.Elem) })
	case t.Kind == types.MapKind:
		return c.entries("{", "}", func() string { return `"` + c.name() + `":` + c.value(t.Elem) })
	case t.Kind == types.StructKind:
		return c.entries("{", "}", func() string {
			f := t.Fields[c.IntN(len(t.Fields))]
			return `"` + c.of(f.Name, f.Name, f.Name, c.name()) + c.of(`":`, `" : `) + c.value(f.Type)
		})
	case t.Kind == types.BooleanKind:
		return c.of("true", "false")
	case t.IsNumeric():
		return c.number()
	default:
		return c.quoted()
	}
}

func (c chance) anyType(depth int) *types.Type {
	if depth > 0 && c.IntN(3) > 0 {
		return c.nestedType(depth)
	}
	scalars := []*types.Type{types.String, types.String, types.Int, types.BigInt, types.TinyInt, types.Double, types.Float,
		types.Boolean, types.Decimal(20, 9), types.Date, types.Timestamp, types.Binary}
	return scalars[c.IntN(len(scalars))]
}

func (c chance) nestedType(depth int) *types.Type {
	switch c.IntN(5) {
	case 0, 1:
		return types.Array(c.anyType(depth-1), true)
	case 2:
		return types.Map(types.String, c.anyType(depth-1), true)
	}
	fields := make([]types.Field, 1+c.IntN(3))
	for i := range fields {
		fields[i] = types.Field{Name: c.name(), Type: c.anyType(depth - 1), Nullable: true}
	}
	return types.Struct(fields...)
}

// text returns a value, which is now and then damaged or lenient.
func (c chance) text(t *types.Type) string {
	text := c.value(t)
	if at := c.IntN(len(text)); c.IntN(5) == 0 {
		return text[:at] + c.of("", "", ",", `"`, "'", "\t", "0", "]", "}", `\`, `\u0061`, ".", "e", "-") + text[at+c.IntN(2):]
	}
	return c.of("", " ") + text + c.of("", "", " x")
}

// path returns a path that mostly follows t.
func (c chance) path(t *types.Type) string {
	path := "$"
	for t.IsNested() && c.IntN(6) > 0 {
		switch t.Kind {
		case types.ArrayKind:
			path, t = path+c.of("[0]", "[1]", "[*]", "[*]"), t.Elem
		case types.MapKind:
			path, t = path+"['"+c.name()+"']", t.Elem
		default:
			f := t.Fields[c.IntN(len(t.Fields))]
			path, t = path+"."+f.Name, f.Type
		}
	}
	return path + c.of("", "", "", "", "", "", "", ".a", "[*]", "[0]", "[")
}

// Several texts of a type are read in a row, so that names are guessed, rightly and wrongly.
const rounds, textsPerType = 30_000, 20

func wantOften(t *testing.T, count int) {
	t.Helper()
	if count < rounds/10 {
		t.Errorf("only %d cases were compared", count)
	}
}

func TestPathSetAgreesWithTree(t *testing.T) {
	c, arena, matched := newChance(), new(value.Arena), 0
	parser := func() *Parser { return &Parser{Syntax: Syntax{SingleQuotes: true, ControlChars: true}} }
	var shape *types.Type
	var paths []string
	var set *PathSet
	for round := range rounds {
		arena.Reset()
		if round%textsPerType == 0 {
			shape = c.nestedType(3)
			paths = []string{c.path(shape), c.path(shape), c.path(shape)}
			set = NewPathSet(paths...)
		}
		text := c.text(shape)
		if !set.Find(text) {
			continue
		}
		root, _ := parser().Parse(text)
		for i, path := range paths {
			got, found := set.Found(arena, i, parser)
			if want, wanted := set.Match(arena, i, root); found != wanted || found && got != want {
				t.Fatalf("%s in %q: got %q, %v, want %q, %v", path, text, got, found, want, wanted)
			}
			if found {
				matched++
			}
		}
	}
	wantOften(t, matched)
}

func TestEntriesAgreeWithTree(t *testing.T) {
	c, arena, compared := newChance(), new(value.Arena), 0
	for range rounds {
		arena.Reset()
		text := c.text(c.nestedType(2))
		var got, want []string
		isObject := EachMember(text, func(name, member string) { got = append(got, name, AsString(arena, member)) })
		if !isObject && !EachElement(text, func(element string) { got = append(got, AsString(arena, element)) }) {
			continue
		}
		root, err := new(Parser).Parse(text)
		if err != nil {
			t.Fatalf("took %q: %v", text, err)
		}
		if isObject {
			for name, member := range root.Members() {
				want = append(want, name, member.AsString(arena))
			}
		} else {
			for element := range root.Elements() {
				want = append(want, element.AsString(arena))
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("%q: got %q, want %q", text, got, want)
		}
		compared++
	}
	wantOften(t, compared)
}

func TestDecodingAgreesWithTree(t *testing.T) {
	c, cx, compared := newChance(), &fn.Context{Settings: fn.Settings{Zone: time.UTC}}, 0
	var d *Decoder
	var shape *types.Type
	for round := range rounds {
		cx.Reset()
		if round%textsPerType == 0 {
			d, _ = NewDecoder(textfmt.NewOptions())
			d.Verbatim, d.IgnoreCase = c.IntN(2) == 0, c.IntN(2) == 0
			shape = c.nestedType(3)
		}
		text := c.text(shape)
		if got, ok := d.decodePlain(cx, text, shape, true); ok {
			if want, fault := d.decodeTree(cx, text, shape); got != want || fault != nil {
				t.Fatalf("%q as %s: got %#v, want %#v, %v", text, shape, got, want, fault)
			}
			compared++
		}
	}
	wantOften(t, compared)
}

func TestPreparedEncodingAgreesWithGeneral(t *testing.T) {
	c, cx, compared := newChance(), &fn.Context{Settings: fn.Settings{Zone: time.UTC}}, 0
	var encoders []*Encoder
	for _, option := range []string{"unknown=true", "ignoreNullFields=false", "writeNonAsciiCharacterAsCodePoint=true", "pretty=true"} {
		options := textfmt.NewOptions()
		name, setting, _ := strings.Cut(option, "=")
		options.Set(name, setting)
		encoder, _ := NewEncoder(options)
		encoders = append(encoders, encoder)
	}
	d, _ := NewDecoder(textfmt.NewOptions())
	for round := range rounds {
		cx.Reset()
		shape, e := c.nestedType(3), encoders[round%len(encoders)]
		if v, _ := d.Decode(cx, c.value(shape), shape); !v.Null {
			if got, want := e.Prepare(shape)(cx, []byte(","), v.V), e.Append(cx, []byte(","), v.V, shape); string(got) != string(want) {
				t.Fatalf("%s: got %s, want %s", shape, got, want)
			}
			if got, want := PreparePrint(shape, time.UTC)([]byte(","), v), Print([]byte(","), v, shape, time.UTC); string(got) != string(want) {
				t.Fatalf("%s: printed %s, want %s", shape, got, want)
			}
			compared++
		}
	}
	wantOften(t, compared)
}

func TestATextIsQuotedAlikeWithAndWithoutAnEscapeAfterIt(t *testing.T) {
	r := rand.New(rand.NewPCG(6, 6))
	for round := range 20_000 {
		text := []byte(strings.Repeat("a", 1+r.IntN(20)))
		text[r.IntN(len(text))] = byte(r.IntN(256))
		whole := writer{printed: round%2 == 0}
		byRunes := whole
		whole.quote(string(text))
		byRunes.quote(string(text) + "\n")
		if want := strings.TrimSuffix(string(byRunes.buf), `\n"`) + `"`; string(whole.buf) != want {
			t.Fatalf("got %s, want %s", whole.buf, want)
		}
	}
}

func TestArraysOfStringsAreEncodedAsEachIs(t *testing.T) {
	r, cx, shape := rand.New(rand.NewPCG(5, 5)), new(fn.Context), types.Array(types.String, true)
	e, _ := NewEncoder(textfmt.NewOptions())
	pieces := []string{"a", "word", "a longer stretch of text", "é", "\xc3", "\xa9", `"`, "\n"}
	for range 20_000 {
		cells, variety := make([]value.Cell, r.IntN(6)), 1+r.IntN(len(pieces))
		for i := range cells {
			for range r.IntN(4) {
				cells[i].V += value.Packed(pieces[r.IntN(variety)])
			}
			cells[i].Null = r.IntN(8) == 0
		}
		list := value.Packed(value.ListOf(cells...))
		if got, want := e.Prepare(shape)(cx, nil, list), e.Append(cx, nil, list, shape); string(got) != string(want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	}
}
