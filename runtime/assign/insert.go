package assign

import (
	"cmp"
	"context"

	"slices"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/runtime/exec"
	"github.com/sqlc-go/sqlc-go/runtime/program"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Insert is an INSERT apart from its query, which has a column for each of the table's.
type Insert struct {
	// Columns are the table's, as they were declared.
	Columns     []types.Field
	PartitionBy []string
	Mode        source.SaveMode
	// Static is what PARTITION gives.
	Static []Static
	// Dynamic is set for a compiled overwrite of a table that is declared to keep the partitions that get no rows.
	Dynamic bool
}

// Static is the value of a partition column.
type Static struct {
	Column string
	Value  value.Cell
	// Given, if set, is the argument of a compiled query that holds the value. See [Insert.Completed].
	Given []program.Arg
}

// Completed returns the insert with the values of the partitions that are known only when its query runs.
// The options must say what time it is, and be those of that run, so that its rows get the same values.
func (in Insert) Completed(ctx context.Context, q *exec.Query, inputs exec.Inputs, options exec.Options) (Insert, error) {
	if !slices.ContainsFunc(in.Static, func(static Static) bool { return static.Given != nil }) {
		return in, nil
	}
	args, err := q.Arguments(ctx, inputs, options)
	if err != nil {
		return in, err
	}
	governed := cmp.Or(options.Memory, memory.Default).Govern(ctx)
	in.Static = slices.Clone(in.Static)
	for i, static := range in.Static {
		if static.Given == nil {
			continue
		}
		column := in.Columns[slices.IndexFunc(in.Columns, func(f types.Field) bool { return f.Name == static.Column })]
		stored, err := To(governed, column, types.WithoutLengths(column.Type), options.Settings()).Convert(args[static.Given[0]])
		if err != nil {
			return in, err
		}
		in.Static[i] = Static{Column: static.Column, Value: stored}
	}
	return in, nil
}

// Write describes the insert to a table. With dynamic, an overwrite replaces only the partitions that get rows,
// unless no partition column is left for the query to choose.
func (in Insert) Write(zone *time.Location, dynamic bool) source.Write {
	write := source.Write{Schema: slices.Clone(in.Columns), PartitionBy: in.PartitionBy, Mode: in.Mode, Zone: zone}
	for i, column := range in.Columns {
		write.Schema[i].Type = types.WithoutLengths(column.Type)
	}
	write.Partition, write.Dynamic = map[string]value.Cell{}, dynamic && len(in.Static) < len(in.PartitionBy)
	for _, static := range in.Static {
		write.Partition[static.Column] = static.Value
	}
	return write
}
