package assign

import (
	"cmp"
	"context"
	"slices"

	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/runtime/exec"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Save writes the rows of a compiled query to a table, all or none. Its run must have these inputs and options,
// which must say what time it is, so that the rows and the partitions that they replace have the same values.
func (in Insert) Save(ctx context.Context, table source.Table, q *exec.Query, inputs exec.Inputs, options exec.Options, run func(source.Sink) error) error {
	in, err := in.completed(ctx, q, inputs, options)
	if err != nil {
		return err
	}
	if in.Dynamic, err = in.overwritesDynamically(table); err != nil {
		return err
	}
	write := in.Write(options.ZoneOfTables(), in.Dynamic)
	write.Settings = in.Settings
	if len(in.PartitionBy) == 0 { // the table may have partitions that its declaration does not name
		write.Dynamic = in.Dynamic
	}
	return source.Save(ctx, table, write, func(sink source.Sink) error {
		governed := cmp.Or(options.Memory, memory.Default).Govern(ctx)
		return run(Rows(governed, in.Columns, q.Program.Output, options.Settings(), sink))
	})
}

// overwritesDynamically goes by the declaration, unless the program has opened the table with a mode of its own.
func (in Insert) overwritesDynamically(table source.Table) (bool, error) {
	if addressed, ok := table.(source.Addressed); ok && in.Mode == source.Overwrite {
		address, _ := addressed.Address()
		if _, isSet := address.Definition.Options.Lookup(source.OverwriteModeOption); isSet {
			mode, err := address.Definition.Options.Choice(source.OverwriteModeOption, "static", "dynamic")
			return mode == "dynamic", err
		}
	}
	return in.Dynamic, nil
}

// completed returns the insert with the values of the partitions that are known only when its query runs.
func (in Insert) completed(ctx context.Context, q *exec.Query, inputs exec.Inputs, options exec.Options) (Insert, error) {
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
