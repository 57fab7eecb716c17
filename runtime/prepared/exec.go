package prepared

import (
	"cmp"
	"context"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/assign"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/memory"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Exec writes the query's rows to a table, all or none.
func Exec(ctx context.Context, c *Call, table source.Table, insert assign.Insert) error {
	if c.err != nil {
		return c.err
	}
	var options source.Options
	if addressed, ok := table.(source.Addressed); ok {
		address, _ := addressed.Address()
		options = address.Definition.Options
	}
	write := insert.Write(c.options.Zone, strings.EqualFold(options.Text(source.OverwriteModeOption, ""), "dynamic"))
	return source.Save(ctx, table, write, func(sink source.Sink) error {
		governed := cmp.Or(c.options.Memory, memory.Default).Govern(ctx)
		sink = assign.Rows(governed, insert.Columns, c.query.Program.Output, fn.Settings{Zone: c.options.Zone}, sink)
		return c.run(ctx, func(from *Row, rows []vector.Row) error { return sink(from.columns, rows) })
	})
}
