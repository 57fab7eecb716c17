package builtin

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// castTypes are the types whose name is also a function that casts to them.
var castTypes = []*types.Type{
	types.Boolean, types.TinyInt, types.SmallInt, types.Int, types.BigInt, types.Decimal(10, 0), types.Float, types.Double,
	types.String, types.Binary, types.Date, types.Timestamp, usualTime,
}

// IsCast reports whether the name is that of a type, and so of the function that casts to it.
func IsCast(name string) bool {
	return slices.ContainsFunc(castTypes, func(t *types.Type) bool { return t.Kind.String() == name })
}

func init() {
	for _, t := range castTypes {
		define(t.Kind.String()+"(x any)", "Casts x to "+t.SQL()+".",
			func(c *call) ir.Expr { return must(c.coercion().Cast(c.Span, c.Args[0], t)) })
	}
	define("typeof(x any)", "Returns the name of the type of x, which is not evaluated.",
		func(c *call) ir.Expr { return ir.String(c.typeOf(0).String()) })
}
