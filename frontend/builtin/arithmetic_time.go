package builtin

import (
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// The order of the cases in this file is Spark's, and decides what an untyped NULL or a string is taken for.

func isAnyInterval(t *types.Type) bool { return t.IsInterval() || t.Kind == types.CalendarKind }

// shifts reports whether adding a value of type by to one of type t moves a point in time. Only an interval that
// can have hours makes a timestamp of a string.
func shifts(t, by *types.Type) bool {
	if by.Kind == types.YearMonthKind {
		return t.IsDatetime()
	}
	return isAnyInterval(by) && t.Kind != by.Kind && t.Kind != types.NullKind
}

func (c *call) add(a, b ir.Expr) ir.Expr {
	switch x, y := a.Type(), b.Type(); {
	case (x.IsDatetime() || x.Kind == types.TimeKind) && y.Kind == types.NullKind:
		return c.shift(a, c.cast(b, types.DayTime), false)
	case (y.IsDatetime() || y.Kind == types.TimeKind) && x.Kind == types.NullKind:
		return c.add(b, a)
	case shifts(x, y):
		return c.shift(a, b, false)
	case shifts(y, x):
		return c.shift(b, a, false)
	case x.Kind == types.DateKind:
		return c.call("date_add", a, c.dayCount(b))
	case y.Kind == types.DateKind:
		return c.add(b, a)
	default:
		return c.combine(ir.Add, a, b)
	}
}

func (c *call) subtract(a, b ir.Expr) ir.Expr {
	switch x, y := a.Type(), b.Type(); {
	case shifts(x, y):
		return c.shift(a, b, true)
	case areTimes(x, y):
		return c.subtractTimes(a, b)
	case x.IsTimestamp() || y.IsTimestamp():
		t := c.coercion().Wider(x, y)
		if t == nil || !t.IsTimestamp() {
			c.wrongOperand("a timestamp", x, y)
		}
		return c.call("-", c.cast(a, t), c.cast(b, t))
	case x.Kind == types.DateKind && y.Kind == types.StringKind && c.binder.Dialect.NonANSI:
		return c.call("date_sub", a, c.dayCount(b))
	case y.Kind == types.DateKind, x.Kind == types.DateKind && (y.Kind == types.StringKind || y.Kind == types.NullKind):
		return c.callAs(types.Interval(types.Day, types.Day), "$subtract_dates", a, b)
	case x.Kind == types.DateKind:
		return c.call("date_sub", a, c.dayCount(b))
	default:
		return c.combine(ir.Subtract, a, b)
	}
}

// combine adds or subtracts two numbers or two intervals.
func (c *call) combine(op ir.ArithOp, a, b ir.Expr) ir.Expr {
	if !isAnyInterval(a.Type()) && !isAnyInterval(b.Type()) {
		return c.arith(op, a, b)
	}
	a, b = c.operands(a, b, types.Double)
	return c.call(string(op), a, b)
}

// shift moves a date, a TIME, a timestamp or the text of one by an interval.
func (c *call) shift(point, by ir.Expr, back bool) ir.Expr {
	t, step := point.Type(), by.Type()
	if back {
		by = c.call("negative", by)
	}
	switch {
	case t.Kind == types.DateKind && step.Kind == types.DayTimeKind && step.To == types.Day:
		return c.call("date_add", point, c.call("$interval_day", by))
	case t.Kind == types.DateKind && step.Kind == types.DayTimeKind:
		return c.call("+", c.cast(point, types.Timestamp), by)
	case t.Kind == types.TimeKind && step.Kind == types.DayTimeKind:
		return c.shiftTime(point, by)
	case t.Kind == types.StringKind:
		return c.cast(c.call("+", c.cast(point, types.Timestamp), by), types.String)
	case !t.IsDatetime():
		c.wrongOperand("a date or a timestamp", t, step)
	}
	return c.call("+", point, by)
}

func (c *call) dayCount(e ir.Expr) ir.Expr {
	if t := e.Type(); !t.IsIntegral() || t.Kind == types.BigIntKind {
		c.wrongOperand("an INT or an interval", types.Date, t)
	}
	return e
}

// scaleInterval multiplies or divides an interval by a number, in that number's own kind of arithmetic.
func (c *call) scaleInterval(op string, interval, by ir.Expr) ir.Expr {
	switch t := by.Type(); {
	case t.IsIntegral():
		by = c.cast(by, types.BigInt)
	case !c.coercion().CanImplicitCast(t, types.Double):
		c.wrongOperand("a number", interval.Type(), t)
	case t.Kind != types.DecimalKind:
		by = c.cast(by, types.Double)
	}
	return c.call(op, interval, by)
}

func (c *call) wrongOperand(wanted string, a, b *types.Type) {
	c.fail("DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE", "%s does not work on %s and %s: the other side must be %s",
		c.Name, a.SQL(), b.SQL(), wanted)
}
