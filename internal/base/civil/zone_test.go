package civil

import (
	"math"
	"testing"
	"time"
)

func TestZoneIDs(t *testing.T) {
	for id, want := range map[string]string{
		"Z": "Z", "UTC": "UTC", "UT": "UT", "GMT": "GMT", "+0": "Z", "+1": "+01:00", "-8:5": "-08:05", "+0530": "+05:30",
		"-013015": "-01:30:15", "+18:00": "+18:00", "GMT+8": "GMT+08:00", "UTC-00:00": "UTC", "PST": "America/Los_Angeles",
		"EST": "-05:00", "Etc/GMT+5": "Etc/GMT+5", "America/Port-au-Prince": "America/Port-au-Prince",
		"": "", "+18:01": "", "+123": "", "+01:60": "", "utc": "", "Local": "", "PDT": "", "Europe": "", "Europe/../UTC": "",
	} {
		if zone, ok := Zone(id); ok != (want != "") || ok && zone.String() != want {
			t.Errorf("Zone(%q) = %v, %v; want %q", id, zone, ok, want)
		}
	}
}

func TestGapsAndOverlaps(t *testing.T) {
	for _, c := range []struct{ zone, wall, want string }{
		{"America/Los_Angeles", "2021-03-14 02:30:00", "2021-03-14 10:30:00"},
		{"America/Los_Angeles", "2021-11-07 01:30:00", "2021-11-07 08:30:00"},
		{"America/Los_Angeles", "2021-11-07 02:00:00", "2021-11-07 10:00:00"},
		{"Europe/Berlin", "2021-03-28 02:30:00", "2021-03-28 01:30:00"},
		{"Europe/Berlin", "2021-10-31 02:30:00", "2021-10-31 00:30:00"},
		{"Pacific/Apia", "2011-12-30 12:00:00", "2011-12-30 22:00:00"},
		{"America/Los_Angeles", "1800-01-01 00:00:00", "1800-01-01 07:52:58"},
	} {
		zone, _ := Zone(c.zone)
		wall, _ := time.Parse(time.DateTime, c.wall)
		instant, _ := WallOf(wall.UnixMicro(), time.UTC).Instant(zone)
		if got := time.UnixMicro(instant).UTC().Format(time.DateTime); got != c.want {
			t.Errorf("%s in %s is %s UTC, want %s", c.wall, c.zone, got, c.want)
		}
	}
}

func TestEndsOfTheRange(t *testing.T) {
	for _, id := range []string{"UTC", "+18:00", "-18:00", "America/New_York"} {
		zone, _ := Zone(id)
		for instant, beyond := range map[int64]int64{math.MinInt64: -1, math.MaxInt64: 1} {
			wall := WallOf(instant, zone)
			if back, ok := wall.Instant(zone); !ok || back != instant {
				t.Errorf("%d in %s comes back as %d, %v", instant, id, back, ok)
			}
			if wrapped, ok := wall.Add(beyond).Instant(zone); ok {
				t.Errorf("a microsecond beyond %d in %s wraps to %d", instant, id, wrapped)
			}
		}
	}
}
