package engine

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/frontend/parser"
	"github.com/sqlc-go/sqlc-go/internal/backend/build"
	"github.com/sqlc-go/sqlc-go/internal/columnar"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/exec"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/datetime"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// LoadedQuery is a query of a delivered plugin.
type LoadedQuery = build.Named[*exec.Query]

// Load opens a delivered plugin.
func (e *Engine) Load(path string) ([]LoadedQuery, error) { return e.options.Cache.Load(path) }

// Call returns the rows of a loaded query, for these arguments and the session's tables.
func (s *Statement) Call(ctx context.Context, q LoadedQuery, args Arguments) (result *Result, err error) {
	err = s.guard(func() (err error) {
		c := &call{engine: s.engine, query: q.Query}
		if q.Zone != "" {
			if c.zone, err = datetime.Zone(q.Zone); err != nil {
				return err
			}
			s.settings.Zone = c.zone
		}
		if c.args, err = s.arguments(ctx, q.Query.Program.Params, args); err != nil {
			return err
		}
		for _, name := range q.Query.Program.Tables {
			plan, err := s.tableNamed(ctx, name)
			c.tables = append(c.tables, plan)
			if err != nil {
				return err
			}
		}
		scan := ir.NewScan(&ir.Table{Name: q.Name, Schema: c.schema(), Source: c})
		for i, field := range q.Query.Program.Output {
			scan.Columns[i].Name = field.Name
		}
		result = s.ResultOf(scan)
		return nil
	})
	return result, err
}

// readingsOf returns what the name by which a program knows a table may stand for, since a dot may be part of it.
func readingsOf(name string) []catalog.Name {
	return []catalog.Name{{name}, strings.SplitN(name, ".", 2)}
}

// tableNamed resolves the name by which a program knows a table.
func (s *Statement) tableNamed(ctx context.Context, name string) (ir.Plan, error) {
	for _, parts := range readingsOf(name) {
		if found, err := s.engine.catalog.Fetch(ctx, parts, ""); err != nil {
			return nil, err
		} else if found != nil {
			name = parts.String()
			break
		}
	}
	table, err := s.engine.Run(ctx, parser.Whole(&sqlerr.Source{Name: "<plugin>", Text: "TABLE " + name}), Params{})
	if err != nil {
		fault := *sqlerr.From(err, sqlerr.Internal)
		fault.Span = s.Text
		return nil, &fault
	}
	return table.Plan, nil
}

// call is a loaded query with its inputs. As a table, it can stand in a larger query.
type call struct {
	engine *Engine
	query  *exec.Query
	zone   *time.Location // nil for the session's
	args   []value.Cell
	tables []ir.Plan
}

// callIn returns the call whose rows are all that a plan gives, if it is such a plan.
func callIn(plan ir.Plan) *call {
	if scan, ok := plan.(*ir.Scan); ok && len(scan.Filters) == 0 && slices.Equal(scan.Fields, scan.Table.Schema) {
		c, _ := scan.Table.Source.(*call)
		return c
	}
	return nil
}

func (c *call) schema() []types.Field { return columnar.WithDistinctNames(c.query.Program.Output) }

func (c *call) Schema(context.Context) ([]types.Field, error) { return c.schema(), nil }

func (c *call) Scan(ctx context.Context, request source.Request) (source.Scan, error) {
	rows, err := c.engine.keep(c.schema(), false, func(sink Sink) error { return c.run(ctx, c.engine.moment(), sink) })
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
	inputs := exec.Inputs{Params: c.args}
	for _, plan := range c.tables {
		table, release, err := c.engine.asTable(ctx, plan, settings)
		if err != nil {
			return err
		}
		defer release()
		inputs.Tables = append(inputs.Tables, table)
	}
	if c.zone != nil {
		settings.Zone = c.zone
	}
	return c.query.Run(ctx, inputs, c.engine.runOptions(settings), sink)
}

// asTable returns a source of the rows of a table or a view. Those of a view are computed first.
func (e *Engine) asTable(ctx context.Context, plan ir.Plan, settings fn.Settings) (_ source.Table, release func(), _ error) {
	plan, release, err := e.useCached(ctx, plan, settings)
	schema := schemaOf(plan)
	sameName := func(a, b types.Field) bool { return a.Name == b.Name }
	if scan, ok := plan.(*ir.Scan); ok && err == nil && slices.EqualFunc(scan.Fields, schema, sameName) {
		return scan.Table.Source, release, nil
	}
	defer release()
	if err != nil {
		return nil, nil, err
	}
	rows, err := e.keep(schema, false, func(sink Sink) error { return e.executeAsIs(ctx, plan, settings, sink) })
	if err != nil {
		return nil, nil, conceal(ctx, plan, err)
	}
	return rows, rows.Close, nil
}
