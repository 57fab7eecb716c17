package pattern

import (
	"cmp"
	_ "embed"
	"strings"
	"sync"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/base/civil"
)

// zoneNameData is the English names of time zones in Unicode's CLDR, as Java 17 has them. A line has the short names in
// winter and summer, then the long ones, each with the zone that Java reads it as, and last the zones that go by them.
//
//go:embed zone_names.tsv
var zoneNameData string

type zoneNames struct {
	of map[string]*[2][2]string // by zone id, then by style and season
	// read gives, for each style, the zone that a name in lower case stands for.
	read [2]map[string]string
	ids  map[string]string // by their lower case
}

const longestZoneName = 48

var allZoneNames = sync.OnceValue(func() zoneNames {
	all := zoneNames{map[string]*[2][2]string{}, [2]map[string]string{{}, {}}, map[string]string{"gmt0": "GMT0"}}
	for line := range strings.Lines(zoneNameData) {
		cells, names := strings.Split(line, "\t"), new([2][2]string)
		for i, cell := range cells[:4] {
			name, id, _ := strings.Cut(cell, "=")
			names[i/2][i%2], all.read[i/2][strings.ToLower(name)] = name, id
		}
		for _, id := range strings.Fields(cells[4]) {
			all.of[id] = names
			all.ids[strings.ToLower(id)] = id
		}
	}
	return all
})

// zoneStyle is 0 for short names and 1 for long ones.
func (it *item) zoneStyle() int { return it.count / 4 }

// zoneName returns what zone is called at an instant, or its id if it has no name. Like Java, it uses today's names for all times.
func zoneName(instant int64, zone *time.Location, style int) string {
	names := allZoneNames().of[zone.String()]
	if names == nil {
		return zone.String()
	}
	if isSummer(time.UnixMicro(instant).In(zone)) {
		return names[style][1]
	}
	return names[style][0]
}

// isSummer reports whether clocks are put forward. Zone files may instead mark a winter in which they are put back.
func isSummer(t time.Time) bool {
	start, _ := t.ZoneBounds()
	before := start.Add(-time.Second)
	_, offset := t.Zone()
	_, offsetBefore := before.Zone()
	if t.IsDST() == before.IsDST() || offset == offsetBefore {
		return t.IsDST()
	}
	return offset > offsetBefore
}

// namedZone reads a zone: an offset, with or without UTC, GMT or UT before it, or else the longest id or name.
func (r *reading) namedZone(it item) bool {
	before := r.rest
	prefixed := r.accept("UTC") || r.accept("GMT") || r.accept("UT")
	afterPrefix := r.rest
	if offset, ok := r.offset(isoOffsets[5]); ok && civil.Magnitude(offset) <= civil.MaxOffset {
		r.zone = civil.FixedZone(offset)
		return true
	}
	all := allZoneNames()
	lower := strings.ToLower(before[:min(len(before), longestZoneName)])
	for size := min(len(lower), len(before)); size > len(before)-len(afterPrefix); size-- {
		id := all.ids[lower[:size]]
		if it.letter == 'z' {
			id = cmp.Or(all.read[it.zoneStyle()][lower[:size]], id)
		}
		if id != "" {
			r.rest = before[size:]
			r.zone, _ = civil.Zone(id)
			return r.zone != nil
		}
	}
	r.rest, r.zone = afterPrefix, time.UTC
	return prefixed || r.accept("Z")
}
