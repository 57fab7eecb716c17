package civil

import "time"

// Wall is what a calendar and a clock show. It reaches further than a timestamp, so steps on the way cannot overflow.
type Wall struct {
	Day   int64
	Micro int64 // since midnight
}

// WallOf returns the reading in zone at an instant. A TIMESTAMP_NTZ is an instant in UTC.
func WallOf(instant int64, zone *time.Location) Wall {
	day, micro := FloorDivMod(instant, Day)
	if isUTC(zone) {
		return Wall{day, micro}
	}
	return Wall{day, micro}.Add(Offset(instant, zone) * Second)
}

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
	before := offsetAt(w.seconds()-Day/Second, zone)
	if after := offsetAt(w.seconds()-before, zone); after != before && w.fits(after, zone) {
		return w.AtOffset(after)
	}
	return w.AtOffset(before)
}

// InstantNear is Instant, but of a reading that comes twice it takes the one with the offset of the instant near.
func (w Wall) InstantNear(near int64, zone *time.Location) (int64, bool) {
	if offset := Offset(near, zone); w.fits(offset, zone) {
		return w.AtOffset(offset)
	}
	return w.Instant(zone)
}

// AtOffset returns when a clock that is offset seconds ahead of UTC shows w.
func (w Wall) AtOffset(offset int64) (int64, bool) {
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
	instant, ok := Wall{Day: day}.Instant(zone)
	if ok && !isUTC(zone) && WallOf(instant, zone) != (Wall{Day: day}) {
		endOfGap, _ := time.UnixMicro(instant).In(zone).ZoneBounds()
		return endOfGap.UnixMicro(), true
	}
	return instant, ok
}

// Offset returns how many seconds zone is ahead of UTC at an instant.
func Offset(instant int64, zone *time.Location) int64 {
	seconds, _ := FloorDivMod(instant, Second)
	return offsetAt(seconds, zone)
}

func offsetAt(seconds int64, zone *time.Location) int64 {
	if isUTC(zone) {
		return 0
	}
	_, offset := time.Unix(seconds, 0).In(zone).Zone()
	return int64(offset)
}

// isUTC takes no zone for UTC, as package time does.
func isUTC(zone *time.Location) bool { return zone == time.UTC || zone == nil }
