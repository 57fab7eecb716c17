package pattern

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/sqlc-go/sqlc-go/internal/base/civil"
)

func pick(random *rand.Rand, choices ...string) string { return choices[random.IntN(len(choices))] }

func randomPattern(random *rand.Rand) string {
	fields := []string{
		pick(random, "yyyy", "yyyy", "yy", "y", "yyy", "yyyyy"), pick(random, "MM", "MM", "M", "MMM", "MMMM", "LL"), pick(random, "dd", "d"),
		pick(random, "HH", "H", "hh", "h a", "hha"), pick(random, "mm", "m"), pick(random, "ss", "s"), strings.Repeat("S", 1+random.IntN(9)),
		pick(random, "XXX", "X", "Z", "xx", "O", "ZZZZ"), pick(random, "a", "G", "E", "D", "k", "MM", "VV", "Q"),
	}
	if random.IntN(3) == 0 { // of fixed widths
		fields = []string{pick(random, "yyyy", "yy"), "MM", "dd", "HH", "mm", "ss", fields[6]}
	}
	random.Shuffle(len(fields), func(i, j int) { fields[i], fields[j] = fields[j], fields[i] })
	var pattern strings.Builder
	for _, field := range fields[:1+random.IntN(len(fields))] {
		field = pick(random, "", "", "-", "-", ":", ", ", "'T'", "'0'", "年") + field
		pattern.WriteString(pick(random, field, field, field, field, "["+field+"]"))
	}
	return pattern.String()
}

func TestPlansAgreeWithGeneralCode(t *testing.T) {
	random, planned, fixed := rand.New(rand.NewPCG(1, 2)), 0, 0
	for range 8000 {
		pattern := randomPattern(random)
		printer, err := NewPrinter(pattern)
		if err != nil {
			continue
		}
		parser, unreadable := NewParser(pattern)
		zone, _ := civil.Zone(pick(random, "UTC", "America/St_Johns", "+18:00"))
		for range 20 {
			instant := random.Int64N(11_000*365*civil.Day) - 2500*365*civil.Day
			m := moment{Wall: civil.WallOf(instant, zone), instant: instant, zone: zone}
			m.year, m.month, m.day = civil.Date(m.Day)
			text := string(printer.AppendTimestamp(nil, instant, zone))
			if want := string(printer.appendItems(nil, &m)); text != want {
				t.Fatalf("%s: printed %q, want %q", pattern, text, want)
			}
			if unreadable != nil || parser.plan == nil {
				continue
			}
			if at := random.IntN(len(text)); random.IntN(2) == 0 {
				text = text[:at] + pick(random, "", "0", "1", "3", "6", "9", "-", "+", " ", "t", ":", "/") + text[at+random.IntN(2):]
			}
			want, wantNamed, wantOK := parser.parseAny(text)
			if parser.fixed != nil {
				if wall, ok := parser.fixed.read(text); ok {
					if !wantOK || wall != want || wantNamed != nil {
						t.Fatalf("%s: read %q at fixed offsets as %v, want %v, %v", pattern, text, wall, want, wantOK)
					}
					fixed++
				}
			}
			if wall, named, ok := parser.plan.read(text); ok {
				if !wantOK || wall != want || named != wantNamed {
					t.Fatalf("%s: read %q as %v in %v, want %v in %v, %v", pattern, text, wall, named, want, wantNamed, wantOK)
				}
				planned++
			}
		}
	}
	if planned < 5000 || fixed < 5000 {
		t.Errorf("only %d texts were read by plans, and %d at fixed offsets", planned, fixed)
	}
}
