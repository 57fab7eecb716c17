package builtin

import (
	"cmp"
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/base/collations"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

func init() {
	define("collate(expr any, collationName any)",
		"Returns the string expr with the collation of that name. It is also written expr COLLATE name.", collate)
	define("collation(expr any)", "Returns the full name of the collation of the string expr.", func(c *call) ir.Expr {
		c.ofKindOrNull(0, types.StringKind)
		name := cmp.Or(c.typeOf(0).Collation, collations.Binary)
		if name == collations.Indeterminate {
			return ir.String(name)
		}
		return ir.String(collations.Catalog + "." + collations.Schema + "." + name)
	})
	define("collations() +generator", "Yields a row for each collation. It stands only in FROM.", func(c *call) ir.Expr {
		return c.fail("UNRESOLVED_ROUTINE", "collations gives a table, so it can stand only in FROM")
	})
}

func collate(c *call) ir.Expr {
	switch {
	case c.typeOf(1).Kind != types.StringKind:
		c.fail("UNEXPECTED_INPUT_TYPE", "argument 2 of collate must be STRING, not %s", c.typeOf(1).SQL())
	case !ir.IsConstant(c.Args[1]):
		c.fail("NON_FOLDABLE_ARGUMENT", "argument 2 of collate must be a constant")
	}
	collation := must(collations.Resolve(strings.Split(c.constantString(1), ".")))
	c.ofKindOrNull(0, types.StringKind)
	text := c.Args[0]
	if text.Type().Kind == types.NullKind {
		text = c.cast(text, types.String)
	}
	return c.callAs(types.Collated(collation), ir.Collate, text)
}
