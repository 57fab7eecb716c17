package pattern

import (
	"encoding/binary"
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/fn/datetime/civil"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// fixedReader reads by a pattern that is one stencil, such as dd/MM/yyyy HH:mm, so that each field is at a fixed offset.
type fixedReader struct {
	size   int
	checks []wordCheck
	holes  []hole
	unread [partCount]uint8 // the parts that the pattern leaves out
}

// wordCheck tests eight bytes at once. Each may exceed that of the stencil by 9 in a hole, and elsewhere not at all.
type wordCheck struct {
	at      int
	stencil uint64
	slack   uint64 // added to a byte's excess, it reaches the top bit if that is too much
}

const wordSize = 8

// newFixedReader returns nil for a pattern of any other form.
func newFixedReader(items []item, plan *readPlan) *fixedReader {
	stencils := newStencils(items)
	s := stencils[0]
	if plan == nil || len(stencils) > 1 || len(s.text) < wordSize {
		return nil
	}
	// Where numbers adjoin, one may take the digits of the next. That does not depend on their values, so any text tells.
	if _, _, ok := plan.read(string((&Printer{items, stencils}).AppendDate(nil, 0))); !ok {
		return nil
	}
	r := &fixedReader{size: len(s.text), holes: s.holes}
	r.unread = [partCount]uint8{centuryPart: 19, yearPart: 70, monthPart: 1, dayPart: 1}
	slack := slices.Repeat([]byte{0x7f}, r.size)
	for _, h := range s.holes {
		slack[h.at] -= 9
		if !h.tensOnly {
			slack[h.at+1] -= 9
		}
		if h.part == yearPart {
			r.unread[centuryPart] = 20
		}
	}
	for next := 0; next < r.size; next += wordSize {
		at := min(next, r.size-wordSize)
		r.checks = append(r.checks, wordCheck{at, binary.LittleEndian.Uint64(s.text[at:]), binary.LittleEndian.Uint64(slack[at:])})
	}
	return r
}

func (r *fixedReader) read(text string) (wall civil.Wall, ok bool) {
	if len(text) != r.size {
		return wall, false
	}
	var faults uint64
	for _, check := range r.checks {
		excess := binary.LittleEndian.Uint64(value.Bytes(text[check.at:check.at+wordSize])) ^ check.stencil
		faults |= excess | (excess + check.slack)
	}
	if faults&0x8080808080808080 != 0 {
		return wall, false
	}
	parts := r.unread
	for _, h := range r.holes {
		n := (text[h.at] - '0') * 10
		if !h.tensOnly {
			n += text[h.at+1] - '0'
		}
		parts[h.part] = n
	}
	year, month, day := int64(parts[centuryPart])*100+int64(parts[yearPart]), int64(parts[monthPart]), int64(parts[dayPart])
	hour, minute, second := int64(parts[hourPart]), int64(parts[minutePart]), int64(parts[secondPart])
	micros := int64(parts[hundredthsPart])*10000 + int64(parts[hundredthsPart+1])*100 + int64(parts[hundredthsPart+2])
	wall = civil.Wall{Day: civil.DayOf(year, month, day), Micro: ((hour*60+minute)*60+second)*civil.Second + micros}
	return wall, civil.IsDate(year, month, day) && hour < 24 && minute < 60 && second < 60
}
