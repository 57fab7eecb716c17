package builtin

import (
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/internal/coerce"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/fn/numformat"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Numbers as text.
func init() {
	define("to_number(str string, format const string)",
		"Reads a decimal from str. In format, 0 and 9 are digits, and a run that starts with 0 must be filled; . or D is the point; "+
			", or G separates groups; $ is itself; S is an optional sign, MI an optional minus, and PR angle brackets for a negative.",
		toNumber)
	define("try_to_number(str string, format const string)", "Is to_number, but returns NULL if str does not match.",
		func(c *call) ir.Expr { return try(toNumber(c)) })
	define("to_char|to_varchar(expr any, format string)",
		"Spells a number by a format of to_number, with # for digits that do not fit; a date or timestamp as date_format does; "+
			"or a binary as base64, hex or utf-8.", toChar)
	define("format_number(x any, format any)",
		"Returns x with commas between thousands, rounded half to even to format places; "+
			"or, if format is a string, as that pattern of Java's DecimalFormat spells it.", formatNumber)
	define("format_string|printf(format string, args ...any)",
		"Fills the conversions of format with args, as Java's Formatter does. %h and %t are not supported.", func(c *call) ir.Expr {
			fields := make([]types.Field, len(c.Args)-1)
			for i := range fields {
				fields[i] = types.Field{Type: c.typeOf(i + 1), Nullable: true}
			}
			return c.call("$format_string", c.Args[0], c.callAs(types.Struct(fields...), "$struct", c.Args[1:]...))
		})
}

func toNumber(c *call) ir.Expr {
	format := c.constant(1)
	if format.Null {
		return ir.Null(coerce.AsDecimal(types.Null))
	}
	return c.callAs(must(must(numformat.ParsePicture(string(format.V))).Type()), "$to_number", c.Args[0], format)
}

func toChar(c *call) ir.Expr {
	switch t := c.typeOf(0); {
	case t.IsDatetime():
		return c.bind("date_format", c.Args...)
	case t.Kind == types.BinaryKind:
		return binaryToChar(c)
	}
	spelt := c.call("$to_char", c.Args...)
	if format := c.constant(1); !format.Null {
		must(numformat.ParsePicture(string(format.V)))
	}
	return spelt
}

func binaryToChar(c *call) ir.Expr {
	if !ir.IsConstant(c.Args[1]) {
		c.fail("NON_FOLDABLE_ARGUMENT", "the format of %s must be a constant", c.Name)
	}
	format := c.constant(1)
	switch name := strings.ToLower(string(format.V)); {
	case format.Null:
		return c.fail("INVALID_PARAMETER_VALUE.NULL", "the format of %s must not be NULL", c.Name)
	case name == "base64" || name == "hex":
		return c.bind(name, c.Args[0])
	case name == "utf-8":
		return c.call("$decode", c.Args...)
	}
	return c.fail("INVALID_PARAMETER_VALUE.BINARY_FORMAT", "the format of a binary in %s must be 'base64', 'hex' or 'utf-8'", c.Name)
}

func formatNumber(c *call) ir.Expr {
	x, format := c.Args[0], c.Args[1]
	if !c.typeOf(0).IsNumeric() {
		if c.typeOf(0).Kind != types.NullKind {
			c.wrongType(0, "numeric")
		}
		x = c.cast(x, types.Double)
	}
	if c.typeOf(1).Kind != types.StringKind {
		format = c.exactly(1, types.Int)
	}
	return c.call("$format_number", x, format)
}
