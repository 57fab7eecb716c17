package engine

import (
	"context"
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/runtime/exec"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/source"
)

// withTables returns a plan in which each scan, in subqueries too, reads what replace makes of its table.
func withTables(plan ir.Plan, replace func(*ir.Table) *ir.Table) ir.Plan {
	return tree.TransformUp(plan, func(node ir.Plan) ir.Plan {
		if scan, ok := node.(*ir.Scan); ok {
			if table := replace(scan.Table); table != scan.Table {
				replaced := *scan
				replaced.Table = table
				return &replaced
			}
		}
		if !slices.ContainsFunc(node.Exprs(), tree.Has[*ir.Subquery]) {
			return node
		}
		return ir.MapSubqueries(node, func(subquery ir.Plan) ir.Plan { return withTables(subquery, replace) })
	})
}

// latestRows makes a plan that was analysed some time ago, as a DataFrame's was, read its tables in memory as they are now.
// All scans of a table get the same rows.
func latestRows(plan ir.Plan) ir.Plan {
	latest := map[int64]*ir.Table{}
	return withTables(plan, func(table *ir.Table) *ir.Table {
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

// atOneVersion has a plan read snapshots of the tables that have versions, for work that takes more than one run.
func atOneVersion(ctx context.Context, plan ir.Plan, held *source.Snapshots) (_ ir.Plan, err error) {
	plan = withTables(plan, func(table *ir.Table) *ir.Table {
		if !hasVersions(table.Source) || err != nil {
			return table
		}
		bound := *table
		bound.Source, err = held.Of(ctx, table.Source, nil)
		return &bound
	})
	return plan, err
}

func hasVersions(table source.Table) bool {
	_, versioned := table.(source.Versioned)
	_, takesSnapshots := table.(source.Snapshotter)
	return versioned && takesSnapshots
}

// boundForChild returns a query's tables at the versions that a child process is to read. Only this process knows
// whether a table of the warehouse still has the definition that the query was compiled for.
func boundForChild(ctx context.Context, q *pipeline.Query, settings fn.Settings, held *source.Snapshots) ([]*ir.Table, error) {
	sources := make([]source.Table, len(q.Tables))
	for i, table := range q.Tables {
		if hasVersions(table.Source) {
			sources[i] = table.Source
		}
	}
	sources, err := exec.Bind(ctx, q.Program, exec.Inputs{Tables: sources}, settings, held)
	tables := slices.Clone(q.Tables)
	for i, snapshot := range sources {
		if snapshot != nil {
			bound := *tables[i]
			bound.Source, tables[i] = snapshot, &bound
		}
	}
	return tables, err
}
