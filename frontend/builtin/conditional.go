package builtin

import (
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

func init() {
	define("if(condition any, then any, otherwise any)", "Returns then if condition is true, or else otherwise.",
		func(c *call) ir.Expr {
			return c.ifElse(must(c.coercion().Condition(c.Span, c.Name, c.Args[0])), c.Args[1], c.Args[2])
		})
	define("when(condition any, then any, rest ...any)",
		"Is CASE WHEN: conditions and results in turn, then perhaps the result for when no condition is true.", caseWhen)
	define("coalesce(first any, rest ...any)", "Returns the first argument that is not NULL.",
		func(c *call) ir.Expr { return c.coalesce(c.Args...) })
	define("nvl|ifnull(x any, fallback any)", "Returns x, or fallback if x is NULL.",
		func(c *call) ir.Expr { return c.coalesce(c.Args...) })
	define("zeroifnull(x any)", "Returns x, or 0 if x is NULL.", func(c *call) ir.Expr { return c.coalesce(c.Args[0], ir.Int(0)) })
	define("nvl2(test any, then any, otherwise any)", "Returns then if test is not NULL, or else otherwise.",
		func(c *call) ir.Expr { return c.ifElse(ir.IsNotNull(c.Args[0]), c.Args[1], c.Args[2]) })
	define("nullif(x any, unwanted any)", "Returns x, or NULL if x equals unwanted.",
		func(c *call) ir.Expr { return c.nullIf(c.Args[0], c.Args[1]) })
	define("nullifzero(x any)", "Returns x, or NULL if x is 0.", func(c *call) ir.Expr { return c.nullIf(c.Args[0], ir.Int(0)) })
	define("nanvl(x any, fallback any)", "Returns x, or fallback if x is NaN.", nanvl)
	define("greatest(a T, b T, rest ...T) where T: orderable", "Returns the greatest argument that is not NULL.",
		func(c *call) ir.Expr { return c.extreme("$greater") })
	define("least(a T, b T, rest ...T) where T: orderable", "Returns the least argument that is not NULL.",
		func(c *call) ir.Expr { return c.extreme("$lesser") })
}

func caseWhen(c *call) ir.Expr {
	var whens []ir.When
	rest := c.Args
	for ; len(rest) >= 2; rest = rest[2:] {
		whens = append(whens, ir.When{Cond: rest[0], Then: rest[1]})
	}
	var otherwise ir.Expr
	if len(rest) > 0 {
		otherwise = rest[0]
	}
	return must(c.coercion().Case(c.Span, whens, otherwise))
}

func (c *call) nullIf(x, unwanted ir.Expr) ir.Expr {
	return c.let(x, func(x ir.Expr) ir.Expr { return c.ifElse(c.compare(ir.Equal, x, unwanted), nil, x) })
}

func nanvl(c *call) ir.Expr {
	t, fallback := types.Double, c.typeOf(1).Kind
	if c.typeOf(0).Kind == types.FloatKind && (fallback == types.FloatKind || fallback == types.NullKind) {
		t = types.Float
	}
	return c.let(c.arg(0, t), func(x ir.Expr) ir.Expr { return c.ifElse(c.call("isnan", x), c.arg(1, t), x) })
}

// extreme picks among the arguments two at a time. Values held as Go numbers compare without being packed.
func (c *call) extreme(pick string) ir.Expr {
	if t := c.typeOf(0); t.Layout().IsInteger() || t.IsFloating() {
		pick += "_number"
	} else {
		pick += "_value"
	}
	best := c.Args[0]
	for _, arg := range c.Args[1:] {
		best = c.call(pick, best, arg)
	}
	return best
}
