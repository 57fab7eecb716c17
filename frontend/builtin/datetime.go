package builtin

import (
	"strings"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Functions that convert fewer types of argument than their overloads would.
func init() {
	define("date_add|dateadd(start_date date, num_days any)", "Returns the date that is num_days after start_date.", shiftDate)
	define("date_sub(start_date date, num_days any)", "Returns the date that is num_days before start_date.", shiftDate)
	define("unix_date(date any)", "Returns the number of days from 1970-01-01 to a DATE.", only(types.Date))
	for _, unit := range []string{"seconds", "millis", "micros"} {
		define("unix_"+unit+"(timestamp any)",
			"Returns the whole "+unit+" from 1970-01-01 00:00:00 UTC to a TIMESTAMP, rounded down.", only(types.Timestamp))
	}
	for _, unit := range []string{"millis", "micros"} {
		define("timestamp_"+unit+"("+unit+" integral)", "Returns the timestamp that is that long after 1970-01-01 00:00:00 UTC.",
			func(c *call) ir.Expr { return c.call(c.Name, c.Args...) })
	}
	define("timestamp_seconds(seconds any)", "Returns the timestamp that is a number of seconds after 1970-01-01 00:00:00 UTC.",
		func(c *call) ir.Expr {
			if t := c.typeOf(0); !t.IsNumeric() && t.Kind != types.NullKind {
				c.wrongType(0, "a number")
			}
			return c.call(c.Name, c.exactOrDouble(c.Args[0]))
		})
}

// only makes the macro of a function whose one argument is not converted to t, but must have it.
func only(t *types.Type) func(*call) ir.Expr {
	return func(c *call) ir.Expr { return c.call(c.Name, c.unconverted(0, t)) }
}

func shiftDate(c *call) ir.Expr {
	if c.binder.Dialect.NonANSI && c.typeOf(1).Kind == types.StringKind {
		c.Args[1] = c.constantDays()
	}
	if t := c.typeOf(1); types.IntKind.Precedes(t.Kind) {
		c.wrongType(1, "INT, SMALLINT or TINYINT")
	}
	return c.call(c.Name, c.Args...)
}

// constantDays reads a string as the number of days of date_add. Non-ANSI mode takes only a constant, and only a valid one.
func (c *call) constantDays() ir.Expr {
	if !ir.IsConstant(c.Args[1]) && !ir.AwaitsParams(c.Args[1]) {
		c.wrongType(1, "INT, SMALLINT or TINYINT")
	}
	days := &ir.Cast{Span: c.Span, Input: c.Args[1], T: types.Int}
	if ir.IsConstant(days) {
		if _, err := c.binder.Evaluate(days); err != nil {
			c.fail("SECOND_FUNCTION_ARGUMENT_NOT_INTEGER", "the second argument of %s must be an integer", c.Name)
		}
	}
	return days
}

// exactOrDouble converts a number to BIGINT or DOUBLE, or leaves it a decimal, to pick among overloads for those three.
func (c *call) exactOrDouble(number ir.Expr) ir.Expr {
	switch t := number.Type(); {
	case t.IsIntegral():
		return c.cast(number, types.BigInt)
	case t.Kind == types.DecimalKind:
		return number
	default:
		return c.cast(number, types.Double)
	}
}

// Reading dates and timestamps from text.
func init() {
	const byPattern = ", by the datetime pattern fmt or else as a cast does."
	const orNull = " Text that cannot be read gives NULL."
	define("to_date(str any, fmt? string)", "Reads a date"+byPattern, reader(types.Date, false))
	define("try_to_date(str any, fmt? string)", "Reads a date"+byPattern+orNull, reader(types.Date, true))
	define("to_timestamp|to_timestamp_ltz(str any, fmt? string)", "Reads a timestamp"+byPattern,
		func(c *call) ir.Expr { return reader(c.timestampType(), false)(c) })
	define("try_to_timestamp(str any, fmt? string)", "Reads a timestamp"+byPattern+orNull,
		func(c *call) ir.Expr { return reader(c.timestampType(), true)(c) })
	define("to_timestamp_ntz(str any, fmt? string)", "Reads a TIMESTAMP_NTZ"+byPattern, reader(types.TimestampNTZ, false))

	const unixTime = "Returns the whole seconds from 1970-01-01 00:00:00 UTC to "
	define("unix_timestamp()", unixTime+"the start of the query.",
		func(c *call) ir.Expr { return c.call("$unix_time", c.call("now")) })
	define("unix_timestamp|to_unix_timestamp(time any, fmt string = 'yyyy-MM-dd HH:mm:ss')",
		unixTime+"a date, a timestamp, or text in the datetime pattern fmt.", func(c *call) ir.Expr {
			switch t := c.typeOf(0); {
			case t.IsDatetime():
				return c.call("$unix_time", c.Args[0])
			case t.Kind != types.StringKind && t.Kind != types.NullKind:
				c.wrongType(0, "STRING, DATE or a timestamp")
			}
			return c.call("$unix_time", c.call("$read_timestamp", c.Args[0], c.Args[1], ir.Bool(c.isLegacy())))
		})
}

// timestampType returns the type that the call makes: the one named TIMESTAMP, unless its name says that it has a time zone.
func (c *call) timestampType() *types.Type {
	if strings.HasSuffix(c.Name, "_ltz") {
		return types.Timestamp
	}
	return c.binder.Dialect.Timestamp()
}

// reader makes the macro that converts its argument to a date or timestamp type. If lenient, bad text gives NULL.
func reader(to *types.Type, lenient bool) func(*call) ir.Expr {
	return func(c *call) ir.Expr {
		input, from := c.Args[0], c.typeOf(0)
		if !from.IsDatetime() && (!from.IsNumeric() || to != types.Timestamp || len(c.Args) > 1) {
			input = c.arg(0, types.String)
		}
		switch {
		case len(c.Args) == 1 && from.Kind != to.Kind:
			cast := &ir.Cast{Span: c.Span, Input: input, T: to, Mode: c.coercion().CastMode(input.Type(), to)}
			if lenient {
				return try(cast)
			}
			return cast
		case from.IsDatetime():
			return c.cast(input, to)
		case to == types.TimestampNTZ:
			return c.call("$read_timestamp_ntz", input, c.Args[1], ir.Bool(lenient || c.isLegacy()))
		default:
			return c.cast(c.call("$read_timestamp", input, c.Args[1], ir.Bool(lenient || c.isLegacy())), to)
		}
	}
}

// Timestamps from their fields.
func init() {
	const fields = "(year int, month int, day int, hour int, min int, sec decimal(16,6), timezone? string)"
	const doc = "Returns when the clocks of timezone, or of the session's time zone, show those fields."
	define("make_timestamp|make_timestamp_ltz"+fields, doc, makeTimestamp("make_timestamp_ntz"))
	define("try_make_timestamp|try_make_timestamp_ltz"+fields, doc+" Fields out of range give NULL.",
		makeTimestamp("try_make_timestamp_ntz"))
	define("make_timestamp|try_make_timestamp(date date)", "Returns the start of date in the session's time zone.",
		func(c *call) ir.Expr { return c.cast(c.Args[0], types.Timestamp) })
	define("make_timestamp_ntz|try_make_timestamp_ntz(year int, month int, day int, hour int, min int, sec decimal(16,6))",
		"Returns the TIMESTAMP_NTZ with those fields. The try_ form gives NULL for fields out of range.",
		func(c *call) ir.Expr { return c.call(c.Name, c.Args...) })
}

func makeTimestamp(makeLocal string) func(*call) ir.Expr {
	return func(c *call) ir.Expr {
		local := c.call(makeLocal, c.Args[:6]...)
		switch {
		case c.timestampType() == types.Timestamp:
			return c.call("$in_zone", append([]ir.Expr{local}, c.Args[6:]...)...)
		case len(c.Args) > 6: // the zone has no effect on a TIMESTAMP_NTZ, unless it is NULL
			return c.ifElse(ir.IsNotNull(c.Args[6]), local, nil)
		default:
			return local
		}
	}
}
