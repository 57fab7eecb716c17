package pattern

import (
	"encoding/binary"
	"slices"

	"github.com/sqlc-go/sqlc-go/internal/base/civil"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// fixedReader reads by a pattern that is one stencil, such as dd/MM/yyyy HH:mm, so that each field is at a fixed offset.
type fixedReader struct {
	size   int
	checks []wordCheck
	at     [hundredthsPart]int // where each part is, or -1
	// century is for a pattern that has no digits for it.
	century                 int64
	fractionAt, fractionEnd int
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
	r := &fixedReader{size: len(s.text), at: [...]int{-1, -1, -1, -1, -1, -1, -1}, century: 19}
	slack := slices.Repeat([]byte{0x7f}, r.size)
	for _, h := range s.holes {
		end := h.at + 2
		if h.tensOnly {
			end--
		}
		slack[h.at], slack[end-1] = 0x7f-9, 0x7f-9
		switch {
		case h.part < hundredthsPart:
			r.at[h.part] = h.at
		case h.part == hundredthsPart:
			r.fractionAt, r.fractionEnd = h.at, end
		default:
			r.fractionEnd = end
		}
	}
	if r.at[yearPart] >= 0 {
		r.century = 20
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
	year := pairAt(text, r.at[centuryPart], r.century)*100 + pairAt(text, r.at[yearPart], 70)
	month, day := pairAt(text, r.at[monthPart], 1), pairAt(text, r.at[dayPart], 1)
	hour, minute, second := pairAt(text, r.at[hourPart], 0), pairAt(text, r.at[minutePart], 0), pairAt(text, r.at[secondPart], 0)
	wall = civil.Wall{Day: civil.DayOf(year, month, day), Micro: ((hour*60+minute)*60 + second) * civil.Second}
	if r.fractionEnd > 0 {
		wall.Micro += civil.FractionMicros(text[r.fractionAt:r.fractionEnd])
	}
	return wall, civil.IsDate(year, month, day) && hour < 24 && minute < 60 && second < 60
}

// pairAt returns the number of two digits at an offset, or missing if that is -1.
func pairAt(text string, at int, missing int64) int64 {
	if at < 0 {
		return missing
	}
	return int64(text[at+1]) + int64(text[at])*10 - '0'*11
}
