package pattern

import (
	"time"

	"github.com/sqlc-go/sqlc-go/internal/base/civil"
)

// readPlan reads the usual texts of a pattern in which each field comes once and none follows from others: those with every
// optional section, no sign, and literal text in the pattern's case. It leaves all others to [Parser.parseAny].
type readPlan struct {
	prefix string
	steps  []readStep
}

// readStep reads one field and the literal text after it.
type readStep struct {
	kind    readKind
	field   field
	digits  int // exactly, or at most if the kind is someDigits or fraction
	reserve int // how many digits may follow those of leastDigits
	base    int64
	names   []string // from the field's least value on
	offset  offsetStyle
	suffix  string
}

type readKind uint8

const (
	twoDigits readKind = iota
	leastDigits
	someDigits
	fraction
	word
	zoneOffset
)

// newReadPlan returns nil for a pattern that it cannot read.
func newReadPlan(items []item) *readPlan {
	plan, seen := new(readPlan), map[field]bool{}
	for _, it := range items {
		switch {
		case it.letter == '[', it.letter == ']':
		case it.letter == 0 && plan.steps == nil:
			plan.prefix += it.text
		case it.letter == 0:
			plan.steps[len(plan.steps)-1].suffix += it.text
		default:
			step, ok := newReadStep(it)
			if !ok || seen[step.field] {
				return nil
			}
			seen[step.field] = true
			plan.steps = append(plan.steps, step)
		}
	}
	if seen[hourField] && (seen[halfDayField] || seen[halfDayClockHourField]) {
		return nil
	}
	return plan
}

func newReadStep(it item) (step readStep, ok bool) {
	const safeDigits = 9
	switch it.letter {
	case 'O', 'X', 'x', 'Z':
		return readStep{kind: zoneOffset, field: offsetField, offset: it.offsetStyle()}, true
	case 'u', 'M', 'L', 'd', 'a', 'H', 'h', 'm', 's', 'S':
		step.field = fieldOf[it.letter]
	default:
		return step, false
	}
	switch least, most := it.width(); {
	case most == 0:
		step.kind, step.base = word, ranges[step.field].least
		step.names = it.words()[step.base:]
	case it.letter == 'S':
		step.kind, step.digits = fraction, most
		return step, it.reserve == 0
	case least == 2 && most == 2:
		step.kind = twoDigits
		if it.letter == 'u' {
			step.base = 2000
		}
	case least == 1 && it.reserve == 0:
		step.kind, step.digits = someDigits, safeDigits
	default:
		step.kind, step.digits, step.reserve = leastDigits, least, it.reserve
	}
	return step, true
}

func (p *readPlan) read(text string) (wall civil.Wall, zone *time.Location, ok bool) {
	const noOffset = 1 << 32
	values := [fieldCount]int64{yearField: 1970, monthField: 1, dayField: 1, halfDayClockHourField: 12, offsetField: noOffset}
	if text, ok = cutLiteral(text, p.prefix); !ok {
		return wall, nil, false
	}
	for i := range p.steps {
		step := &p.steps[i]
		if step.kind != twoDigits {
			values[step.field], text, ok = step.read(text)
		} else if ok = len(text) >= 2 && isDigit(text[0]) && isDigit(text[1]); ok {
			values[step.field], text = step.base+int64(text[0]-'0')*10+int64(text[1]-'0'), text[2:]
		}
		if ok {
			text, ok = cutLiteral(text, step.suffix)
		}
		if !ok {
			return wall, nil, false
		}
	}
	year, month, day, clockHour := values[yearField], values[monthField], values[dayField], values[halfDayClockHourField]
	hour, minute, second := values[hourField], values[minuteField], values[secondField]
	if text != "" || !civil.IsDate(year, month, day) || hour > 23 || clockHour < 1 || clockHour > 12 || minute > 59 || second > 59 {
		return wall, nil, false
	}
	if offset := values[offsetField]; offset != noOffset {
		zone = civil.FixedZone(offset)
	}
	hour += 12*values[halfDayField] + clockHour%12
	micro := hour*civil.Hour + minute*civil.Minute + second*civil.Second + values[microField]
	return civil.Wall{Day: civil.DayOf(year, month, day), Micro: micro}, zone, true
}

func (s *readStep) read(text string) (n int64, rest string, ok bool) {
	switch s.kind {
	case word:
		for i, name := range s.names {
			if c := (cursor{text}); text != "" && text[0]|' ' == name[0]|' ' && c.accept(name) {
				return s.base + int64(i), c.rest, true
			}
		}
		return 0, "", false
	case zoneOffset:
		c := cursor{text}
		n, ok = c.offset(s.offset)
		return n, c.rest, ok && civil.Magnitude(n) <= civil.MaxOffset
	default:
	}
	size := 0
	for ; size < s.digits && size < len(text) && isDigit(text[size]); size++ {
		n = n*10 + int64(text[size]-'0')
	}
	if s.kind == fraction {
		return civil.FractionMicros(text[:size]), text[size:], size > 0
	}
	// With one more digit ahead, the number would be longer.
	beyond := size + s.reserve
	ends := beyond >= len(text) || !isDigit(text[beyond])
	return n, text[size:], ends && (size == s.digits || s.kind == someDigits && size > 0)
}

// cutLiteral is strings.CutPrefix for a prefix that is too short to be worth a call.
func cutLiteral(text, literal string) (rest string, ok bool) {
	if len(text) < len(literal) {
		return "", false
	}
	for i := range len(literal) {
		if text[i] != literal[i] {
			return "", false
		}
	}
	return text[len(literal):], true
}

func isDigit(c byte) bool { return c-'0' <= 9 }
