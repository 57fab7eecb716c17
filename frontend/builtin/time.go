package builtin

import (
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// usualTime is the type that TIME means without a precision.
var usualTime = types.Time(types.MaxTimePrecision)

func init() {
	define("current_time(precision const int = 6)",
		"Returns the time of day at which the query started, in the session's time zone, with precision digits after the point.", currentTime)

	const reads = "Reads a TIME, by the datetime pattern fmt or else as a cast does."
	define("to_time(str any, fmt? any)", reads, readTime)
	define("try_to_time(str any, fmt? any)", reads+" Text that cannot be read gives NULL.", func(c *call) ir.Expr { return try(readTime(c)) })

	const inZone = "Returns when the clocks of timezone, or of the session's time zone, show that DATE and that TIME."
	define("make_timestamp|make_timestamp_ltz(date any, time time, timezone? any)", inZone,
		func(c *call) ir.Expr { return c.inZone(dateAtTime(c)) })
	define("try_make_timestamp|try_make_timestamp_ltz(date any, time time, timezone? any)", inZone+" A result out of range is NULL.",
		func(c *call) ir.Expr { return c.inZone(try(dateAtTime(c))) })

	const local = "Returns the TIMESTAMP_NTZ with that DATE and that TIME."
	define("make_timestamp_ntz(date any, time time)", local, dateAtTime)
	define("try_make_timestamp_ntz(date any, time time)", local+" A result out of range is NULL.",
		func(c *call) ir.Expr { return try(dateAtTime(c)) })
}

func currentTime(c *call) ir.Expr {
	precision := c.constantInt(0)
	if precision < 0 || precision > types.MaxTimePrecision {
		c.fail("DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE", "the precision of %s must be from 0 to %d, not %d", c.Name, types.MaxTimePrecision, precision)
	}
	return c.callAs(types.Time(int(precision)), "$current_time")
}

func readTime(c *call) ir.Expr {
	for i := range c.Args {
		c.unconverted(i, types.String)
	}
	return c.call("$read_time", c.Args...)
}

func dateAtTime(c *call) ir.Expr {
	return c.call("$date_at_time", c.unconverted(0, types.Date), c.Args[1])
}

// inZone places a local time in the zone that the third argument names, or else in the session's.
func (c *call) inZone(local ir.Expr) ir.Expr {
	if len(c.Args) < 3 {
		return c.call("$in_zone", local)
	}
	return c.call("$in_zone", local, c.unconverted(2, types.String))
}

// unconverted returns the i-th argument, which must be of t's kind already, or an untyped NULL.
func (c *call) unconverted(i int, t *types.Type) ir.Expr {
	if kind := c.typeOf(i).Kind; kind != t.Kind && kind != types.NullKind {
		c.wrongType(i, t.SQL())
	}
	return c.Args[i]
}

// shiftTime adds a day-time interval to a TIME, which gains digits if the interval can have them.
func (c *call) shiftTime(time, by ir.Expr) ir.Expr {
	result := time.Type()
	if by.Type().To == types.Second {
		result = usualTime
	}
	return c.callAs(result, "$shift_time", time, by)
}

// areTimes reports whether one of two operands is a TIME, and the other is one too or is taken for one.
func areTimes(x, y *types.Type) bool {
	mayBeTime := func(t *types.Type) bool {
		return t.Kind == types.TimeKind || t.Kind == types.StringKind || t.Kind == types.NullKind
	}
	return mayBeTime(x) && mayBeTime(y) && (x.Kind == types.TimeKind || y.Kind == types.TimeKind)
}

func (c *call) subtractTimes(a, b ir.Expr) ir.Expr {
	asTime := func(e ir.Expr) ir.Expr {
		if e.Type().Kind == types.TimeKind {
			return e
		}
		return c.cast(e, usualTime)
	}
	return c.callAs(types.Interval(types.Hour, types.Second), "$subtract_times", asTime(a), asTime(b))
}

// mixesTimeAndDate reports whether a TIME is given for a date or a timestamp, or one of those for a TIME.
// Spark casts such an argument, and then refuses the cast.
func mixesTimeAndDate(p *pattern, given *types.Type) bool {
	wantsDate := p.exact != nil && p.exact.IsDatetime()
	return wantsDate && given.Kind == types.TimeKind || p.name == "time" && given.IsDatetime()
}
