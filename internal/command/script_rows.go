package command

import (
	"context"
	"runtime"
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/backend"
	"github.com/sqlc-go/sqlc-go/internal/columnar"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// heldRows are the result of a query in a script: in memory as far as the budget allows, and otherwise in a file.
type heldRows struct {
	schema []types.Field // whose names may repeat
	table  *columnar.Table
	// cells and bytes count the values.
	cells, bytes int
}

// A result of at most this many cells and bytes is small enough to be part of a plan.
const (
	fewCells = 2000
	fewBytes = 256 << 10
)

func (h *heldRows) isSmall() bool { return h.cells <= fewCells && h.bytes <= fewBytes }

func hold(ctx context.Context, runner *backend.Runner, result *backend.Result) (_ *heldRows, err error) {
	h := &heldRows{schema: result.Schema()}
	h.table, err = columnar.Build(columnar.WithDistinctNames(h.schema), columnar.Options{Memory: runner.Memory}, func(store backend.Sink) error {
		return result.Each(ctx, func(columns []*vector.Vector, rows []vector.Row) error {
			h.count(columns, rows)
			return store(columns, rows)
		})
	})
	if err != nil {
		return nil, err
	}
	return h, nil
}

// count stops once the result is known to be large.
func (h *heldRows) count(columns []*vector.Vector, rows []vector.Row) {
	h.cells += len(rows) * max(len(columns), 1)
	if !h.isSmall() {
		return
	}
	for _, column := range columns {
		for _, row := range rows {
			h.bytes += len(column.Cell(row).V)
		}
	}
}

// close frees the rows. h may be nil.
func (h *heldRows) close() {
	if h != nil {
		h.table.Close()
	}
}

// plan returns a query of a copy of the rows. Nobody closes a result, so the copy takes nothing from the memory budget:
// a large one is in a file, which goes when nothing can read it any more.
func (h *heldRows) plan(ctx context.Context, runner *backend.Runner) (ir.Plan, error) {
	if h.isSmall() {
		return h.values(ctx)
	}
	onDisk, err := columnar.Build(h.table.Fields(), columnar.Options{Memory: runner.Memory, OnDisk: true}, func(store backend.Sink) error {
		return h.table.Each(ctx, store)
	})
	if err != nil {
		return nil, err
	}
	rows := &resultTable{onDisk}
	runtime.AddCleanup(rows, (*columnar.Table).Close, onDisk)
	statistics := onDisk.Summary()
	scan := ir.NewScan(&ir.Table{Name: "result of the script", Schema: onDisk.Fields(), Source: rows, Statistics: &statistics})
	for i, field := range h.schema {
		scan.Columns[i] = ir.NewColumn(field.Name, field.Type)
	}
	return scan, nil
}

// resultTable is kept alive by each plan that reads it, and by each scan.
type resultTable struct{ *columnar.Table }

func (t *resultTable) Scan(ctx context.Context, request source.Request) (source.Scan, error) {
	scan, err := t.Table.Scan(ctx, request)
	if err != nil {
		return nil, err
	}
	return resultScan{scan, t}, nil
}

type resultScan struct {
	source.Scan
	table *resultTable
}

func (s resultScan) Close() error {
	defer runtime.KeepAlive(s.table)
	return s.Scan.Close()
}

func (h *heldRows) values(ctx context.Context) (ir.Plan, error) {
	values := &ir.Values{}
	for _, field := range h.schema {
		values.Columns = append(values.Columns, ir.NewColumn(field.Name, field.Type))
	}
	err := h.table.Each(ctx, func(columns []*vector.Vector, rows []vector.Row) error {
		for _, row := range rows {
			literals := make([]ir.Expr, len(columns))
			for i, column := range columns {
				literal := ir.Null(h.schema[i].Type)
				if cell := column.Cell(row); !cell.Null {
					literal = &ir.Literal{T: literal.T, Cell: value.Some(strings.Clone(string(cell.V)))}
				}
				literals[i] = literal
			}
			values.Rows = append(values.Rows, literals)
		}
		return nil
	})
	return values, err
}
