package pattern

import (
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/fn/datetime/civil"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// namedZone is a family of zones that share their English names, in winter and in summer.
type namedZone struct {
	id          string // the zone that the names are read as
	short, long [2]string
}

func named(id, winter, summer, longWinter, longSummer string) namedZone {
	return namedZone{id, [2]string{winter, summer}, [2]string{longWinter + " Time", longSummer + " Time"}}
}

func standard(id, winter, summer, place string) namedZone {
	return named(id, winter, summer, place+" Standard", place+" Daylight")
}

func european(id, winter, summer, place string) namedZone {
	return named(id, winter, summer, place+" Standard", place+" Summer")
}

var namedZones = []namedZone{
	named("UTC", "UTC", "UTC", "Coordinated Universal", "Coordinated Universal"),
	named("GMT", "GMT", "GMT", "Greenwich Mean", "Greenwich Mean"),
	named("Europe/London", "GMT", "BST", "Greenwich Mean", "British Summer"),
	standard("America/Los_Angeles", "PST", "PDT", "Pacific"),
	standard("America/Denver", "MST", "MDT", "Mountain"),
	standard("America/Chicago", "CST", "CDT", "Central"),
	standard("America/New_York", "EST", "EDT", "Eastern"),
	standard("America/Halifax", "AST", "ADT", "Atlantic"),
	standard("America/St_Johns", "NST", "NDT", "Newfoundland"),
	standard("America/Anchorage", "AKST", "AKDT", "Alaska"),
	standard("Pacific/Honolulu", "HST", "HDT", "Hawaii-Aleutian"),
	european("Europe/Lisbon", "WET", "WEST", "Western European"),
	european("Europe/Paris", "CET", "CEST", "Central European"),
	european("Europe/Bucharest", "EET", "EEST", "Eastern European"),
	european("Europe/Moscow", "MSK", "MSD", "Moscow"),
	european("Africa/Johannesburg", "SAST", "SAST", "South Africa"),
	european("America/Sao_Paulo", "BRT", "BRST", "Brasilia"),
	european("Asia/Singapore", "SGT", "SGST", "Singapore"),
	european("Asia/Hong_Kong", "HKT", "HKST", "Hong Kong"),
	standard("Asia/Kolkata", "IST", "IDT", "India"),
	standard("Asia/Shanghai", "CST", "CDT", "China"),
	standard("Asia/Tokyo", "JST", "JDT", "Japan"),
	standard("Asia/Seoul", "KST", "KDT", "Korean"),
	standard("Australia/Perth", "AWST", "AWDT", "Australian Western"),
	standard("Australia/Adelaide", "ACST", "ACDT", "Australian Central"),
	standard("Australia/Sydney", "AEST", "AEDT", "Australian Eastern"),
	standard("Pacific/Auckland", "NZST", "NZDT", "New Zealand"),
}

func (z *namedZone) names(long bool) [2]string {
	if long {
		return z.long
	}
	return z.short
}

// winter returns the abbreviation and the offset of a zone's standard time today, which tell its family.
func winter(zone *time.Location) (string, int) {
	day := time.Date(2025, time.January, 15, 0, 0, 0, 0, zone)
	if day.IsDST() {
		day = day.AddDate(0, 6, 0)
	}
	return day.Zone()
}

// zoneName returns what zone is called at an instant. Like Java, it uses today's names for all times.
func zoneName(instant int64, zone *time.Location, long bool) (string, error) {
	abbreviation, offset := winter(zone)
	if civil.IsOffsetID(zone.String()) {
		return zone.String(), nil
	}
	season := 0
	if time.UnixMicro(instant).In(zone).IsDST() {
		season = 1
	}
	for _, family := range namedZones {
		if family.id == zone.String() {
			return family.names(long)[season], nil
		}
	}
	for _, family := range namedZones {
		if family.short[0] == abbreviation && (season == 0 || abbreviation != "GMT") {
			model, _ := civil.Zone(family.id)
			if _, modelOffset := winter(model); modelOffset == offset {
				return family.names(long)[season], nil
			}
		}
	}
	return "", sqlerr.New("UNSUPPORTED_FEATURE", "the pattern letter z knows no name for the time zone %s", zone).
		Suggest("print its id with VV, or its offset with XXX")
}

// zoneName reads the name of a zone, unless it starts a longer word or an offset.
func (r *reading) zoneName(long bool) bool {
	before := r.rest
	for _, family := range namedZones {
		for _, name := range family.names(long) {
			if r.accept(name) && !startsWithIDCharacter(r.rest) {
				r.zone, _ = civil.Zone(family.id)
				return true
			}
			r.rest = before
		}
	}
	return false
}

func startsWithIDCharacter(text string) bool {
	return text != "" && (isLetter(text[0]) || text[0]-'0' <= 9 || strings.IndexByte("/_+-", text[0]) >= 0)
}

// zoneID reads an offset, with or without UTC, GMT or UT before it, or else the longest id of a region.
func (r *reading) zoneID() bool {
	before := r.rest
	prefixed := r.accept("UTC") || r.accept("GMT") || r.accept("UT")
	if offset, ok := r.offset(isoOffsets[5]); ok && civil.Magnitude(offset) <= civil.MaxOffset {
		r.zone = civil.FixedZone(offset)
		return true
	}
	r.rest = before
	const longestID = 32
	size := 0
	for size < longestID && startsWithIDCharacter(r.rest[size:]) {
		size++
	}
	for ; size > 0; size-- {
		id := r.rest[:size]
		if prefixed || size == 1 {
			id = strings.ToUpper(id)
		}
		if zone, ok := civil.Zone(id); ok && zone.String() == id && (size == 1 || !civil.IsOffsetID(id)) {
			r.zone, r.rest = zone, r.rest[size:]
			return true
		}
	}
	return false
}
