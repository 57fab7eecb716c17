package prepared

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/runtime/assign"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/source"
)

// Exec writes the query's rows to a table, all or none.
func Exec(ctx context.Context, c *Call, table source.Table, insert assign.Insert) error {
	if c.err != nil {
		return c.err
	}
	c.options.Now = time.Now()
	insert, err := insert.Completed(ctx, c.query, c.inputs, c.options)
	if err != nil {
		return c.adapters.Blame(err)
	}
	dynamic := overwritesDynamically(table, insert)
	write := insert.Write(c.options.Zone, dynamic)
	if len(insert.PartitionBy) == 0 { // the table may have partitions that its declaration does not name
		write.Dynamic = dynamic
	}
	return source.Save(ctx, table, write, func(sink source.Sink) error {
		governed := cmp.Or(c.options.Memory, memory.Default).Govern(ctx)
		sink = assign.Rows(governed, insert.Columns, c.query.Program.Output, fn.Settings{Zone: c.options.Zone}, sink)
		return c.run(ctx, &Row{}, sink)
	})
}

// overwritesDynamically goes by the declaration, unless the program has opened the table with a mode of its own.
func overwritesDynamically(table source.Table, insert assign.Insert) bool {
	if addressed, ok := table.(source.Addressed); ok && insert.Mode == source.Overwrite {
		address, _ := addressed.Address()
		if mode, isSet := address.Definition.Options.Lookup(source.OverwriteModeOption); isSet {
			return strings.EqualFold(mode, "dynamic")
		}
	}
	return insert.Dynamic
}
