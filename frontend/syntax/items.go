package syntax

import (
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// SelectOf returns the query of one row that has these values.
func SelectOf(exprs ...ir.Expr) ir.Plan { return &Select{Input: ir.OneRow(), Items: exprs} }

// CastTo returns the unresolved cast of e, or e itself if t is nil.
func CastTo(e ir.Expr, t *types.Type) ir.Expr {
	if t == nil {
		return e
	}
	return &ir.Cast{Span: e.Where(), Input: e, T: types.WithoutLengths(t)}
}

// IsDefault reports whether e is the bare word DEFAULT.
func IsDefault(e ir.Expr) bool { return strings.EqualFold(e.Where().Text(), "DEFAULT") }

// ReplaceItems replaces each whole item of a query, given its position, which after a star is -1, and its alias.
func ReplaceItems(query ir.Plan, replace func(item ir.Expr, position int, alias string) ir.Expr) ir.Plan {
	switch node := query.(type) {
	case *Select:
		block := *node
		block.Items = replaceEach(node.Items, replace)
		return &block
	case *Values:
		values := &Values{Span: node.Span}
		for _, row := range node.Rows {
			values.Rows = append(values.Rows, replaceEach(row, replace))
		}
		return values
	case *With:
		with := *node
		with.Body = ReplaceItems(node.Body, replace)
		return &with
	case *Aliased, *ir.Sort, *ir.Limit:
		return query.WithChildren([]ir.Plan{ReplaceItems(query.Children()[0], replace)})
	default:
		return query
	}
}

func replaceEach(items []ir.Expr, replace func(item ir.Expr, position int, alias string) ir.Expr) []ir.Expr {
	items = slices.Clone(items)
	afterStar := false
	for i, item := range items {
		if _, isStar := item.(*Star); isStar {
			afterStar = true
		}
		position := i
		if afterStar {
			position = -1
		}
		if alias, ok := item.(*Alias); ok {
			items[i] = alias.WithChildren([]ir.Expr{replace(alias.Input, position, alias.Names[0])})
		} else {
			items[i] = replace(item, position, "")
		}
	}
	return items
}
