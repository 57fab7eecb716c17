package analyzer

import (
	"github.com/sqlc-go/sqlc-go/frontend/builtin"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// memberRewrite returns what takes the place of a member of a nested value. Its position is that of [types.Type.Member].
type memberRewrite func(member ir.Expr, position int) ir.Expr

// mapMembers rewrites each element of an array, each key and value of a map, or each field of a struct.
func (e env) mapMembers(whole ir.Expr, rewrite memberRewrite, at ir.Span) ir.Expr {
	each := func(function string, input ir.Expr, arity, position int) ir.Expr {
		resolve := func(params []*types.Type) (*ir.Lambda, error) {
			columns := mapSlice(params, func(t *types.Type) *ir.Column { return ir.NewColumn("member", t) })
			return &ir.Lambda{Span: at, Params: columns, Body: rewrite(columns[position], position)}, nil
		}
		return e.call(at, function, input, &builtin.UnboundLambda{Span: at, Arity: arity, Resolve: resolve})
	}
	switch whole.Type().Kind {
	case types.ArrayKind:
		return each("transform", whole, 1, 0)
	case types.MapKind:
		return each("transform_values", each("transform_keys", whole, 2, 0), 2, 1)
	default:
		return e.rebuildStruct(whole, at, func(members []value) []value {
			for i, member := range members {
				members[i].expr = rewrite(member.expr, i)
			}
			return members
		})
	}
}

// rebuildStruct makes a struct from the fields of another, and keeps a NULL as it is.
func (e env) rebuildStruct(whole ir.Expr, at ir.Span, arrange func([]value) []value) ir.Expr {
	return let(whole, func(whole ir.Expr) ir.Expr {
		rebuilt := e.makeStruct(at, arrange(membersOf(whole, at)))
		return e.call(at, "if", ir.IsNotNull(whole), rebuilt, ir.Null(rebuilt.Type()))
	})
}
