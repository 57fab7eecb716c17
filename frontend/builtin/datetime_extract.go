package builtin

import (
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// extractable is a field that extract knows.
type extractable struct {
	names      string
	ofDatetime string // the function that reads it
}

// extractables starts with the fields of intervals, in the order of [types.Unit].
var extractables = []extractable{
	{"YEAR Y YEARS YR YRS", "year"},
	{"MONTH MON MONS MONTHS", "month"},
	{"DAY D DAYS", "day"},
	{"HOUR H HOURS HR HRS", "hour"},
	{"MINUTE M MIN MINS MINUTES", "minute"},
	{"SECOND S SEC SECONDS SECS", "$exact_second"},
	{"YEAROFWEEK", "$year_of_week"},
	{"QUARTER QTR", "quarter"},
	{"WEEK W WEEKS", "weekofyear"},
	{"DAYOFWEEK DOW", "dayofweek"},
	{"DAYOFWEEK_ISO DOW_ISO", "$iso_weekday"},
	{"DOY", "dayofyear"},
}

func init() {
	define("extract|date_part|datepart(field any, source any)",
		"Returns the YEAR, MONTH, DAY, HOUR, MINUTE or SECOND of a date, a TIME, a timestamp or an interval, "+
			"or the YEAROFWEEK, QUARTER, WEEK, DAYOFWEEK, DAYOFWEEK_ISO or DOY of a date or a timestamp.", extractField)
}

func extractField(c *call) ir.Expr {
	if kind := c.typeOf(0).Kind; !ir.IsConstant(c.Args[0]) || kind != types.StringKind && kind != types.NullKind {
		c.fail("NON_FOLDABLE_ARGUMENT", "the field of %s must be a constant STRING", c.Name)
	}
	field, source, t := c.constant(0), c.Args[1], c.typeOf(1)
	if field.Null {
		return ir.Null(types.Double)
	}
	name := strings.ToUpper(string(field.V))
	index := slices.IndexFunc(extractables, func(f extractable) bool { return slices.Contains(strings.Fields(f.names), name) })
	switch unit := types.Unit(index); {
	case index < 0:
	case t.Kind == types.CalendarKind:
		if unit <= types.Second {
			return c.call("$interval_"+unit.String(), c.calendarPart(source, unit))
		}
	case t.IsInterval():
		if unit >= t.From && unit <= t.To {
			return c.call("$interval_"+unit.String(), source)
		}
	case t.Kind == types.TimeKind:
		if unit >= types.Hour && unit <= types.Second {
			return c.call(extractables[index].ofDatetime, source)
		}
	default:
		return c.call(extractables[index].ofDatetime, source)
	}
	return c.fail("INVALID_EXTRACT_FIELD", "a value of type %s has no field %q", t.SQL(), string(field.V))
}

// calendarPart returns the part of a calendar interval that has the unit.
func (c *call) calendarPart(interval ir.Expr, unit types.Unit) ir.Expr {
	switch {
	case unit < types.Day:
		return c.call("$calendar_months", interval)
	case unit > types.Day:
		return c.call("$calendar_time", interval)
	default:
		return interval
	}
}
