package ir

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// SchemaOf returns the columns of a plan, all of which may be NULL.
func SchemaOf(plan Plan) (schema []types.Field) {
	for _, column := range plan.Output() {
		schema = append(schema, types.Field{Name: column.Name, Type: column.T, Nullable: true})
	}
	return schema
}

// ResultSchemaOf is [SchemaOf], but says which columns are never NULL.
func ResultSchemaOf(plan Plan) []types.Field {
	schema := SchemaOf(plan)
	notNull := NotNull(plan)
	for i, column := range plan.Output() {
		schema[i].Nullable = !notNull[column]
	}
	return schema
}

// MapTables returns a plan in which each scan, in subqueries too, reads what replace makes of its table.
func MapTables(plan Plan, replace func(*Table) *Table) Plan {
	return tree.TransformUp(plan, func(node Plan) Plan {
		if scan, ok := node.(*Scan); ok {
			if table := replace(scan.Table); table != scan.Table {
				replaced := *scan
				replaced.Table = table
				return &replaced
			}
		}
		if !slices.ContainsFunc(node.Exprs(), tree.Has[*Subquery]) {
			return node
		}
		return MapSubqueries(node, func(subquery Plan) Plan { return MapTables(subquery, replace) })
	})
}

// WithLatestRows makes a plan that was analysed some time ago, as a DataFrame's was, read its tables in memory as they
// are now. All scans of a table get the same rows.
func WithLatestRows(plan Plan) Plan {
	latest := map[int64]*Table{}
	return MapTables(plan, func(table *Table) *Table {
		if table.Latest == nil {
			return table
		}
		if latest[table.ID] == nil {
			latest[table.ID] = table
			if since := table.Latest(); since != nil {
				latest[table.ID] = since
			}
		}
		return latest[table.ID]
	})
}
