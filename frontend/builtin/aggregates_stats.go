package builtin

import (
	"math"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/fn/stats"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Picking and collecting values.
func init() {
	const picking = "(value any, ignore_nulls any = false) +aggregate +nulls"
	define("first|first_value"+picking, "Returns the value in the first row, or the first that is not NULL.", picker("first"))
	define("last|last_value"+picking, "Returns the value in the last row, or the last that is not NULL.", picker("last"))
	define("any_value"+picking, "Returns the value in some row, or some value that is not NULL.", picker("first"))
	define("array_agg(value any) +aggregate", "Returns the values that are not NULL, as an array.",
		func(c *call) ir.Expr { return c.call("collect_list", c.Args...) })
	define("collect_set(value any) +aggregate", "Returns the distinct values that are not NULL, as an array.", func(c *call) ir.Expr {
		if c.typeOf(0).Contains(hasKind(types.MapKind)) {
			c.fail("DATATYPE_MISMATCH.UNSUPPORTED_INPUT_TYPE", "collect_set cannot tell maps apart")
		}
		c.refuseVariants()
		return c.call("collect_set", c.Args...)
	})
	define("bitmap_or_agg(bitmap any) +aggregate", "Returns the union of BINARY bitmaps.", only(types.Binary))
	define("bitmap_and_agg(bitmap any) +aggregate", "Returns the intersection of BINARY bitmaps.", only(types.Binary))
}

func picker(name string) func(*call) ir.Expr {
	return func(c *call) ir.Expr {
		if c.typeOf(1).Kind != types.BooleanKind {
			c.wrongType(1, "BOOLEAN")
		}
		if c.constantBool(1) || c.IgnoreNulls {
			return c.call("$"+name+"_not_null", c.Args[0])
		}
		return c.call(name, c.Args[0])
	}
}

// Statistics.
func init() {
	const overPairs = ", over the rows that have both y and x."
	define("regr_avgy(y numeric, x numeric) +aggregate", "Returns the mean of y"+overPairs, meanOfPairs(0))
	define("regr_avgx(y numeric, x numeric) +aggregate", "Returns the mean of x"+overPairs, meanOfPairs(1))
	define("regr_sxx(y double, x double) +aggregate", "Returns the sum of the squared distances of x from its mean"+overPairs,
		func(c *call) ir.Expr { return c.call("regr_syy", c.Args[1], c.Args[0]) })
	define("approx_count_distinct(value any, relative_sd? any) +aggregate",
		"Estimates the number of distinct values by HyperLogLog++. The relative standard deviation is 0.05 unless given.",
		approxCountDistinct)
}

func meanOfPairs(i int) func(*call) ir.Expr {
	return func(c *call) ir.Expr {
		if c.Distinct { // of the pairs, not of one side
			return c.call("$regr_mean", c.Args[i], c.Args[1-i])
		}
		return c.bind("avg", c.ifElse(ir.IsNotNull(c.Args[1-i]), c.Args[i], nil))
	}
}

func approxCountDistinct(c *call) ir.Expr {
	c.refuseVariants()
	deviation := 0.05
	if len(c.Args) > 1 {
		if kind := c.typeOf(1).Kind; kind != types.DoubleKind && kind != types.DecimalKind {
			c.wrongType(1, "DOUBLE")
		}
		c.Args[1] = c.cast(c.Args[1], types.Double)
		deviation = c.required(1).V.Float64()
	}
	precision := math.Ceil(2 * math.Log(1.106/deviation) / math.Ln2)
	if !(precision >= stats.MinPrecision && precision <= stats.MaxPrecision) {
		c.fail("FAILED_FUNCTION_CALL", "the relative standard deviation of %s must be from 0.00004 to 0.39", c.Name)
	}
	hash := c.let(c.Args[0], func(v ir.Expr) ir.Expr {
		return c.ifElse(ir.IsNotNull(v), c.mixHash("$xxhash64", v, ir.BigInt(hashSeed)), nil)
	})
	return c.call("$hll_cardinality", c.call("$hll_registers", hash, ir.Int(int32(precision))))
}

// checkRange refuses a constant, which the name describes, unless it lies from least to most.
func (c *call) checkRange(name string, v, least, most float64) {
	if !(v >= least && v <= most) {
		c.fail(OutOfRange, "the %s of %s must be from %.0f to %.0f, not %v", name, c.Name, least, most, v)
	}
}
