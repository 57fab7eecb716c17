package builtin

import (
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// hashSeed is where Spark starts both of its hashes.
const hashSeed = 42

// Hashes, assertions and random text.
func init() {
	define("hash(first any, others ...any)", "Returns Spark's 32-bit Murmur3 hash of its arguments, which may hold no map.",
		func(c *call) ir.Expr { return hashAll(c, ir.Int(hashSeed)) })
	define("xxhash64(first any, others ...any)", "Returns Spark's 64-bit xxHash of its arguments, which may hold no map.",
		func(c *call) ir.Expr { return hashAll(c, ir.BigInt(hashSeed)) })
	define("assert_true(condition any, message string = 'the condition of assert_true is not true')",
		"Returns NULL if condition is true, and otherwise stops the query with message.", func(c *call) ir.Expr {
			return c.ifElse(must(c.coercion().Condition(c.Span, c.Name, c.Args[0])), nil, c.call("raise_error", c.Args[1]))
		})
	define("bitmap_count(bitmap any)", "Returns the number of bits that are set in a binary.",
		func(c *call) ir.Expr { return c.call("$bitmap_count", c.exactly(0, types.Binary)) })
	define("uuid(seed? const integral)", "Returns a random UUID of version 4, as 36 characters. A seed is not supported.",
		func(c *call) ir.Expr {
			if len(c.Args) > 0 {
				c.fail("UNSUPPORTED_FEATURE.FUNCTION", "uuid with a seed is not supported")
			}
			return c.call("$uuid")
		})
	define("randstr(length const int, seed? const integral)", "Returns length random letters and digits.", randomString)
}

// Functions of Spark's partitions. All rows count as one, so that no answer depends on threads or tasks.
func init() {
	define("monotonically_increasing_id()", "Numbers the rows from 0, in the same way in every run.",
		func(c *call) ir.Expr { return c.call("$next_id", stream()) })
	define("spark_partition_id()", "Returns 0, since all rows count as one partition.", func(*call) ir.Expr { return ir.Int(0) })
}

// hashAll makes the hash of each argument the seed of the next.
func hashAll(c *call, seed ir.Expr) ir.Expr {
	for _, arg := range c.Args {
		if arg.Type().Contains(hasKind(types.MapKind)) {
			c.fail("DATATYPE_MISMATCH.HASH_MAP_TYPE", "%s takes no MAP, because equal maps may list their entries differently", c.Name)
		}
		if arg.Type().Contains(hasKind(types.VariantKind)) {
			c.fail("DATATYPE_MISMATCH.HASH_VARIANT_TYPE", "%s takes no VARIANT, because one value has many encodings", c.Name)
		}
		seed = c.mixHash("$"+c.Name, arg, seed)
	}
	return seed
}

// mixHash calls the hash function of that name, or its twin for integers.
func (c *call) mixHash(name string, v, seed ir.Expr) ir.Expr {
	if t := v.Type(); t.Kind != types.NullKind && t.Layout().IsInteger() {
		name += "_integer"
	}
	return c.call(name, v, seed)
}

func randomString(c *call) ir.Expr {
	length := c.constant(0).V.Int64()
	if length < 0 {
		c.fail("INVALID_PARAMETER_VALUE.LENGTH", "the length of %s cannot be %d", c.Name, length)
	}
	return c.random("$randstr", 1, ir.Int(int32(length)))
}
