package civil

import (
	"math/rand/v2"
	"testing"
	"time"
)

func TestRememberedOffsetsAgreeWithPackageTime(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, id := range []string{"America/Los_Angeles", "Europe/Dublin", "Australia/Lord_Howe", "Africa/Casablanca", "Africa/Cairo",
		"Asia/Gaza", "Pacific/Apia", "America/Sao_Paulo", "America/Boa_Vista", "Asia/Kolkata", "Etc/UTC", "-03:30"} {
		zone, _ := Zone(id)
		check := func(instant int64) {
			at := time.UnixMicro(instant).In(zone)
			_, want := at.Zone()
			if got := Offset(instant, zone); got != int64(want) {
				t.Fatalf("%s at %v: offset %d, want %d", id, at, got, want)
			}
			wall := WallOf(instant, zone)
			if hour, minute, _ := wall.Clock(); hour != int64(at.Hour()) || minute != int64(at.Minute()) || DayOfYear(wall.Day) != int64(at.YearDay()) {
				t.Fatalf("%s at %v: got %+v", id, at, wall)
			}
			for _, reading := range []Wall{wall, wall.Add(1), wall.Add(-Hour / 2), wall.Add(Day)} {
				got, _ := reading.Instant(zone)
				if want, _ := reading.instantNearChange(zone); got != want {
					t.Fatalf("%s shows %+v at %d, not %d", id, reading, want, got)
				}
			}
			if back, ok := wall.InstantNear(instant, zone); !ok || back != instant {
				t.Fatalf("%s at %v: %d comes back as %d, %v", id, at, instant, back, ok)
			}
		}
		const reach = rememberedSpan + 1000*Day
		for range 10_000 {
			check(random.Int64N(2*reach) - reach)
		}
		for second := int64(-reach / Second); second < reach/Second; second = nextBound(second, zone) {
			check(second*Second - 1)
			check(second * Second)
		}
	}
}
