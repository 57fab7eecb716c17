package analyzer

import (
	"github.com/sqlc-go/sqlc-go/frontend/internal/coerce"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// refuseVariant fails for a type that holds a VARIANT, which has no equality. The use is what needs one: "be grouped by".
func refuseVariant(at ir.Span, t *types.Type, class sqlerr.Class, use string) {
	if t.Contains(coerce.IsVariant) {
		check(sqlerr.New(class, "a value of type %s cannot %s", t.SQL(), use).At(at).Suggest("cast it, as in v:name::string, or use to_json"))
	}
}

// variantPathName returns the name of the last field of v:a.b, which a cast of it keeps.
func variantPathName(node ir.Expr) (string, bool) {
	switch node := node.(type) {
	case *ir.Cast:
		return variantPathName(node.Input)
	case *syntax.Alias:
		call, ok := node.Input.(*syntax.Call)
		return node.Names[0], ok && call.Form == syntax.Path
	default:
		return "", false
	}
}
