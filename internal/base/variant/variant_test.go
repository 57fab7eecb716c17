package variant_test

import (
	stdjson "encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt/json"
	"github.com/sqlc-go/sqlc-go/internal/base/variant"
)

func parse(t testing.TB, text string) string {
	t.Helper()
	packed, err := json.ParseVariant(text)
	if err != nil {
		t.Fatalf("%.80s: %v", text, err)
	}
	return packed
}

func printed(t testing.TB, packed string) string {
	t.Helper()
	text, err := variant.AppendJSON(nil, packed, time.FixedZone("", -8*3600))
	if err != nil {
		t.Fatalf("%q: %v", packed, err)
	}
	return string(text)
}

func TestJSONComesBackAsSparkPrintsIt(t *testing.T) {
	long := `"` + strings.Repeat("x", 70_000) + `"`
	many := "[" + strings.Repeat("1,", 300) + long + "]"
	digits := strings.Repeat("9", 38)
	for text, want := range map[string]string{
		`{"b": [true, false, null], "a": {"b": {}}, "": []}`: `{"":[],"a":{"b":{}},"b":[true,false,null]}`,
		`[-128, 128, -32769, 2147483648, -0]`:                `[-128,128,-32769,2147483648,0]`,
		`[1.10, 100.00, -0.0, 0.0000001, 1e2, 1e400]`:        `[1.1,100,0,0.0000001,100.0,"Infinity"]`,
		`"\u0001\t\"\u001f/é"`:                               `"\u0001\t\"\u001F/é"`,
		"{\"\xff\":\"\xfe\"}":                                "{\"\ufffd\":\"\ufffd\"}",
		digits:                                               digits,
		"0." + digits:                                        "0." + digits,
		"9" + digits:                                         "1.0E39",
		"0.0" + digits:                                       "0.1",
		many:                                                 many,
	} {
		packed := parse(t, text)
		if got := printed(t, packed); got != want || variant.Validate(packed) != nil {
			t.Errorf("%.80s came back as %.80s, want %.80s", text, got, want)
		}
	}
}

func TestBytesAreThoseOfTheFormat(t *testing.T) {
	const metadata = "\x01\x02\x00\x01\x02" + "ba"
	const object = "\x02\x02" + "\x01\x00" + "\x02\x00\x0b"
	const values = "\x0c\x07" + "\x03\x02\x00\x03\x04" + "\x09hi" + "\x00"
	if got := parse(t, `{"b":7,"a":["hi",null]}`); got != metadata+object+values {
		t.Errorf("got %q", got)
	}
}

func TestScalarsThatJSONLacksArePrintedAsText(t *testing.T) {
	var b variant.Builder
	for want, add := range map[string]func(){
		`"+10183-09-21"`:                        func() { b.Temporal(variant.Date, 3_000_000) },
		`"00:00:01.5"`:                          func() { b.Temporal(variant.Time, 1_500_000) },
		`"1969-12-31 16:00:00.12-08:00"`:        func() { b.Temporal(variant.Timestamp, 120_000) },
		`"1969-12-31 23:59:59.999999"`:          func() { b.Temporal(variant.TimestampNTZ, -1) },
		`"1969-12-31 16:00:00.000000001-08:00"`: func() { b.Temporal(variant.TimestampNanos, 1) },
		`"AQL/"`:                                func() { b.Binary("\x01\x02\xff") },
		`"NaN"`:                                 func() { b.Double(math.NaN()) },
		`0.1`:                                   func() { b.Float(0.1) },

		`"01000000-0000-0000-0000-0000000000ff"`: func() { b.UUID([16]byte{0: 1, 15: 0xff}) },
	} {
		b.Reset()
		add()
		packed, err := b.AppendTo(nil)
		if got := printed(t, string(packed)); err != nil || got != want {
			t.Errorf("got %s, %v, want %s", got, err, want)
		}
	}
}

func TestEveryFieldOfAWideObjectIsFound(t *testing.T) {
	var fields []string
	for i := range 300 {
		fields = append(fields, fmt.Sprintf(`"f%d":%d`, i, i))
	}
	members := variant.Of(parse(t, "{"+strings.Join(fields, ",")+"}")).Members()
	for i := range 300 {
		place, err := members.Find(fmt.Sprint("f", i), 0)
		if err != nil || place < 0 || members.At(place).Int() != int64(i) {
			t.Fatalf("f%d is at %d, %v", i, place, err)
		}
	}
	if place, err := members.Find("f", 0); place != -1 || err != nil {
		t.Errorf("f is at %d, %v", place, err)
	}
}

func TestBadInputIsRefused(t *testing.T) {
	for _, text := range []string{``, `{"a":1,"a":2}`, `{} {}`, `NaN`, `'a'`} {
		if _, err := json.ParseVariant(text); err == nil {
			t.Errorf("%s was taken for a variant", text)
		}
	}
	whole := parse(t, `{"a":[1.5,"text"],"b":{"a":1}}`)
	for size := range len(whole) {
		if variant.Validate(whole[:size]) == nil {
			t.Errorf("the first %d bytes were taken for a variant", size)
		}
	}
	const overlapping = variant.NoNames + "\x03\x02\x00\x00\x01\x00"
	const nameTwice = "\x01\x02\x00\x01\x02aa" + "\x02\x02\x00\x01\x00\x01\x02\x00\x00"
	for _, packed := range []string{overlapping, nameTwice, "\x02\x00\x00\x00", variant.NoNames + "\xfc"} {
		if variant.Validate(packed) == nil {
			t.Errorf("%q was taken for a variant", packed)
		}
	}
}

func TestDepthIsBounded(t *testing.T) {
	deepest := parse(t, strings.Repeat("[", variant.MaxDepth)+strings.Repeat("]", variant.MaxDepth))
	if err := variant.Validate(deepest); err != nil {
		t.Fatal(err)
	}
	var b variant.Builder
	mark := b.Open()
	b.Element()
	if err := b.Value(variant.Of(deepest)); err != nil {
		t.Fatal(err)
	}
	b.CloseArray(mark)
	if _, err := b.AppendTo(nil); !errors.Is(err, variant.ErrTooDeep) {
		t.Errorf("building gave %v", err)
	}
	inner := variant.Of(deepest).Encoded()
	deeper := variant.NoNames + "\x07\x01\x00\x00" + string([]byte{byte(len(inner)), byte(len(inner) >> 8)}) + inner
	if err := variant.Validate(deeper); !errors.Is(err, variant.ErrTooDeep) {
		t.Errorf("reading gave %v", err)
	}
}

func TestRowsThatAreAlikeAllocateNothing(t *testing.T) {
	var parser json.VariantParser
	var buf []byte
	allocations := testing.AllocsPerRun(10, func() {
		buf, _ = parser.Append(buf[:0], `{"id":1,"user":{"name":"Ada","id":2.5},"tags":["a"]}`)
	})
	if allocations > 0 || len(buf) == 0 {
		t.Errorf("%v allocations for %d bytes", allocations, len(buf))
	}
}

// FuzzValue checks that any bytes can be read without a panic, and that valid ones print as JSON, as does their copy.
func FuzzValue(f *testing.F) {
	for _, text := range []string{`{"a":[1,2.50,"x",null],"b":{"a":true,"c":1e3}}`, `[[[]],{}]`, `123456789012345678901.5`} {
		f.Add(parse(f, text))
	}
	f.Fuzz(func(t *testing.T, packed string) {
		v := variant.Of(packed)
		if v.Kind() == variant.Object {
			members := v.Members()
			if place, _ := members.Find("a", 1); place >= 0 {
				members.At(place)
			}
		}
		path, _ := variant.ParsePath("$.a[1]")
		if part, found, _ := path.Follow(variant.Split(packed)); found && part.Kind() == variant.Damaged {
			t.Fatal("a damaged part was found")
		}
		text, printErr := variant.AppendJSON(nil, packed, time.UTC)
		var b variant.Builder
		copyErr := b.Value(v)
		if variant.Validate(packed) != nil {
			return
		}
		if printErr != nil || !stdjson.Valid(text) {
			t.Fatalf("printed %s, %v", text, printErr)
		}
		if copyErr != nil { // two names that are not UTF-8 can become one
			return
		}
		copied, err := b.AppendTo(nil)
		if err != nil || variant.Validate(string(copied)) != nil || len(printed(t, string(copied))) != len(printed(t, packed)) {
			t.Fatalf("the copy of %s is %q, %v", text, copied, err)
		}
	})
}
