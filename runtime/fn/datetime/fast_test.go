package datetime

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/base/civil"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
)

func TestISOTextsAgreeWithScanner(t *testing.T) {
	random, taken := rand.New(rand.NewPCG(1, 2)), 0
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for range 100_000 {
		text := fmt.Sprintf("%04d-%02d-%02d", random.IntN(10000), random.IntN(14), random.IntN(33))
		if random.IntN(4) > 0 {
			text += fmt.Sprintf("%s%02d:%02d:%02d", pick(" ", "T"), random.IntN(25), random.IntN(61), random.IntN(61))
			text += pick("", "", ".", ".5", ".123456789") + pick("", "", "Z", "+05:30", "-18:00", "+00:00", "-01:07", " UTC")
		}
		if at := random.IntN(len(text)); random.IntN(3) == 0 {
			text = text[:at] + pick("", "0", "7", "-", ":", " ", "T", "/") + text[at+random.IntN(2):]
		}
		if day, ok := isoDate(text); ok {
			if want, wantOK := scanDate(text); !wantOK || day != int64(want) {
				t.Fatalf("%q: day %d, want %d, %v", text, day, want, wantOK)
			}
		}
		if wall, zone, ok := isoTimestamp(text); ok {
			want, wantOK := scanTimestamp(text)
			if !wantOK || want.TimeOnly || wall != want.Wall || (zone == nil) != (want.Zone == nil) || civil.Offset(0, zone) != civil.Offset(0, want.Zone) {
				t.Fatalf("%q: got %v in %v, want %+v, %v", text, wall, zone, want, wantOK)
			}
			taken++
		}
	}
	if taken < 10_000 {
		t.Errorf("only %d texts were compared", taken)
	}
}

func TestTruncationAgreesWithTheClock(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, id := range []string{"UTC", "America/Sao_Paulo", "Australia/Lord_Howe", "Asia/Kathmandu"} {
		zone, _ := Zone(id)
		cx := &fn.Context{Settings: fn.Settings{Zone: zone}}
		for range 5000 {
			timestamp := random.Int64N(200*365*civil.Day) - 100*365*civil.Day
			if _, change := time.UnixMicro(timestamp).In(zone).ZoneBounds(); !change.IsZero() {
				timestamp = change.UnixMicro() + random.Int64N(4*civil.Hour) - civil.Hour
			}
			wall := civil.WallOf(timestamp, zone)
			for name, length := range map[string]int64{"DD": civil.Day, "hour": civil.Hour, "minute": civil.Minute, "second": civil.Second, "millisecond": civil.Millisecond} {
				want, _ := wall.Add(-(wall.Micro % length)).InstantNear(timestamp, zone)
				if got, _, err := DateTrunc(cx, name, timestamp); got != want || err != nil {
					t.Fatalf("the %s of %d in %s: got %d, %v, want %d", name, timestamp, id, got, err, want)
				}
			}
		}
	}
}

var week int32 // keeps its call from being dropped

func BenchmarkFunctions(b *testing.B) {
	for name, call := range map[string]func(cx *fn.Context, timestamp int64){
		"hour":        func(cx *fn.Context, ts int64) { Hour(cx, ts) },
		"week":        func(cx *fn.Context, ts int64) { week = WeekOfYear(TimestampToDate(ts, cx.Zone)) },
		"trunc_hour":  func(cx *fn.Context, ts int64) { _, _, _ = DateTrunc(cx, "hour", ts) },
		"trunc_month": func(cx *fn.Context, ts int64) { _, _, _ = DateTrunc(cx, "month", ts) },
		"plus_days":   func(cx *fn.Context, ts int64) { _, _ = PlusDayTime(cx, ts, 3*civil.Day) },
		"diff":        func(cx *fn.Context, ts int64) { _, _ = TimestampDiff(cx, "HOUR", 0, ts) },
		"format":      func(cx *fn.Context, ts int64) { _, _ = DateFormat(cx, ts, "yyyy/MM/dd HH:mm") },
		"format_name": func(cx *fn.Context, ts int64) { _, _ = DateFormat(cx, ts, "EEE, MMM d yyyy") },
		"to_text":     func(cx *fn.Context, ts int64) { cx.Keep(AppendTimestamp(cx.Buffer(), ts, cx.Zone)) },
		"from_text":   func(cx *fn.Context, _ int64) { ParseTimestamp("2019-07-04 12:34:56.789", cx.Zone, 0) },
		"read": func(cx *fn.Context, _ int64) {
			_, _, _ = ReadTimestamp(cx, "04.07.2019 12:34:56", "dd.MM.yyyy HH:mm:ss", false)
		},
		"read_name": func(cx *fn.Context, _ int64) {
			_, _, _ = ReadTimestamp(cx, "Jul 4, 2019 1:34 PM", "MMM d, yyyy h:mm a", false)
		},
	} {
		for _, id := range []string{"UTC", "Europe/Paris"} {
			zone, _ := Zone(id)
			b.Run(name+"/"+id, func(b *testing.B) {
				cx := &fn.Context{Settings: fn.Settings{Zone: zone}}
				for i := int64(0); b.Loop(); i++ {
					call(cx, 1<<50+i*987_654_321_987_653&(1<<48-1)) // all over nine years
					cx.Reset()
				}
			})
		}
	}
}

func TestDatesAreSpelledAsPackageTimeDoes(t *testing.T) {
	for day := int32(-27_000); day < 70_000; day++ {
		want := "at " + time.Unix(int64(day)*86400, 0).UTC().Format(time.DateOnly)
		if got := AppendDate(append(make([]byte, 0, 12+day&3), "at "...), day); string(got) != want {
			t.Fatalf("day %d is %q, want %q", day, got, want)
		}
	}
}
