package prepared

import (
	"context"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/assign"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Exec writes the query's rows to a table, all or none.
func Exec(ctx context.Context, c *Call, table source.Table, insert assign.Insert) error {
	_, err := ExecRows(ctx, c, table, insert)
	return err
}

// ExecRows is [Exec] that also returns how many rows it has written.
func ExecRows(ctx context.Context, c *Call, table source.Table, insert assign.Insert) (written int64, err error) {
	e, counted := c.begin(ctx)
	err = e.work(counted, func(ctx context.Context) (err error) {
		written, err = e.write(ctx, table, insert)
		return err
	})
	e.end(ctx, written, err)
	return written, err
}

func (e *execution) write(ctx context.Context, table source.Table, insert assign.Insert) (written int64, err error) {
	e.options.Now = time.Now()
	insert, err = insert.Completed(ctx, e.call.query, e.call.inputs, e.options)
	if err != nil {
		return 0, e.call.adapters.Blame(err)
	}
	dynamic := overwritesDynamically(table, insert)
	write := insert.Write(e.options.Zone, dynamic)
	if len(insert.PartitionBy) == 0 { // the table may have partitions that its declaration does not name
		write.Dynamic = dynamic
	}
	err = source.Save(ctx, table, write, func(sink source.Sink) error {
		governed := e.options.Memory.Govern(ctx)
		store := assign.Rows(governed, insert.Columns, e.call.query.Program.Output, fn.Settings{Zone: e.options.Zone}, sink)
		return e.run(ctx, func(columns []*vector.Vector, rows []vector.Row) error {
			written += int64(len(rows))
			return store(columns, rows)
		})
	})
	if err != nil {
		return 0, err
	}
	return written, nil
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
