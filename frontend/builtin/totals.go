package builtin

import (
	"github.com/sqlc-go/sqlc-go/frontend/internal/coerce"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// The digits that a total and an average have beyond those of a decimal column.
const (
	sumDigits     = 10
	averageDigits = 4
)

func init() {
	const summable = "(value any) +aggregate"
	define("count(values ...any) +aggregate", "Returns the number of rows in which no argument is NULL. count(*) counts all.", count)
	define("sum"+summable, "Returns the sum of the values.", func(c *call) ir.Expr { return c.sum("sum") })
	define("try_sum"+summable, "Returns the sum of the values, or NULL if it overflows.",
		func(c *call) ir.Expr { return c.sum("try_sum") })
	define("avg|mean"+summable, "Returns the mean of the values.", func(c *call) ir.Expr { return c.average("sum") })
	define("try_avg"+summable, "Returns the mean of the values, or NULL if it or their sum overflows.",
		func(c *call) ir.Expr { return try(c.catchingErrors().average("try_sum")) })
}

func count(c *call) ir.Expr {
	if len(c.Args) == 0 {
		return c.call("$count_rows")
	}
	if len(c.Args) == 1 {
		return c.call("count", c.Args[0])
	}
	return c.call("count", c.allPresent(c.Args, nil))
}

// allPresent returns the struct of present and then the rest, or NULL if one of the rest is.
func (c *call) allPresent(rest, present []ir.Expr) ir.Expr {
	if len(rest) == 0 && !c.Distinct {
		return ir.Bool(true)
	}
	if len(rest) == 0 {
		return c.bind("struct", present...)
	}
	return c.let(rest[0], func(v ir.Expr) ir.Expr {
		return c.ifElse(ir.IsNotNull(v), c.allPresent(rest[1:], append(present, v)), nil)
	})
}

// summand returns the argument as a number or an interval. A timestamp counts as its seconds.
func (c *call) summand() ir.Expr {
	if c.typeOf(0).Kind == types.TimestampKind {
		return c.cast(c.Args[0], types.Double)
	}
	return c.signed(false)
}

func (c *call) sum(name string) ir.Expr {
	value := c.summand()
	if c.isLegacy() && hasRoomInSum(value.Type()) {
		c = c.catchingErrors()
	}
	value = c.widenInteger(value)
	if value.Type().IsFloating() {
		value = c.cast(value, types.Double)
	}
	t := value.Type()
	if t.Kind == types.DecimalKind {
		t = coerce.BoundedDecimal(t.Precision+sumDigits, t.Scale)
		if c.isLegacy() {
			name = "try_sum"
		}
	}
	return c.callAs(t, name, value)
}

// hasRoomInSum reports whether it takes billions of the largest values to overflow a sum. That is then the same call in each mode,
// which the optimizer may split into partial sums; one that is NULL for an overflow cannot be.
func hasRoomInSum(t *types.Type) bool {
	return t.Kind == types.DecimalKind && t.Precision+sumDigits <= types.MaxPrecision
}

// average divides the very calls that sum and count bind to, so that a query that asks for those too computes each once.
func (c *call) average(sum string) ir.Expr {
	value := c.summand()
	count := c.call("count", value)
	switch t := value.Type(); t.Kind {
	case types.BigIntKind:
		return c.catchingErrors().divide(c.call("$wide_sum", value), count) // the count of a sum that is not NULL is not 0
	case types.DecimalKind:
		mean := coerce.BoundedDecimal(t.Precision+averageDigits, t.Scale+averageDigits)
		dividend := c.sum(sum)
		divisor := c.cast(count, coerce.AsDecimal(count.Type()))
		if hasRoomInSum(t) {
			c = c.catchingErrors()
		}
		return c.newArith(ir.Divide, dividend, divisor, mean)
	default:
		return c.catchingErrors().divide(c.sum(sum), count)
	}
}
