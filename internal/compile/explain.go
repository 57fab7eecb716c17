package compile

import (
	"context"
	"slices"
	"time"

	"github.com/sqlc-go/sqlc-go/gen/golang"
	"github.com/sqlc-go/sqlc-go/gen/lower"
	"github.com/sqlc-go/sqlc-go/internal/backend/interp"
	"github.com/sqlc-go/sqlc-go/internal/columnar"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/runtime/exec"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// ExplainScans shows what each source of a physical plan makes of the request that it would get.
// What depends on a parameter with no value is left out.
func (c *Compiler) ExplainScans(ctx context.Context, plan ir.Plan, settings fn.Settings) (string, error) {
	q, err := c.Pipelines(ctx, plan, settings, lower.Options{})
	if err != nil {
		return "", err
	}
	params := slices.Repeat([]value.Cell{value.Null}, len(q.Program.Params))
	options := exec.Options{Threads: 1, Memory: c.Memory, Zone: settings.Zone, Now: time.UnixMicro(settings.Now)}
	text := ""
	err = interp.NewQuery(q).Requests(ctx, params, options, func(number int, request source.Request) error {
		table, ok := q.Tables[number].Source.(source.Explained)
		if !ok {
			return nil
		}
		if len(params) > 0 {
			request.Conditions = nil
		}
		line, err := table.Explain(ctx, request)
		text += "  " + sqlerr.Printable(q.Program.Tables[number]+" from "+line) + "\n"
		return err
	})
	return ir.If(text != "", "Pushed down:\n"+text), err
}

// ExplainGo returns the Go that a query compiles to.
func ExplainGo(ctx context.Context, q *pipeline.Query) (string, error) {
	source, err := sqlerr.Abandonable(ctx, func() ([]byte, error) {
		file := golang.NewFile("", "query")
		file.Query("", q)
		return file.Source()
	})
	return string(source), err
}

// Opaque returns a plan to be shown, which has a table in place of all that is behind each barrier.
// The real plan would give away constants, the files that a filter skips, and statistics by its order of joins.
// A reader who may know the names of all tables is shown where a barrier just gives cached rows.
func Opaque(plan ir.Plan, knowsNames bool) ir.Plan {
	barrier, ok := plan.(*ir.Barrier)
	if !ok || knowsNames && readsOnlyCache(barrier) {
		below := func(part ir.Plan) ir.Plan { return Opaque(part, knowsNames) }
		return ir.MapSubqueries(tree.MapChildren(plan, below), below)
	}
	table := &ir.Table{Name: barrier.Name, Schema: ir.SchemaOf(barrier)}
	scan := &ir.Scan{Table: table, Columns: barrier.Output(), Fields: table.Schema}
	return &ir.Barrier{Input: scan, Name: barrier.Name, Open: true}
}

// readsOnlyCache reports whether a plan just picks columns of cached rows, and so has nothing to hide.
func readsOnlyCache(plan ir.Plan) bool {
	switch n := plan.(type) {
	case *ir.Barrier:
		return readsOnlyCache(n.Input)
	case *ir.Project:
		computes := slices.ContainsFunc(n.Exprs(), func(e ir.Expr) bool {
			_, isColumn := e.(*ir.Column)
			return !isColumn
		})
		return !computes && readsOnlyCache(n.Input)
	case *ir.Scan:
		_, isCached := n.Table.Source.(*columnar.Table)
		return isCached
	default:
		return false
	}
}
