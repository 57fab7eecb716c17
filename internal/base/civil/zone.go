package civil

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // for hosts that have no zone files
)

// MaxOffset is the most seconds that a zone can be from UTC.
const MaxOffset = 18 * 3600

// shortZones are the three-letter ids that Java knows.
var shortZones = map[string]string{
	"ACT": "Australia/Darwin", "AET": "Australia/Sydney", "AGT": "America/Argentina/Buenos_Aires", "ART": "Africa/Cairo",
	"AST": "America/Anchorage", "BET": "America/Sao_Paulo", "BST": "Asia/Dhaka", "CAT": "Africa/Harare",
	"CNT": "America/St_Johns", "CST": "America/Chicago", "CTT": "Asia/Shanghai", "EAT": "Africa/Addis_Ababa",
	"ECT": "Europe/Paris", //nolint:misspell // an id
	"IET": "America/Indiana/Indianapolis", "IST": "Asia/Kolkata", "JST": "Asia/Tokyo",
	"MIT": "Pacific/Apia", "NET": "Asia/Yerevan", "NST": "Pacific/Auckland", "PLT": "Asia/Karachi",
	"PNT": "America/Phoenix", "PRT": "America/Puerto_Rico", "PST": "America/Los_Angeles", "SST": "Pacific/Guadalcanal",
	"VST": "Asia/Ho_Chi_Minh", "EST": "-05:00", "MST": "-07:00", "HST": "-10:00",
}

var (
	offsetSyntax = regexp.MustCompile(`^(UTC|GMT|UT|)([+-])(?:(\d\d?)(?::(\d)|:(\d\d)(?::(\d\d))?)?|(\d\d)(\d\d)(\d\d)?)$`)
	regionSyntax = regexp.MustCompile(`^[A-Z][\w+-]+(/[A-Z][\w+-]+)*$`)
	// The zones that were found, by id and by offset. There are only so many.
	zones, fixedZones sync.Map
)

// Zone finds a time zone by any id that Spark takes: Europe/Paris, PST, Z, +1:00, -0830 or GMT+8.
// The zone's String is the id as Java would spell it.
func Zone(id string) (*time.Location, bool) {
	if id == "UTC" {
		return time.UTC, true
	}
	if known, ok := zones.Load(id); ok {
		return known.(*time.Location), true
	}
	id = strings.Clone(id)
	zone, ok := loadZone(id)
	if ok {
		zones.Store(id, zone)
	}
	return zone, ok
}

func loadZone(id string) (*time.Location, bool) {
	if long, ok := shortZones[id]; ok {
		id = long
	}
	if id == "Z" || id == "UT" {
		return time.FixedZone(id, 0), true
	}
	if parts := offsetSyntax.FindStringSubmatch(id); parts != nil {
		return offsetZone(parts[1], parts[2], parts[3]+parts[7], parts[4]+parts[5]+parts[8], parts[6]+parts[9])
	}
	if id == "Local" || id == "Factory" || !regionSyntax.MatchString(id) {
		return nil, false
	}
	zone, err := time.LoadLocation(id)
	return zone, err == nil
}

func offsetZone(prefix, sign string, hoursMinutesSeconds ...string) (*time.Location, bool) {
	var offset int64
	for _, digits := range hoursMinutesSeconds {
		n, _ := strconv.ParseInt("0"+digits, 10, 64)
		if offset = offset*60 + n; n > 59 || offset > MaxOffset {
			return nil, false
		}
	}
	if sign == "-" {
		offset = -offset
	}
	if prefix != "" && offset == 0 {
		return time.FixedZone(prefix, 0), true
	}
	return time.FixedZone(prefix+offsetID(offset), int(offset)), true
}

// offsetID spells an offset in seconds as Java does: Z, +01:00 or -07:52:58.
func offsetID(offset int64) string {
	if offset == 0 {
		return "Z"
	}
	sign := '+'
	if offset < 0 {
		sign, offset = '-', -offset
	}
	id := fmt.Sprintf("%c%02d:%02d", sign, offset/3600, offset/60%60)
	if offset%60 != 0 {
		id += fmt.Sprintf(":%02d", offset%60)
	}
	return id
}

const quarterHour = 15 * 60

// quarterHourZones has the offsets that are in use today, from the least, so that they are found without hashing.
var quarterHourZones = sync.OnceValue(func() (zones []*time.Location) {
	for offset := int64(-MaxOffset); offset <= MaxOffset; offset += quarterHour {
		zones = append(zones, time.FixedZone(offsetID(offset), int(offset)))
	}
	return zones
})

// FixedZone returns the zone that is always offset seconds ahead of UTC.
func FixedZone(offset int64) *time.Location {
	if offset == 0 {
		return time.UTC
	}
	if offset%quarterHour == 0 && Magnitude(offset) <= MaxOffset {
		return quarterHourZones()[(offset+MaxOffset)/quarterHour]
	}
	zone, ok := fixedZones.Load(offset)
	if !ok {
		zone, _ = fixedZones.LoadOrStore(offset, time.FixedZone(offsetID(offset), int(offset)))
	}
	return zone.(*time.Location)
}
