package datetime

import (
	"math"
	"testing"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

func TestDatesAndTimestampsReadBack(t *testing.T) {
	for _, date := range []int32{math.MinInt32, -719529, -719528, -1, 0, 2932896, 2932897, math.MaxInt32} {
		text := string(AppendDate(nil, date))
		if back, ok := ParseDate(text); !ok || back != date {
			t.Errorf("date %d prints as %s, which reads as %d, %v", date, text, back, ok)
		}
	}
	zone, _ := Zone("Asia/Kathmandu")
	for _, timestamp := range []int64{math.MinInt64, -1, 0, 1_600_000_000_120_000, math.MaxInt64} {
		text := string(AppendTimestamp(nil, timestamp, zone))
		if back, ok := ParseTimestamp(text, zone, 0); !ok || back != timestamp {
			t.Errorf("timestamp %d prints as %s, which reads as %d, %v", timestamp, text, back, ok)
		}
	}
}

func TestIntervalsReadBack(t *testing.T) {
	for from := types.Year; from <= types.Second; from++ {
		least, last := int64(math.MinInt64), types.Second
		if from <= types.Month {
			least, last = math.MinInt32, types.Month
		}
		for to := from; to <= last; to++ {
			for _, interval := range []int64{least, -1, 0, 100_000_007, -(least + 1)} {
				if to != types.Second {
					interval -= interval % UnitLength(to)
				}
				text := string(AppendInterval(nil, interval, types.Interval(from, to)))
				if back, err := ParseInterval(text, types.Interval(from, to)); err != nil || back != interval {
					t.Errorf("%d prints as %s, which reads as %d, %v", interval, text, back, err)
				}
			}
		}
	}
}

func TestTheMomentIsReadInTheSessionZone(t *testing.T) {
	zone, _ := Zone("Asia/Tokyo")
	cx := &fn.Context{Settings: fn.Settings{Zone: zone, Now: time.Date(2024, 2, 29, 20, 0, 0, 0, time.UTC).UnixMicro()}}
	yesterday, _ := SpecialTimestamp(cx, " Yesterday UTC")
	timeOnly, _ := ParseTimestamp("7:05", zone, cx.Now)
	for want, got := range map[string][]byte{
		"2024-03-01":          AppendDate(nil, CurrentDate(cx)),
		"2024-03-02":          AppendDate(nil, SpecialDate(cx, "tomorrow")),
		"2024-03-01 05:00:00": AppendTimestampNTZ(nil, LocalTimestamp(cx)),
		"2024-02-29 00:00:00": AppendTimestamp(nil, yesterday, zone),
		"2024-03-01 07:05:00": AppendTimestamp(nil, timeOnly, zone),
	} {
		if string(got) != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestRowsAllocateNothing(t *testing.T) {
	zone, _ := Zone("Europe/Paris")
	cx := &fn.Context{Settings: fn.Settings{Zone: zone}}
	allocations := testing.AllocsPerRun(100, func() {
		cx.Reset()
		timestamp, _ := ParseTimestamp("2024-03-31 02:30:00.5", zone, 0)
		timestamp, _, _ = DateTrunc(cx, "WEEK", timestamp)
		text, _ := DateFormat(cx, timestamp, "d MMM yyyy HH:mm XXX")
		if back, _, _ := ReadTimestamp(cx, text, "d MMM yyyy HH:mm XXX", false); back != timestamp {
			t.Fatalf("%s reads as %d, want %d", text, back, timestamp)
		}
	})
	if allocations != 0 {
		t.Errorf("a row allocates %v times", allocations)
	}
}
