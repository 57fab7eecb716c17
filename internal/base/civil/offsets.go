package civil

import (
	"math"
	"sync/atomic"
	"time"
	"unsafe"
)

// period is what a zone's clocks do during 2^periodBits microseconds, about 25 days, and a day on either side.
// It is immutable.
type period struct {
	zone          *time.Location
	number        int64
	change        int64 // the instant from which the offset is after
	before, after int64 // in seconds
	irregular     bool  // the offset changes more than once, or the period is not remembered
}

const (
	periodBits = 41
	// Periods are remembered for the 142 years on either side of 1970, so that those of one zone never displace each other.
	rememberedSpan = 1 << 52
	periodSlots    = 1 << 13
)

// periods remembers the periods that were asked for. Package time searches a zone's history, or parses its rule, for
// each instant that is not near the present. A period takes the place of any other that falls in its slot.
var periods [periodSlots]atomic.Pointer[period]

// Offset returns how many seconds zone is ahead of UTC at an instant.
func Offset(instant int64, zone *time.Location) int64 {
	if isUTC(zone) {
		return 0
	}
	return rememberedOffset(instant, zone)
}

func rememberedOffset(instant int64, zone *time.Location) int64 {
	p := slotOf(instant, zone).Load()
	if !p.holds(instant, zone) {
		p = rememberPeriod(instant, zone)
	}
	if p.irregular {
		return lookUpOffset(secondOf(instant), zone)
	}
	return p.offsetAt(instant)
}

// SteadyOffset returns zone's offset if that is known to be the same for a day on either side of instant.
func SteadyOffset(instant int64, zone *time.Location) (offset int64, ok bool) {
	if isUTC(zone) {
		return 0, true
	}
	p := slotOf(instant, zone).Load()
	if !p.holds(instant, zone) {
		p = rememberPeriod(instant, zone)
	}
	return p.offsetAt(instant), !p.irregular && (instant+Day < p.change || instant-Day >= p.change)
}

func slotOf(instant int64, zone *time.Location) *atomic.Pointer[period] {
	first := uint64(uintptr(unsafe.Pointer(zone))) * 0x9e3779b97f4a7c15 >> 32
	return &periods[(first+uint64(instant>>periodBits))%periodSlots]
}

func (p *period) holds(instant int64, zone *time.Location) bool {
	return p != nil && p.zone == zone && p.number == instant>>periodBits
}

func (p *period) offsetAt(instant int64) int64 {
	offset := p.after
	if before := p.before; instant < p.change {
		offset = before
	}
	return offset
}

var farPeriod = period{irregular: true}

func rememberPeriod(instant int64, zone *time.Location) *period {
	if instant < -rememberedSpan || instant >= rememberedSpan {
		return &farPeriod
	}
	p := newPeriod(zone, instant>>periodBits)
	slotOf(instant, zone).Store(p)
	return p
}

func newPeriod(zone *time.Location, number int64) *period {
	second, last := secondOf(number<<periodBits-Day), secondOf((number+1)<<periodBits+Day)
	offset := lookUpOffset(second, zone)
	p := &period{zone: zone, number: number, change: math.MaxInt64, before: offset, after: offset}
	for second = nextBound(second, zone); second <= last && !p.irregular; second = nextBound(second, zone) {
		if offset := lookUpOffset(second, zone); offset != p.after {
			p.irregular = p.change != math.MaxInt64
			p.change, p.after = second*Second, offset
		}
	}
	return p
}

// nextBound returns a later second, before which zone's offset stays as it is.
func nextBound(second int64, zone *time.Location) int64 {
	_, end := time.Unix(second, 0).In(zone).ZoneBounds()
	switch {
	case end.IsZero():
		return math.MaxInt64
	case end.Unix() > second:
		return end.Unix()
	default: // where a rule gives the offsets, package time ends a leap year a day early
		day, _ := FloorDivMod(second, Day/Second)
		return (day + 1) * (Day / Second)
	}
}

// offsetAt is Offset for a count of seconds, which reaches further.
func offsetAt(second int64, zone *time.Location) int64 {
	if second > -rememberedSpan/Second && second < rememberedSpan/Second {
		return Offset(second*Second, zone)
	}
	return lookUpOffset(second, zone)
}

func lookUpOffset(second int64, zone *time.Location) int64 {
	if isUTC(zone) {
		return 0
	}
	_, offset := time.Unix(second, 0).In(zone).Zone()
	return int64(offset)
}

func secondOf(instant int64) int64 {
	second, _ := FloorDivMod(instant, Second)
	return second
}

// isUTC takes no zone for UTC, as package time does.
func isUTC(zone *time.Location) bool { return zone == time.UTC || zone == nil }
