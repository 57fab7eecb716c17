package civil

import (
	"math"
	"testing"
	"time"
)

func TestCalendarAgreesWithPackageTime(t *testing.T) {
	for _, first := range []int64{math.MinInt32, -800_000, -26_000, math.MaxInt32 - daysPerCycle} {
		for day := first; day <= first+daysPerCycle; day++ {
			want := time.Unix(day*86400, 0).UTC()
			year, month, dayOfMonth := Date(day)
			weekYear, week := ISOWeek(day)
			wantWeekYear, wantWeek := want.ISOWeek()
			got := [...]int64{year, Year(day), month, dayOfMonth, (Weekday(day) + 1) % 7, DayOfYear(day), weekYear, week,
				MonthLength(year, month), DayOf(year, month, dayOfMonth)}
			for i, n := range []int{want.Year(), want.Year(), int(want.Month()), want.Day(), int(want.Weekday()), want.YearDay(),
				wantWeekYear, wantWeek, want.AddDate(0, 1, -want.Day()).Day(), int(day)} {
				if got[i] != int64(n) {
					t.Fatalf("day %d: field %d is %d, want %d", day, i, got[i], n)
				}
			}
		}
	}
}
