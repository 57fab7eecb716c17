package exec

import (
	"context"
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/source"
)

// Bind returns a program's tables, each held at one version by a snapshot that it adds to held.
func Bind(ctx context.Context, p *program.Program, inputs Inputs, settings fn.Settings, held *source.Snapshots) ([]source.Table, error) {
	if !slices.ContainsFunc(inputs.Tables, canChange) {
		return inputs.Tables, nil
	}
	args := slices.Concat(inputs.Params, p.Constants)
	// A program has an entry for each mention of a table, so the first one stands for all.
	first := make([]int, len(inputs.Tables))
	for i, table := range inputs.Tables {
		first[i] = i
		if at := slices.IndexFunc(inputs.Tables[:i], func(t source.Table) bool { return source.Same(t, table) }); at >= 0 {
			first[i] = at
		}
	}
	planned := make([][]source.Request, len(inputs.Tables))
	for _, pipeline := range slices.Concat(p.Pipelines, repeatedPipelines(p, p.Stages, false)) {
		if scan, ok := pipeline.Source.(program.Scan); ok {
			planned[first[scan.Table]] = append(planned[first[scan.Table]], Request(p, scan, args, settings))
		}
	}
	bound := make([]source.Table, len(inputs.Tables))
	for i, table := range inputs.Tables {
		var err error
		bound[i], err = held.Of(ctx, table, planned[i])
		if err != nil {
			return nil, err
		}
	}
	return bound, nil
}

func canChange(table source.Table) bool {
	_, ok := table.(source.Snapshotter)
	return ok
}
