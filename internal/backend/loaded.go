package backend

import (
	"context"
	"slices"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/columnar"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/exec"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Call is a query of a delivered plugin, with its inputs.
type Call struct {
	Query *exec.Query
	Zone  *time.Location // nil for the session's
	Args  []value.Cell
	// Tables has an analysed query for each of the program's tables.
	Tables []ir.Plan
}

// PlanOf returns the plan that gives the rows of a call. It can stand in a larger query.
func (r *Runner) PlanOf(name string, inputs Call) ir.Plan {
	c := &call{inputs, r}
	scan := ir.NewScan(&ir.Table{Name: name, Schema: c.schema(), Source: c})
	for i, field := range c.Query.Program.Output {
		scan.Columns[i].Name = field.Name
	}
	return scan
}

// call is a Call as a table.
type call struct {
	Call
	runner *Runner
}

// callIn returns the call whose rows are all that a plan gives, if it is such a plan.
func callIn(plan ir.Plan) *call {
	if scan, ok := plan.(*ir.Scan); ok && len(scan.Filters) == 0 && slices.Equal(scan.Fields, scan.Table.Schema) {
		c, _ := scan.Table.Source.(*call)
		return c
	}
	return nil
}

func (c *call) schema() []types.Field { return columnar.WithDistinctNames(c.Query.Program.Output) }

func (c *call) Schema(context.Context) ([]types.Field, error) { return c.schema(), nil }

func (c *call) Scan(ctx context.Context, request source.Request) (source.Scan, error) {
	rows, err := c.runner.keep(c.schema(), false, func(sink Sink) error { return c.run(ctx, c.runner.Session.Moment(), sink) })
	if err != nil {
		return nil, err
	}
	scan, err := rows.Scan(ctx, request)
	if err != nil {
		rows.Close()
		return nil, err
	}
	return lastScan{scan, rows}, nil
}

// lastScan closes its table with itself.
type lastScan struct {
	source.Scan
	rows *columnar.Table
}

func (s lastScan) Close() error {
	defer s.rows.Close()
	return s.Scan.Close()
}

func (c *call) run(ctx context.Context, settings fn.Settings, sink Sink) error {
	inputs := exec.Inputs{Params: c.Args}
	for _, plan := range c.Tables {
		table, release, err := c.runner.asTable(ctx, plan, settings)
		if err != nil {
			return err
		}
		defer release()
		inputs.Tables = append(inputs.Tables, table)
	}
	if c.Zone != nil {
		settings.Zone = c.Zone
	}
	return c.Query.Run(ctx, inputs, c.runner.runOptions(settings), sink)
}

// asTable returns a source of the rows of a table or a view. Those of a view are computed first.
func (r *Runner) asTable(ctx context.Context, plan ir.Plan, settings fn.Settings) (_ source.Table, release func(), _ error) {
	plan, release, err := r.useCached(ctx, plan, settings)
	schema := ir.SchemaOf(plan)
	sameName := func(a, b types.Field) bool { return a.Name == b.Name }
	if scan, ok := plan.(*ir.Scan); ok && err == nil && slices.EqualFunc(scan.Fields, schema, sameName) {
		return scan.Table.Source, release, nil
	}
	defer release()
	if err != nil {
		return nil, nil, err
	}
	rows, err := r.keep(schema, false, func(sink Sink) error { return r.executeUncached(ctx, plan, settings, sink) })
	if err != nil {
		return nil, nil, conceal(ctx, r.Session, plan, err)
	}
	return rows, rows.Close, nil
}
