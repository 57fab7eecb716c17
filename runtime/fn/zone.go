package fn

import (
	"strconv"
	"strings"
	"time"
)

// SpellZone returns the text by which generated code names a time zone: that of a region, or a name and its offset in seconds.
func SpellZone(zone *time.Location) string {
	now := time.Now().In(zone)
	if start, end := now.ZoneBounds(); !start.IsZero() || !end.IsZero() {
		return zone.String()
	}
	_, offset := now.Zone()
	return zone.String() + "=" + strconv.Itoa(offset)
}

var spelledZones = Cache[*time.Location]{Prepare: func(text string) (*time.Location, error) {
	name, seconds, isFixed := strings.Cut(text, "=")
	if !isFixed {
		return time.LoadLocation(name)
	}
	offset, err := strconv.Atoi(seconds)
	return time.FixedZone(name, offset), err
}}

// EnterZone changes the time zone to one that [SpellZone] spelt, for a call in a view that was made there.
// It returns the one to put back.
func (cx *Context) EnterZone(spelled string) (previous *time.Location) {
	zone, err := spelledZones.Get(cx, spelled)
	if err != nil {
		panic(err) // every function that reads a zone links the database of zones
	}
	previous, cx.Zone = cx.Zone, zone
	return previous
}
