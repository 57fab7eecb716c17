package builtin

import (
	"math"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

func init() {
	define("row_number() +window", "Returns the row's position in its partition, from 1.", ranking(ir.RowNumber, types.Int))
	define("rank(ignored ...any) +window", "Returns 1 more than the number of rows that sort before this one.", ranking(ir.Rank, types.Int))
	define("dense_rank(ignored ...any) +window", "Returns the row's rank with no gaps after ties.", ranking(ir.DenseRank, types.Int))
	define("percent_rank(ignored ...any) +window", "Returns the row's rank as a fraction from 0 to 1.", ranking(ir.PercentRank, types.Double))
	define("cume_dist() +window", "Returns the fraction of the partition's rows that sort before or with this one.",
		ranking(ir.CumeDist, types.Double))
	define("ntile(buckets any = 1) +window", "Deals the partition's rows into equal buckets, and returns the row's, from 1.", ntile)
	define("lead(input any, offset int = 1, default? any) +window +nulls",
		"Returns input from offset rows later in the partition, or default if there is no such row.",
		func(c *call) ir.Expr { return c.shifted(1) })
	define("lag(input any, offset int = 1, default? any) +window +nulls",
		"Returns input from offset rows earlier in the partition, or default if there is no such row.",
		func(c *call) ir.Expr { return c.shifted(-1) })
	define("nth_value(input any, offset int) +window +nulls", "Returns input from the frame's row at offset, from 1, or NULL.",
		func(c *call) ir.Expr { return c.window(ir.NthValue, c.typeOf(0), c.Args[0], c.positiveCount(1)) })
}

func (c *call) window(function ir.WindowFunc, t *types.Type, args ...ir.Expr) ir.Expr {
	return &ir.WindowCall{Span: c.Span, Func: function, Args: args, IgnoreNulls: c.IgnoreNulls, T: t}
}

func ranking(function ir.WindowFunc, t *types.Type) func(*call) ir.Expr {
	return func(c *call) ir.Expr { return c.window(function, t) }
}

func ntile(c *call) ir.Expr {
	if !ir.AwaitsParams(c.Args[0]) && !c.constant(0).T.IsIntegral() {
		c.wrongType(0, "INT")
	}
	return c.window(ir.Ntile, types.Int, c.positiveCount(0))
}

func (c *call) positiveCount(i int) ir.Expr {
	if ir.AwaitsParams(c.Args[i]) {
		given := c.integer(i)
		return c.require(given, c.compare(ir.Greater, given, ir.Int(0)), "argument %d of %s must be positive", i+1, c.Name)
	}
	n := c.constantInt(i)
	if n <= 0 {
		c.fail(OutOfRange, "argument %d of %s must be positive, not %d", i+1, c.Name, n)
	}
	return ir.Int(int32(min(n, math.MaxInt32)))
}

// shifted binds lead or, with a direction of -1, lag.
func (c *call) shifted(direction int64) ir.Expr {
	t := c.typeOf(0)
	otherwise := ir.Expr(ir.Null(t))
	if len(c.Args) > 2 {
		otherwise = c.arg(2, t)
	}
	return c.window(ir.Lead, t, c.Args[0], c.shiftOffset(direction), otherwise)
}

func (c *call) shiftOffset(direction int64) ir.Expr {
	if !ir.AwaitsParams(c.Args[1]) {
		return ir.Int(int32(min(direction*c.constantInt(1), math.MaxInt32)))
	}
	given := c.require(c.Args[1], ir.Bool(true), "argument 2 of %s must be a number", c.Name)
	return c.multiply(c.cast(given, types.BigInt), ir.BigInt(direction))
}
