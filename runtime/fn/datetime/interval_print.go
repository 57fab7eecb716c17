package datetime

import (
	"strconv"

	"github.com/sqlc-go/sqlc-go/internal/base/civil"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// AppendInterval appends the months or microseconds of the ANSI interval type t as a cast does: INTERVAL '1-2' YEAR TO MONTH.
func AppendInterval(buf []byte, interval int64, t *types.Type) []byte {
	buf = appendIntervalFields(append(buf, "INTERVAL '"...), interval, t)
	if t.To == types.Second {
		buf = civil.AppendFraction(buf, civil.Magnitude(interval)%civil.Second)
	}
	return append(append(buf, '\''), t.SQL()[len("INTERVAL"):]...)
}

// AppendIntervalOutput is AppendInterval in the form that spark-sql prints: 1-2, or 1 02:03:04.000000000.
func AppendIntervalOutput(buf []byte, interval int64, t *types.Type) []byte {
	if t.Kind == types.YearMonthKind {
		return appendIntervalFields(buf, interval, types.YearMonth)
	}
	buf = append(appendIntervalFields(buf, interval, types.DayTime), '.')
	return civil.AppendPadded(buf, civil.Magnitude(interval)%civil.Second*1000, 9)
}

func appendIntervalFields(buf []byte, interval int64, t *types.Type) []byte {
	if interval < 0 {
		buf = append(buf, '-')
	}
	rest := civil.Magnitude(interval)
	for unit := t.From; unit <= t.To; unit++ {
		field, width := intervalFields[unit], 1
		if unit > t.From {
			buf = append(buf, field.separator)
		}
		if unit > types.Day {
			width = 2
		}
		buf = civil.AppendPadded(buf, rest/uint64(field.length), width)
		rest %= uint64(field.length)
	}
	return buf
}

// AppendCalendar appends a calendar interval: 1 years 2 months 3 days 4 hours 5 minutes 6.7 seconds.
func AppendCalendar(buf []byte, c value.Calendar) []byte {
	for _, part := range [...]struct {
		count int64
		unit  string
	}{
		{int64(c.Months / 12), " years "}, {int64(c.Months % 12), " months "}, {int64(c.Days), " days "},
		{c.Micros / civil.Hour, " hours "}, {c.Micros / civil.Minute % 60, " minutes "},
	} {
		if part.count != 0 {
			buf = append(strconv.AppendInt(buf, part.count, 10), part.unit...)
		}
	}
	micros := c.Micros % civil.Minute
	if micros == 0 && c != (value.Calendar{}) {
		return buf[:len(buf)-1]
	}
	if micros < 0 {
		buf = append(buf, '-')
	}
	buf = strconv.AppendUint(buf, civil.Magnitude(micros)/civil.Second, 10)
	return append(civil.AppendFraction(buf, civil.Magnitude(micros)%civil.Second), " seconds"...)
}
