package builtin

import (
	"github.com/sqlc-go/sqlc-go/frontend/internal/coerce"
	"github.com/sqlc-go/sqlc-go/internal/base/variant"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

func init() {
	define("parse_json(json any)", "Returns the VARIANT that json spells.", queryJSON)
	define("try_parse_json(json any)", "Returns the VARIANT that json spells, or NULL if it is not JSON.", queryJSON)
	define("variant_get(v any, path any, type? any)",
		"Returns the part of a VARIANT at path, or NULL if there is none, cast to type. A path is $ and then steps: .name, ['name'] or [0].",
		variantGet)
	define("try_variant_get(v any, path any, type? any)", "Is variant_get with NULL for what cannot be cast.", variantGet)
	define("is_variant_null(v any)", "Returns whether a VARIANT is JSON's null. For SQL's NULL it returns false.",
		func(c *call) ir.Expr { return c.call("$is_variant_null", c.variantArgument()) })
	define("to_variant_object(value any)", "Returns a struct, a map or an array as a VARIANT.", toVariantObject)
	define("schema_of_variant(v any)", "Returns the type of what a VARIANT holds.",
		func(c *call) ir.Expr { return c.call("$schema_of_variant", c.variantArgument()) })
	define("schema_of_variant_agg(v any) +aggregate", "Returns the type that holds what all the VARIANT values do.", func(c *call) ir.Expr {
		return c.call("$merge_variant_schemas", c.call("collect_set", c.call("$variant_schema", c.variantArgument())))
	})
	define("variant_explode|variant_explode_outer(input any) +generator",
		"Yields pos, key and value for each field of an object or element of an array in a VARIANT. "+
			"The _outer form yields a row of NULLs where there would be no row.",
		func(c *call) ir.Expr {
			return withPosition(c.yieldFields(c.call("$variant_members", c.variantArgument())))
		})
}

// variantArgument returns the first argument, which is a VARIANT. Spark converts no other type to one.
func (c *call) variantArgument() ir.Expr {
	c.ofKindOrNull(0, types.VariantKind)
	return c.cast(c.Args[0], types.Variant)
}

// variantGet is the cast of a part, as v:path::type is, so that later steps know just one form.
func variantGet(c *call) ir.Expr {
	part := c.call(ir.VariantGet, c.variantArgument(), c.variantPath())
	if len(c.Args) < 3 {
		return part
	}
	t := c.schemaArgument(2)
	if c.Name == "try_variant_get" {
		return must(coerce.TryCast(c.Span, part, t))
	}
	return must(c.coercion().Cast(c.Span, part, t))
}

// variantPath returns the second argument, which is checked at once if it is a literal, and otherwise for each row.
func (c *call) variantPath() ir.Expr {
	c.ofKindOrNull(1, types.StringKind)
	literal, ok := c.Args[1].(*ir.Literal)
	if !ok || literal.Null {
		return c.call("$variant_path", c.Args[1])
	}
	must(variant.ParsePath(string(literal.V)))
	return literal
}

func toVariantObject(c *call) ir.Expr {
	if t := c.typeOf(0); !t.IsNested() || !coerce.FitsVariant(t) {
		c.fail("DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION",
			"to_variant_object cannot convert %s: it takes a struct, an array or a map with STRING keys, and no VOID, TIME or interval in it", t.SQL())
	}
	return c.call("$to_variant", c.Args[0])
}

// refuseVariants refuses arguments that the function would have to tell apart. One VARIANT has many encodings.
func (c *call) refuseVariants() {
	for _, arg := range c.Args {
		if t := arg.Type(); t.Contains(coerce.IsVariant) {
			c.fail("DATATYPE_MISMATCH.UNSUPPORTED_INPUT_TYPE", "%s cannot tell values of %s apart: cast them, or use to_json", c.Name, t.SQL())
		}
	}
}
