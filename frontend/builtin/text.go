package builtin

import (
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/sqlc-go/sqlc-go/frontend/internal/coerce"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Strings.
func init() {
	define(`ilike(str string, pattern string, escape string = '\\')`,
		"Is like, without regard to case. It is also written str ILIKE pattern ESCAPE escape.", func(c *call) ir.Expr {
			return c.call("like", c.call("lower", c.Args[0]), c.call("lower", c.Args[1]), c.Args[2])
		})
	define("concat_ws(sep string, parts ...any)",
		"Returns strings, and the elements of arrays of strings, joined with sep between them. NULLs are skipped.",
		concatWithSeparator)
	define("elt(n int, first any, others ...any)",
		"Returns the n-th of the strings or binary values that follow, counting from 1.", elt)
	define("overlay(input any, replace any, pos int, len int = -1)",
		"Replaces len characters of a string, or bytes of a binary, from position pos. A negative len means the length of replace. "+
			"It is also written overlay(input PLACING replace FROM pos FOR len).", func(c *call) ir.Expr {
			overlaid := c.call("$overlay", c.Args...)
			if (c.typeOf(0).Kind == types.BinaryKind) != (c.typeOf(1).Kind == types.BinaryKind) {
				check(coerce.ErrDifferentTypes(c.Name, c.Args[:2]))
			}
			return overlaid
		})
	define("mask(str any, upperChar any = 'X', lowerChar any = 'x', digitChar any = 'n', otherChar any = NULL)",
		"Replaces the upper-case letters, lower-case letters, digits and other characters of str with the constant character "+
			"given for each. NULL keeps them as they are.", mask)
	define("regexp_replace(str string, regexp string, rep string, position const int = 1)",
		"Replaces every match of regexp in str, from position on, with rep. In rep, $1 or ${name} stands for a group, "+
			"and a backslash makes the next character literal.", func(c *call) ir.Expr {
			if position := c.constant(3); !position.Null && position.V.Int64() < 1 {
				c.fail("DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE", "the position of %s counts from 1", c.Name)
			}
			return c.call("$regexp_replace", c.Args...)
		})
}

// Between text and bytes.
func init() {
	define("decode(bin binary, charset string)", "Returns the text that bin holds in charset, which is one that encode takes.",
		func(c *call) ir.Expr { return c.recode("$decode", "$decode_with") })
	define("encode(str string, charset string)",
		"Returns the bytes of str in charset: US-ASCII, ISO-8859-1, UTF-8, UTF-16, UTF-16BE, UTF-16LE or UTF-32.",
		func(c *call) ir.Expr { return c.recode("encode", "$encode_with") })
	define("decode(expr any, search any, result any, more ...any)",
		"Returns the result after the first search that equals expr, where NULL equals NULL. "+
			"If none does, it returns a last, unpaired argument, or NULL.", decodeByCases)
	define("to_binary(str string, format const any = 'hex')",
		"Returns the bytes that str spells in format: hex, base64, utf-8 or utf8.", func(c *call) ir.Expr {
			if bytes := toBinary(c); bytes != nil {
				return bytes
			}
			return c.fail("DATATYPE_MISMATCH.INVALID_ARG_VALUE", "the format of %s must be 'hex', 'base64', 'utf-8' or 'utf8'", c.Name)
		})
	define("try_to_binary(str string, format const any = 'hex')", "Is to_binary, but returns NULL instead of an error.",
		func(c *call) ir.Expr {
			if bytes := toBinary(c); bytes != nil {
				return try(bytes)
			}
			return ir.Null(types.Binary)
		})
}

// recode calls a function between text and bytes, or its form that takes the dialect's rules for character sets.
func (c *call) recode(usual, withRules string) ir.Expr {
	d := c.binder.Dialect
	if !d.JavaCharsets && !d.ReplaceCodingErrors {
		return c.call(usual, c.Args...)
	}
	return c.call(withRules, c.Args[0], c.Args[1], ir.Bool(d.JavaCharsets), ir.Bool(d.ReplaceCodingErrors))
}

// textOrBytes converts the arguments from the first-th on to STRING, unless all are BINARY and may stay so.
func (c *call) textOrBytes(first int, alwaysText bool) []ir.Expr {
	args := slices.Clone(c.Args[first:])
	if alwaysText || slices.ContainsFunc(args, func(e ir.Expr) bool { return e.Type().Kind != types.BinaryKind }) {
		for i := range args {
			args[i] = c.arg(first+i, types.String)
		}
	}
	return args
}

// exactly returns the i-th argument, for the few functions that convert nothing to t but an untyped NULL.
func (c *call) exactly(i int, t *types.Type) ir.Expr {
	if kind := c.typeOf(i).Kind; kind != t.Kind && kind != types.NullKind {
		c.wrongType(i, t.SQL())
	}
	return c.cast(c.Args[i], t)
}

func concatWithSeparator(c *call) ir.Expr {
	if !slices.ContainsFunc(c.Args, func(e ir.Expr) bool { return e.Type().Kind == types.ArrayKind }) {
		return c.call("$concat_ws", c.Args...)
	}
	args := slices.Clone(c.Args)
	for i := 1; i < len(args); i++ {
		if c.typeOf(i).Kind != types.ArrayKind {
			args[i] = c.callAs(types.Array(types.String, true), "$array", c.arg(i, types.String))
		}
	}
	return c.call("$concat_ws_arrays", args...)
}

// elt evaluates only the input that it returns.
func elt(c *call) ir.Expr {
	inputs := c.textOrBytes(1, c.binder.Dialect.EltBinaryAsString)
	return c.let(c.call("$elt_index", c.Args[0], ir.Int(int32(len(inputs)))), func(n ir.Expr) ir.Expr {
		whens := make([]ir.When, len(inputs))
		for i, input := range inputs {
			whens[i] = ir.When{Cond: c.bind("=", n, ir.Int(int32(i+1))), Then: input}
		}
		return must(c.coercion().Case(c.Span, whens, nil))
	})
}

func mask(c *call) ir.Expr {
	args := make([]ir.Expr, len(c.Args))
	for i := range args {
		args[i] = c.exactly(i, types.String)
	}
	for i := 1; i < len(args); i++ {
		if char := c.constant(i); !char.Null && len(utf16.Encode([]rune(char.V))) != 1 {
			c.fail("DATATYPE_MISMATCH.INPUT_SIZE_NOT_ONE", "argument %d of %s must be one character", i+1, c.Name)
		}
	}
	return c.call("$mask", args...)
}

func decodeByCases(c *call) ir.Expr {
	return c.let(c.Args[0], func(expr ir.Expr) ir.Expr {
		var whens []ir.When
		var otherwise ir.Expr = ir.Null(types.String)
		for pair := range slices.Chunk(c.Args[1:], 2) {
			if len(pair) == 1 {
				otherwise = pair[0]
			} else {
				whens = append(whens, ir.When{Cond: c.bind("<=>", expr, pair[0]), Then: pair[1]})
			}
		}
		return must(c.coercion().Case(c.Span, whens, otherwise))
	})
}

// toBinary returns nil for an unknown format.
func toBinary(c *call) ir.Expr {
	format := c.constant(1)
	switch name := strings.ToLower(string(format.V)); {
	case format.Null:
		return ir.Null(types.Binary)
	case format.T.Kind != types.StringKind:
		return nil
	case name == "hex" || name == "base64":
		return c.call("$from_"+name, c.Args[0])
	case name == "utf-8" || name == "utf8":
		return c.call("encode", c.Args[0], ir.String("UTF-8"))
	}
	return nil
}
