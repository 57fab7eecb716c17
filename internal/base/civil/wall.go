package civil

import "time"

// Wall is what a calendar and a clock show. It reaches further than a timestamp, so steps on the way cannot overflow.
type Wall struct {
	Day   int64
	Micro int64 // since midnight
}

// WallOf returns the reading in zone at an instant. A TIMESTAMP_NTZ is an instant in UTC.
func WallOf(instant int64, zone *time.Location) Wall {
	offset := Offset(instant, zone) * Second
	if local := instant + offset; IsOrdinary(local) {
		shifted := uint64(local + ordinaryDays*Day) // by whole days, so that the division needs no sign
		return Wall{int64(shifted/Day) - ordinaryDays, int64(shifted % Day)}
	}
	day, micro := FloorDivMod(instant, Day)
	return Wall{day, micro}.Add(offset)
}

// ordinaryDays is how far from 1970 a time can be moved by some days without an overflow.
const ordinaryDays = 100_000_000

// IsOrdinary reports whether an instant is so far from the ends of the range that no offset can take it beyond them.
func IsOrdinary(instant int64) bool { return uint64(instant+ordinaryDays*Day) < 2*ordinaryDays*Day }

// Add moves the clock by micros.
func (w Wall) Add(micros int64) Wall {
	days, micro := FloorDivMod(w.Micro+micros%Day, Day)
	return Wall{w.Day + micros/Day + days, micro}
}

// Clock returns the hour, the minute, and the microseconds within that minute.
func (w Wall) Clock() (hour, minute, micros int64) {
	return w.Micro / Hour, w.Micro / Minute % 60, w.Micro % Minute
}

// Instant returns when zone shows w, and false if no timestamp reaches that far.
// Of a reading that comes twice it takes the first; one that is skipped moves on by the length of the gap.
func (w Wall) Instant(zone *time.Location) (int64, bool) {
	if isUTC(zone) {
		return w.AtOffset(0)
	}
	if local, ok := w.AtOffset(0); ok {
		if offset, steady := SteadyOffset(local, zone); steady {
			return local - offset*Second, true
		}
	}
	return w.instantNearChange(zone)
}

func (w Wall) instantNearChange(zone *time.Location) (int64, bool) {
	before := offsetAt(w.seconds()-Day/Second, zone)
	if after := offsetAt(w.seconds()-before, zone); after != before && w.fits(after, zone) {
		return w.AtOffset(after)
	}
	return w.AtOffset(before)
}

// InstantNear is Instant, but of a reading that comes twice it takes the one with the offset of the instant near.
func (w Wall) InstantNear(near int64, zone *time.Location) (int64, bool) {
	if offset := Offset(near, zone); isUTC(zone) || w.fits(offset, zone) {
		return w.AtOffset(offset)
	}
	return w.Instant(zone)
}

// AtOffset returns when a clock that is offset seconds ahead of UTC shows w.
func (w Wall) AtOffset(offset int64) (int64, bool) {
	if w.Day > -ordinaryDays && w.Day < ordinaryDays {
		return w.Day*Day + w.Micro - offset*Second, true
	}
	return w.atExtremeOffset(offset)
}

func (w Wall) atExtremeOffset(offset int64) (int64, bool) {
	utc := w.Add(-offset * Second)
	instant := utc.Day*Day + utc.Micro
	day, _ := FloorDivMod(instant, Day)
	return instant, day == utc.Day
}

func (w Wall) seconds() int64 { return w.Day*(Day/Second) + w.Micro/Second }

func (w Wall) fits(offset int64, zone *time.Location) bool {
	return offsetAt(w.seconds()-offset, zone) == offset
}

// StartOfDay returns the first instant of day in zone, and false if no timestamp reaches that far.
func StartOfDay(day int64, zone *time.Location) (int64, bool) {
	if midnight, ok := (Wall{Day: day}).AtOffset(0); ok && !isUTC(zone) {
		if offset, steady := SteadyOffset(midnight, zone); steady {
			return midnight - offset*Second, true
		}
	}
	instant, ok := Wall{Day: day}.Instant(zone)
	if ok && !isUTC(zone) && WallOf(instant, zone) != (Wall{Day: day}) {
		endOfGap, _ := time.UnixMicro(instant).In(zone).ZoneBounds()
		return endOfGap.UnixMicro(), true
	}
	return instant, ok
}
