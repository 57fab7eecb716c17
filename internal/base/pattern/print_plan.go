package pattern

import (
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/base/civil"
)

// stencil is a run of a pattern whose width is fixed for the years 0 to 9999, and the item after that run.
type stencil struct {
	text  []byte // with zeros where the digits go
	holes []hole
	then  *item    // or nil
	words []string // for each value of that item, if it is a month, a weekday or a half of the day in words
}

// hole is where the digits of one part go.
type hole struct {
	at       int
	part     part
	tensOnly bool
}

// part is a number of two digits.
type part uint8

const (
	centuryPart part = iota
	yearPart
	monthPart
	dayPart
	hourPart
	minutePart
	secondPart
	hundredthsPart // and then the second's next two pairs of digits
	partCount      = hundredthsPart + 3
)

var partOf = map[byte]part{'u': yearPart, 'M': monthPart, 'L': monthPart, 'd': dayPart, 'H': hourPart, 'm': minutePart, 's': secondPart}

func newStencils(items []item) (stencils []stencil) {
	var s stencil
	for i, it := range items {
		at := len(s.text)
		switch which, isPart := partOf[it.letter]; {
		case it.letter == 0, it.letter == '[', it.letter == ']':
			s.text = append(s.text, it.text...)
			continue
		case isPart && it.count == 2:
			s.holes = append(s.holes, hole{at: at, part: which})
		case it.letter == 'u' && it.count == 4:
			s.holes = append(s.holes, hole{at: at, part: centuryPart}, hole{at: at + 2, part: yearPart})
		case it.letter == 'S':
			for digit := 0; digit < min(it.count, 6); digit += 2 {
				s.holes = append(s.holes, hole{at + digit, hundredthsPart + part(digit/2), digit+1 == it.count})
			}
		default:
			s.then, s.words = &items[i], it.words()
			stencils = append(stencils, s)
			s = stencil{}
			continue
		}
		s.text = append(s.text, strings.Repeat("0", it.count)...)
	}
	return append(stencils, s)
}

func (it *item) words() (words []string) {
	values, ok := map[byte][2]int64{'M': {1, 12}, 'L': {1, 12}, 'E': {0, 6}, 'a': {0, 1}}[it.letter]
	if _, most := it.width(); !ok || most > 0 {
		return nil
	}
	words = make([]string, values[1]+1)
	for n := values[0]; n <= values[1]; n++ {
		words[n] = it.name(n)
	}
	return words
}

// appendStencils appends a moment of the years 0 to 9999.
func (p *Printer) appendStencils(buf []byte, m *moment) []byte {
	year, seconds, micros := uint32(m.year), uint32(uint64(m.Micro)/civil.Second), uint32(uint64(m.Micro)%civil.Second)
	parts := [partCount]uint32{year / 100, year % 100, uint32(m.month), uint32(m.day), seconds / 3600, seconds / 60 % 60, seconds % 60,
		micros / 10000, micros / 100 % 100, micros % 100}
	for i := range p.stencils {
		s, start := &p.stencils[i], len(buf)
		buf = append(buf, s.text...)
		for _, h := range s.holes {
			tens, ones := civil.TwoDigits(parts[h.part])
			buf[start+h.at] = tens
			if !h.tensOnly {
				buf[start+h.at+1] = ones
			}
		}
		if s.words != nil {
			buf = append(buf, s.words[m.field(s.then.letter)]...)
		} else if s.then != nil {
			buf = s.then.append(buf, m)
		}
	}
	return buf
}
