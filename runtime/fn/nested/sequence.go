package nested

import (
	"cmp"

	"github.com/sqlc-go/sqlc-go/internal/base/civil"
	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/datetime"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

const shortestMonthDays = 28

var errStep = sqlerr.New("INVALID_PARAMETER_VALUE.STEP", "the step of `sequence` must lead from its start to its stop")

// Sequence returns the integers from start to stop, step apart.
//
//sql:func $sequence(start bigint, stop bigint, step bigint) ?
func Sequence(cx *fn.Context, t *types.Type, start, stop, step int64) (value.List, error) {
	length, err := sequenceLength(cx, start, stop, step, t.Elem)
	if err != nil {
		return "", err
	}
	list := cx.NewList()
	for i := range length {
		addInteger(&list, start+i*step, t.Elem)
	}
	return cx.KeepList(&list), nil
}

// TimeSequence returns the dates or timestamps from start to stop, an interval apart.
//
//sql:func $time_sequence(start any, stop any, step any) ? +stable
func TimeSequence(cx *fn.Context, t *types.Type, start, stop, interval value.Packed, intervalType *types.Type) (value.List, error) {
	step, unit := calendarOf(interval, intervalType), int64(1)
	if t.Elem.Kind == types.DateKind {
		if step.Months == 0 && step.Days == 0 {
			return "", sqlerr.New(errStep.Class, "the step of a `sequence` of dates must be at least a day")
		}
		unit = civil.Day
	}
	// Hours are counted from midnight in the session's zone, where a day may have 23 or 25.
	if t.Elem.Kind == types.DateKind && step.Micros != 0 {
		return datesByTheClock(cx, start.Int64(), stop.Int64(), interval, intervalType)
	}
	first, last := decimal.Product(start.Int64(), unit), decimal.Product(stop.Int64(), unit)
	estimate := decimal.Product(int64(step.Months)*shortestMonthDays+int64(step.Days), civil.Day).Add(decimal.Wide(step.Micros))
	if !first.IsInt64() || !last.IsInt64() || !estimate.IsInt64() {
		return "", sqlerr.New("DATETIME_OVERFLOW", "the bounds or the step of `sequence` are too large")
	}
	length, err := sequenceLength(cx, first.Int64(), last.Int64(), estimate.Int64(), t.Elem)
	if err != nil {
		return "", err
	}
	list, direction := cx.NewList(), cmp.Compare(last.Int64(), first.Int64())
	// Each element is reckoned from the start, so that the 31st is not lost after February. Days of 23 hours, and steps
	// whose fields differ in sign, can make the estimate short.
	for i := range 2*length + 1 {
		moment, ok := advance(cx, first.Int64(), t.Elem, step, i)
		if i > 0 && (!ok || direction == 0 || cmp.Compare(moment, last.Int64()) == direction) {
			return cx.KeepList(&list), nil
		}
		element, _ := civil.FloorDivMod(moment, unit)
		addInteger(&list, element, t.Elem)
	}
	return "", errStep
}

// datesByTheClock returns the date of each timestamp in the sequence between two midnights.
func datesByTheClock(cx *fn.Context, start, stop int64, interval value.Packed, intervalType *types.Type) (value.List, error) {
	var midnights [2]value.Packed
	for i, date := range []int64{start, stop} {
		midnight, err := datetime.DateToTimestamp(int32(date), cx.Zone)
		if err != nil {
			return "", err
		}
		midnights[i] = value.PackIn(&cx.Arena, midnight)
	}
	moments, err := TimeSequence(cx, types.Array(types.Timestamp, false), midnights[0], midnights[1], interval, intervalType)
	if err != nil {
		return "", err
	}
	list := cx.NewList()
	for _, moment := range moments.All() {
		addInteger(&list, int64(datetime.TimestampToDate(moment.V.Int64(), cx.Zone)), types.Date)
	}
	return cx.KeepList(&list), nil
}

func calendarOf(interval value.Packed, t *types.Type) value.Calendar {
	switch t.Kind {
	case types.YearMonthKind:
		return value.Calendar{Months: int32(interval.Int64())}
	case types.DayTimeKind:
		return value.Calendar{Days: int32(interval.Int64() / civil.Day), Micros: interval.Int64() % civil.Day}
	default:
		return value.CalendarOf(interval.Int128())
	}
}

// advance returns start plus n steps, or false if no timestamp is that far.
func advance(cx *fn.Context, start int64, t *types.Type, step value.Calendar, n int64) (int64, bool) {
	months, days, micros := n*int64(step.Months), n*int64(step.Days), decimal.Product(n, step.Micros)
	whole := value.Calendar{Months: int32(months), Days: int32(days), Micros: micros.Int64()}
	if int64(whole.Months) != months || int64(whole.Days) != days || !micros.IsInt64() {
		return 0, false
	}
	if t.Kind == types.TimestampKind {
		moment, err := datetime.PlusCalendar(cx, start, whole.Int128())
		return moment, err == nil
	}
	moment, err := datetime.NTZPlusCalendar(start, whole.Int128())
	return moment, err == nil
}

func sequenceLength(cx *fn.Context, start, stop, step int64, t *types.Type) (int64, error) {
	if start == stop {
		return 1, nil
	}
	if cmp.Compare(stop, start) != cmp.Compare(step, 0) {
		return 0, errStep
	}
	steps := uint64(max(start, stop)-min(start, stop)) / civil.Magnitude(step)
	return int64(steps) + 1, checkLength(cx, max(steps, steps+1), t.Layout().Width())
}

func addInteger(list *value.ArenaList, n int64, t *types.Type) {
	var bytes [8]byte
	list.Add(value.Some(value.View(value.Append(bytes[:0], n)[:t.Layout().Width()])))
}
