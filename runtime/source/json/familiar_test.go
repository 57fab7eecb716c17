package json

import (
	"math/rand/v2"
	"strings"
	"testing"

	jsonfmt "github.com/sqlc-go/sqlc-go/internal/base/textfmt/json"
	"github.com/sqlc-go/sqlc-go/runtime/source"
)

// randomValue keeps mostly to one kind of value at each depth, so that a shape comes to know many of them.
func randomValue(random *rand.Rand, kinds []int) string {
	pick := func(texts ...string) string {
		if random.IntN(6) > 0 {
			texts = texts[:2]
		}
		return texts[random.IntN(len(texts))]
	}
	kind := kinds[0]
	if random.IntN(25) == 0 {
		kind = random.IntN(5)
	}
	if len(kinds) == 1 {
		kind %= 3
	}
	var entries []string
	switch kind {
	case 0:
		return pick("1", "-20", "null", "1.5", "1e400", "01", "9223372036854775808", "0.12345678901234567891", "1.")
	case 1:
		return pick("true", "false", "null", "tru")
	case 2:
		return pick(`"2024-01-02"`, "null", `"x"`, `""`, `"\q"`)
	case 3:
		for range random.IntN(3) {
			entries = append(entries, randomValue(random, kinds[1:]))
		}
		return "[" + strings.Join(entries, pick(",", ", ", " ,", ",,")) + "]"
	default:
		for range random.IntN(3) {
			entries = append(entries, pick(`"a":`, `"b": `, `"A":`, `"ab":`, `"a" :`, `"\u0062":`, `"a"`)+randomValue(random, kinds[1:]))
		}
		return "{" + strings.Join(entries, pick(",", ", ")) + "}"
	}
}

func TestAFamiliarValueTeachesItsShapeNothing(t *testing.T) {
	familiar := 0
	const shapes, values = 400, 50
	for seed := range uint64(shapes) {
		random := rand.New(rand.NewPCG(seed, 2))
		format, err := newTable(source.Definition{Detect: seed%2 == 0})
		if err != nil {
			t.Fatal(err)
		}
		s, known := format.(*table).newSurveyor(t.Context()), new(shape)
		kinds := []int{3 + random.IntN(2), random.IntN(5), random.IntN(5), random.IntN(3)}
		for range values {
			text := jsonfmt.Skipper{Text: randomValue(random, kinds)}
			end, valid := s.familiar(&text, known, 0, 0), text.Value(0, 0)
			before := s.typeOf(known)
			s.repeated = nil
			if valid >= 0 {
				s.observe(known, text.Text[:valid])
			}
			if end >= 0 && (end != valid || s.repeated != nil || !s.typeOf(known).Equal(before)) {
				t.Fatalf("with seed %d, %s passed as %s", seed, text.Text, before)
			}
			if end >= 0 {
				familiar++
			}
		}
	}
	if familiar < shapes*values/5 || familiar > shapes*values*9/10 {
		t.Errorf("%d of %d values were familiar", familiar, shapes*values)
	}
}
