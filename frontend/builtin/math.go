package builtin

import (
	"github.com/sqlc-go/sqlc-go/frontend/internal/coerce"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

func init() {
	define("round(x numeric, scale const int = 0)", "Rounds x to scale digits after the point. A tie goes away from zero.",
		func(c *call) ir.Expr { return c.round(c.Args[0], c.constant(1), decimal.HalfUp) })
	define("bround(x numeric, scale const int = 0)", "Rounds x to scale digits after the point. A tie goes to the even digit.",
		func(c *call) ir.Expr { return c.round(c.Args[0], c.constant(1), decimal.HalfEven) })
	defineDirectedRounding("ceil|ceiling", "up", "$ceil", decimal.Ceiling)
	defineDirectedRounding("floor", "down", "$floor", decimal.Floor)
	define("unhex(text string)", "Returns the bytes that hexadecimal digits spell, or NULL if text has anything else.",
		func(c *call) ir.Expr { return try(c.call("$from_hex", c.Args[0])) })

	defineBitwise("&", "$bit_and", "Returns the bits that are set in both a and b.")
	defineBitwise("|", "$bit_or", "Returns the bits that are set in a or b.")
	defineBitwise("^", "$bit_xor", "Returns the bits that are set in just one of a and b.")
	define("bit_count(x any)", "Returns how many bits are set in a BOOLEAN, or in an integer as a BIGINT.", func(c *call) ir.Expr {
		if c.typeOf(0).Kind == types.BooleanKind {
			return c.cast(c.Args[0], types.Int)
		}
		return c.call("bit_count", c.Args[0])
	})

	define("rand|random(seed? any)", "Returns a random number that is at least 0 and below 1.",
		func(c *call) ir.Expr { return c.random("$rand", 0) })
	define("randn(seed? any)", "Returns a random number from the standard normal distribution.",
		func(c *call) ir.Expr { return c.random("$randn", 0) })
	define("uniform(low const any, high const any, seed? const any)",
		"Returns a random number from low up to high, which is whole if they are.", uniform)
}

func (c *call) round(x ir.Expr, scale *ir.Literal, mode decimal.Rounding) ir.Expr {
	t := x.Type()
	if digits := int(max(scale.V.Int64(), -types.MaxPrecision)); t.Kind == types.DecimalKind {
		kept := min(max(digits, 0), t.Scale)
		t = coerce.BoundedDecimal(max(t.Precision-t.Scale, -digits)+1+kept, kept)
	}
	return c.callAs(t, "$round", x, scale, ir.Int(int32(mode)))
}

func defineDirectedRounding(name, direction, ofDouble string, mode decimal.Rounding) {
	define(name+"(x numeric)", "Rounds x "+direction+" to a whole number: a decimal if x is one, or else a BIGINT.",
		func(c *call) ir.Expr {
			switch x, t := c.Args[0], c.typeOf(0); {
			case t.IsFloating():
				return c.call(ofDouble, x)
			case t.Scale > 0:
				return c.round(x, ir.Int(0), mode)
			default:
				return c.widenInteger(x)
			}
		})
	define(name+"(x decimal, scale any)", "Rounds x "+direction+" to scale digits after the point.", func(c *call) ir.Expr {
		if c.typeOf(1).Kind != types.IntKind || !ir.IsConstant(c.Args[1]) || c.constant(1).Null {
			c.fail("NON_FOLDABLE_ARGUMENT", "the scale of %s must be a constant INT", c.Name)
		}
		return c.round(c.Args[0], c.constant(1), mode)
	})
}

func defineBitwise(operator, function, doc string) {
	define(operator+"(a any, b any)", doc, func(c *call) ir.Expr {
		a, b := c.operands(c.Args[0], c.Args[1], types.Int)
		if !a.Type().IsIntegral() {
			c.wrongOperands("integers", a.Type())
		}
		return c.call(function, a, b)
	})
}

// random draws from the seed that is the i-th argument, if there is one. Each place in the SQL has its own sequence.
func (c *call) random(name string, i int, leading ...ir.Expr) ir.Expr {
	if i >= len(c.Args) {
		return c.call(name, leading...)
	}
	if !ir.IsConstant(c.Args[i]) {
		c.fail("SEED_EXPRESSION_IS_UNFOLDABLE", "the seed of %s must be a constant", c.Name)
	}
	if kind := c.typeOf(i).Kind; kind != types.IntKind && kind != types.BigIntKind && kind != types.NullKind {
		c.wrongType(i, "INT or BIGINT")
	}
	var seed int64
	if given := c.constant(i); !given.Null {
		seed = given.V.Int64()
	}
	return c.call(name, append(leading, ir.BigInt(seed), stream())...)
}

// stream names the sequence that a call draws from a seed. The optimizer gives each call its own.
func stream() ir.Expr { return ir.String("") }

func uniform(c *call) ir.Expr {
	for i := range 2 {
		if t := c.typeOf(i); t.Kind == types.NullKind {
			c.Args[i] = ir.Null(types.Double)
		} else if !t.IsNumeric() {
			c.wrongType(i, "a number")
		}
	}
	t := c.typeOf(0)
	if other := c.typeOf(1); t.Kind.Precedes(other.Kind) || other.Kind == t.Kind && other.Precision > t.Precision {
		t = other
	}
	low, high := c.cast(c.Args[0], types.Double), c.cast(c.Args[1], types.Double)
	return c.cast(c.add(low, c.multiply(c.subtract(high, low), c.random("$rand", 2))), t)
}
