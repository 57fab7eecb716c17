package backend

import (
	"context"
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/exec"
	"github.com/sqlc-go/sqlc-go/runtime/source"
)

// atOneVersion has a plan read snapshots of the tables that have versions, for work that takes more than one run.
func atOneVersion(ctx context.Context, plan ir.Plan, held *source.Snapshots) (_ ir.Plan, err error) {
	plan = ir.MapTables(plan, func(table *ir.Table) *ir.Table {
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
func boundForChild(ctx context.Context, c *Compiled, options exec.Options, held *source.Snapshots) ([]*ir.Table, error) {
	q := c.Lowered
	sources := make([]source.Table, len(q.Tables))
	for i, table := range q.Tables {
		if hasVersions(table.Source) {
			sources[i] = table.Source
		}
	}
	sources, err := c.query.Bind(ctx, exec.Inputs{Tables: sources}, options, held)
	tables := slices.Clone(q.Tables)
	for i, snapshot := range sources {
		if snapshot != nil {
			bound := *tables[i]
			bound.Source, tables[i] = snapshot, &bound
		}
	}
	return tables, err
}
