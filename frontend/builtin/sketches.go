package builtin

import (
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/fn/agg"
	"github.com/sqlc-go/sqlc-go/runtime/fn/stats"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// HyperLogLog sketches.
func init() {
	const mixing = " Their lg_k may differ only if mixed is true."
	define("hll_sketch_agg(value any, lg_k any = 12) +aggregate",
		"Returns an HLL sketch, with 2^lg_k registers, of the distinct values of type INT, BIGINT, STRING or BINARY.", hllSketch)
	define("hll_union_agg(sketch any, mixed any = false) +aggregate", "Returns the union of HLL sketches."+mixing, func(c *call) ir.Expr {
		const usualLgK = 12
		sketch := c.exactly(0, types.Binary)
		c.Args[1] = c.exactly(1, types.Boolean)
		return c.orEmptyHLL(c.call("$hll_union_all", sketch, ir.Bool(ir.IsTrue(c.constant(1)))), usualLgK)
	})
	define("hll_union(first any, second any, mixed any = false)", "Returns the union of two HLL sketches."+mixing,
		takesExactly(types.Binary, types.Binary, types.Boolean))
	define("hll_sketch_estimate(sketch any)", "Estimates the number of distinct values in an HLL sketch.", takesExactly(types.Binary))
}

// Theta sketches.
func init() {
	define("theta_sketch_agg(value any, lg_k any = 12) +aggregate",
		"Returns a theta sketch, with at most 2^lg_k hashes, of the distinct values of type INT, BIGINT, FLOAT, DOUBLE, STRING, BINARY, "+
			"`ARRAY<INT>` or `ARRAY<BIGINT>`.", thetaSketch)
	define("theta_union_agg(sketch any, lg_k any = 12) +aggregate", "Returns the union of theta sketches.",
		func(c *call) ir.Expr { return c.call("$theta_union_all", c.exactly(0, types.Binary), c.thetaLgK()) })
	define("theta_intersection_agg(sketch any) +aggregate", "Returns the intersection of theta sketches, of which there must be one at least.",
		func(c *call) ir.Expr { return c.call("$theta_intersection_all", c.exactly(0, types.Binary)) })
	define("theta_union(first any, second any, lg_k any = 12)", "Returns the union of two theta sketches.",
		takesExactly(types.Binary, types.Binary, types.Int))
	define("theta_intersection(first any, second any)", "Returns the intersection of two theta sketches.", takesExactly(types.Binary, types.Binary))
	define("theta_difference(first any, second any)", "Returns the theta sketch of the values in first that are not in second.",
		takesExactly(types.Binary, types.Binary))
	define("theta_sketch_estimate(sketch any)", "Estimates the number of distinct values in a theta sketch.", takesExactly(types.Binary))
}

// Frequent values.
func init() {
	define("approx_top_k(value any, k int = 5, max_items_tracked int = 10000) +aggregate",
		"Returns the k most frequent values, as structs of item and count. It counts every value, so it is exact whatever max_items_tracked is.", topK)
}

// takesExactly is a function to whose parameters Spark converts no other type.
func takesExactly(parameters ...*types.Type) func(*call) ir.Expr {
	return func(c *call) ir.Expr {
		args := make([]ir.Expr, len(parameters))
		for i, t := range parameters {
			args[i] = c.exactly(i, t)
		}
		return c.call("$"+c.Name, args...)
	}
}

func hllSketch(c *call) ir.Expr {
	if c.typeOf(0).Kind != types.NullKind {
		c.ofKind(0, types.IntKind, types.BigIntKind, types.StringKind, types.BinaryKind)
	}
	lgK := c.sketchSize("HLL_K_MUST_BE_CONSTANT")
	if lgK < agg.MinHLLLgK || lgK > agg.MaxHLLLgK {
		c.fail("HLL_INVALID_LG_K", "the lg_k of an HLL sketch must be from %d to %d, not %d", agg.MinHLLLgK, agg.MaxHLLLgK, lgK)
	}
	return c.orEmptyHLL(c.call("$hll_sketch", c.call("$hll_coupon", c.Args[0]), ir.Int(lgK)), lgK)
}

// orEmptyHLL stands in for a state that saw no value, and so never learnt its size.
func (c *call) orEmptyHLL(sketch ir.Expr, lgK int32) ir.Expr {
	return c.coalesce(sketch, &ir.Literal{T: types.Binary, Cell: value.Some(agg.EmptyHLL(int(lgK)))})
}

// sketchSize returns the second argument, a constant INT. As in Spark, NULL is 0.
func (c *call) sketchSize(notConstant sqlerr.Class) int32 {
	c.ofKindOrNull(1, types.IntKind)
	if !ir.IsConstant(c.Args[1]) {
		c.fail(notConstant, "the lg_k of %s must be a constant", c.Name)
	}
	if c.constant(1).Null {
		return 0
	}
	return int32(c.constantInt(1))
}

func (c *call) thetaLgK() ir.Expr {
	lgK := c.sketchSize("THETA_LG_NOM_ENTRIES_MUST_BE_CONSTANT")
	check(stats.CheckThetaLgK(lgK))
	return ir.Int(lgK)
}

func thetaSketch(c *call) ir.Expr {
	t := c.typeOf(0)
	isIntegers := t.Kind == types.ArrayKind && (t.Elem.Kind == types.IntKind || t.Elem.Kind == types.BigIntKind)
	if !isIntegers && t.Kind != types.NullKind {
		c.ofKind(0, types.IntKind, types.BigIntKind, types.FloatKind, types.DoubleKind, types.StringKind, types.BinaryKind)
	}
	return c.call("$theta_sketch", c.call("$theta_hash", c.Args[0]), c.thetaLgK())
}

func topK(c *call) ir.Expr {
	const mostTracked = 1_000_000
	const mismatch = "DATATYPE_MISMATCH.TYPE_CHECK_FAILURE_WITH_HINT"
	if t := c.typeOf(0); !t.IsNumeric() && !t.IsDatetime() && t.Kind != types.StringKind && t.Kind != types.BooleanKind {
		c.fail(mismatch, "%s counts numbers, dates, timestamps, strings and booleans, not %s", c.Name, t.SQL())
	}
	positive := func(i int, name string) int64 {
		switch {
		case !ir.IsConstant(c.Args[i]):
			c.fail(mismatch, "the %s of %s must be a constant", name, c.Name)
		case c.constant(i).Null:
			c.fail("APPROX_TOP_K_NULL_ARG", "the %s of %s must not be NULL", name, c.Name)
		case c.constantInt(i) <= 0:
			c.fail("APPROX_TOP_K_NON_POSITIVE_ARG", "the %s of %s must be positive, not %d", name, c.Name, c.constantInt(i))
		}
		return c.constantInt(i)
	}
	k, tracked := positive(1, "k"), positive(2, "max_items_tracked")
	if tracked > mostTracked {
		c.fail("APPROX_TOP_K_MAX_ITEMS_TRACKED_EXCEEDS_LIMIT", "the max_items_tracked of %s must be at most %d, not %d", c.Name, mostTracked, tracked)
	}
	if tracked < k {
		c.fail("APPROX_TOP_K_MAX_ITEMS_TRACKED_LESS_THAN_K", "the max_items_tracked of %s must be at least k, which is %d, not %d", c.Name, k, tracked)
	}
	return c.call("$top_k", c.Args[0], ir.Int(int32(k)))
}
