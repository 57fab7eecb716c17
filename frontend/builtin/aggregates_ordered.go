package builtin

import (
	"math"

	"github.com/sqlc-go/sqlc-go/frontend/internal/coerce"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/fn/stats"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Percentiles and histograms.
func init() {
	const measured = " where T: numeric|year_month|day_time +aggregate"
	const placed = " where T: numeric|year_month|day_time|date|timestamp|timestamp_ntz +aggregate"
	const percentage = " The percentage is from 0 to 1, or is an array of those."
	define("median(value T)"+measured, "Returns the middle value, or the mean of the middle two.", func(c *call) ir.Expr {
		c.Args = append(c.Args, ir.Double(0.5))
		return c.percentile(ir.Int(1), false)
	})
	define("percentile(value T, percentage any, frequency integral = 1)"+measured,
		"Returns the percentile of values that each count frequency times, interpolating between neighbours."+percentage,
		func(c *call) ir.Expr { return c.percentile(c.Args[2], false) })
	define("percentile_cont(percentage any) +aggregate +within",
		"Returns the percentile of the WITHIN GROUP key, interpolating between neighbours."+percentage, percentileWithin)
	define("percentile_disc(percentage any) +aggregate +within",
		"Returns the first WITHIN GROUP key at which that share of the rows is reached."+percentage, percentileWithin)
	define("approx_percentile|percentile_approx(value T, percentage any, accuracy integral = 10000)"+placed,
		"Returns a value whose rank is within 1/accuracy of the percentile."+percentage, func(c *call) ir.Expr {
			percentages := c.percentages()
			accuracy := c.inRange(2, "accuracy", 1, math.MaxInt32)
			return c.perPercentage(c.call("$quantiles", c.asDouble(c.Args[0]), percentages, accuracy), c.typeOf(0))
		})
	define("histogram_numeric(value T, bins int)"+placed, "Returns the centers x and heights y of at most that many bins.", histogram)
}

func percentileWithin(c *call) ir.Expr {
	key := c.withinKey()
	if t := key.Type(); !t.IsNumeric() && !t.IsInterval() && t.Kind != types.StringKind && t.Kind != types.NullKind {
		c.fail("DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE", "%s needs to order by a number or an interval, not %s", c.Name, t.SQL())
	}
	c.Args = []ir.Expr{key, c.Args[0]}
	return c.percentile(ir.Int(1), c.Name == "percentile_disc")
}

// withinKey returns the only key of WITHIN GROUP, which is what the function aggregates.
func (c *call) withinKey() ir.Expr {
	switch {
	case len(c.WithinGroup) == 0:
		c.fail("INVALID_WITHIN_GROUP_EXPRESSION.WITHIN_GROUP_MISSING", "%s needs WITHIN GROUP (ORDER BY ...)", c.Name)
	case len(c.WithinGroup) > 1:
		c.fail("INVALID_WITHIN_GROUP_EXPRESSION.WRONG_NUM_ORDERINGS", "%s orders by one key, not %d", c.Name, len(c.WithinGroup))
	}
	c.refuseDistinct()
	return c.WithinGroup[0].Expr
}

func (c *call) refuseDistinct() {
	if c.Distinct {
		c.fail("INVALID_WITHIN_GROUP_EXPRESSION.DISTINCT_UNSUPPORTED", "%s does not take DISTINCT", c.Name)
	}
}

func (c *call) descendsWithin() bool { return len(c.WithinGroup) > 0 && c.WithinGroup[0].Descending }

// percentile returns the exact percentiles of the first argument that the second asks for.
func (c *call) percentile(frequency ir.Expr, discrete bool) ir.Expr {
	result := types.Double
	switch c.typeOf(0).Kind {
	case types.YearMonthKind:
		result = types.YearMonth
	case types.DayTimeKind:
		result = types.DayTime
	default:
	}
	tally := c.call("$tally_doubles", c.asDouble(c.Args[0]), frequency)
	return c.perPercentage(c.call("$percentiles", tally, c.percentages(), ir.Bool(c.descendsWithin()), ir.Bool(discrete)), result)
}

// percentages returns the second argument as an array that is the same for all rows.
func (c *call) percentages() ir.Expr {
	array, wanted := types.Array(types.Double, false), types.Double
	if c.typeOf(1).Kind == types.ArrayKind {
		wanted = types.Array(types.Double, true)
	}
	c.Args[1] = c.arg(1, wanted)
	if ir.AwaitsParams(c.Args[1]) {
		return c.givenPercentages(c.Args[1])
	}
	list := value.List(c.required(1).V)
	if wanted == types.Double {
		list = value.ListOf(value.Some(list))
	}
	for _, p := range list.All() {
		if p.Null {
			c.wrongType(1, "an array without NULLs")
		}
		c.checkRange("percentage", p.V.Float64(), 0, 1)
	}
	return &ir.Literal{Span: c.Span, T: array, Cell: value.Some(list)}
}

func (c *call) givenPercentages(given ir.Expr) ir.Expr {
	const rule = "the percentage of %s must be from 0 to 1"
	isPercentage := func(p ir.Expr) ir.Expr { return c.isBetween(p, ir.Double(0), ir.Double(1)) }
	if given.Type().Kind != types.ArrayKind {
		return c.bind("array", c.require(given, isPercentage(given), rule, c.Name))
	}
	p := ir.NewColumn("p", types.Double)
	isWrong := &ir.Lambda{Span: c.Span, Params: []*ir.Column{p}, Body: &ir.Not{Input: isPercentage(p)}}
	anyWrong := &ir.HigherOrder{Span: c.Span, Loop: ir.Any, Args: []ir.Expr{given, isWrong}, T: types.Boolean}
	return c.require(given, &ir.Not{Input: anyWrong}, rule, c.Name)
}

// perPercentage converts an array of doubles to values of type t: an array, or one if one percentage was asked for.
func (c *call) perPercentage(doubles ir.Expr, t *types.Type) ir.Expr {
	switch {
	case c.typeOf(1).Kind != types.ArrayKind:
		return c.fromDouble(c.bind("get", doubles, ir.Int(0)), t)
	case t.Kind == types.DoubleKind:
		return doubles
	default:
		return c.transform(doubles, func(v ir.Expr) ir.Expr { return c.fromDouble(v, t) })
	}
}

// asDouble returns a number as a DOUBLE, and a date, a timestamp or an interval as the number that holds it.
func (c *call) asDouble(e ir.Expr) ir.Expr {
	if e.Type().IsDatetime() || e.Type().IsInterval() {
		return c.call("$as_double", e)
	}
	return c.cast(e, types.Double)
}

// fromDouble is the inverse of asDouble.
func (c *call) fromDouble(e ir.Expr, t *types.Type) ir.Expr {
	if t.IsNumeric() && !t.IsIntegral() {
		return c.cast(e, t)
	}
	return c.callAs(t, "$from_double", e)
}

func histogram(c *call) ir.Expr {
	bins := c.inRange(1, "number of bins", 2, math.MaxInt32)
	return c.transform(c.call("$histogram", c.asDouble(c.Args[0]), bins), func(bin ir.Expr) ir.Expr {
		x, y := &ir.GetField{Span: c.Span, Input: bin}, &ir.GetField{Span: c.Span, Input: bin, Index: 1}
		return c.bind("named_struct", ir.String("x"), c.fromDouble(x, c.typeOf(0)), ir.String("y"), y)
	})
}

// Other aggregates that take WITHIN GROUP.
func init() {
	define("mode() +aggregate +within", "Returns the most frequent WITHIN GROUP key, and of several the first in that order.",
		func(c *call) ir.Expr { return c.mode(c.withinKey(), c.descendsWithin()) })
	define("mode(value any, deterministic any = false) +aggregate +within",
		"Returns the most frequent value, and of several the least.", modeOfArgument)
	define("listagg|string_agg(value any, delimiter any = NULL) +aggregate +within",
		"Joins the STRING or BINARY values that are not NULL, in the order of WITHIN GROUP if that is given.", listagg)
}

func modeOfArgument(c *call) ir.Expr {
	c.refuseVariants()
	switch kind := c.typeOf(1).Kind; {
	case len(c.WithinGroup) > 0:
		c.fail("INVALID_WITHIN_GROUP_EXPRESSION.WRONG_NUM_ORDERINGS", "mode takes an argument or WITHIN GROUP, not both")
	case !ir.IsConstant(c.Args[1]):
		c.fail("NON_FOLDABLE_ARGUMENT", "argument 2 of mode must be a constant")
	case kind != types.BooleanKind && kind != types.NullKind:
		c.fail("UNEXPECTED_INPUT_TYPE", "argument 2 of mode must be BOOLEAN, not %s", c.typeOf(1).SQL())
	}
	c.required(1)
	c.refuseDistinct()
	return c.mode(c.Args[0], false)
}

func (c *call) mode(of ir.Expr, greatest bool) ir.Expr {
	return c.call("$mode", of, ir.Bool(greatest))
}

func listagg(c *call) ir.Expr {
	text, delimiter := c.textOrBinary(0), c.textOrBinary(1)
	if c.typeOf(1).Kind != types.NullKind && delimiter.Type().Kind != text.Type().Kind {
		check(coerce.ErrDifferentTypes(c.Name, []ir.Expr{text, delimiter}))
	}
	c.Args[1] = delimiter
	delimiter = &ir.Literal{T: text.Type(), Cell: value.Some("")}
	if ir.AwaitsParams(c.Args[1]) {
		delimiter = c.coalesce(c.Args[1], delimiter)
	} else if given := c.constant(1); !given.Null {
		delimiter = given
	}
	if c.Distinct && c.typeOf(0).IsCollated() {
		text = c.Args[0] // DISTINCT goes by its collation
	} else if len(c.WithinGroup) == 0 {
		return c.call("$joined", text, delimiter)
	}
	fields, order := []ir.Expr{ir.String("text"), text}, ""
	for _, key := range c.WithinGroup {
		check(coerce.CheckOrderable(c.Span, c.Name, key.Expr.Type()))
		if c.Distinct && !ir.Equivalent(key.Expr, c.Args[0]) {
			c.fail("INVALID_WITHIN_GROUP_EXPRESSION.MISMATCH_WITH_DISTINCT_INPUT", "with DISTINCT, %s can order only by its value", c.Name)
		}
		fields, order = append(fields, ir.String("key"), key.Expr), order+stats.OrderDigit(key.Descending, key.NullsFirst)
	}
	return c.call("$listagg", c.call("collect_list", c.bind("named_struct", fields...)), ir.String(order), delimiter)
}

func (c *call) textOrBinary(i int) ir.Expr {
	if c.typeOf(i).Kind == types.BinaryKind {
		return c.Args[i]
	}
	return c.arg(i, types.String)
}
