package compile

import (
	"context"
	"slices"

	"github.com/sqlc-go/sqlc-go/gen/golang"
	"github.com/sqlc-go/sqlc-go/gen/lower"
	"github.com/sqlc-go/sqlc-go/internal/backend/interp"
	"github.com/sqlc-go/sqlc-go/internal/columnar"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/runtime/exec"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// ExplainScans shows what each source of a physical plan makes of the request that it would get.
// A parameter with no value counts as NULL, which leaves its filter out.
func ExplainScans(ctx context.Context, plan ir.Plan, settings fn.Settings) (text string, _ error) {
	q, err := lower.Lower(plan, lower.Options{Evaluate: interp.Evaluator(ctx, settings)})
	if err != nil {
		return "", err
	}
	args := append(slices.Repeat([]value.Cell{value.Null}, len(q.Program.Params)), q.Program.Constants...)
	for _, p := range q.Program.Pipelines {
		scan, isScan := p.Source.(program.Scan)
		if !isScan {
			continue
		}
		if table, ok := q.Tables[scan.Table].Source.(source.Explained); ok {
			line, err := table.Explain(ctx, exec.Request(q.Program, scan, args, settings))
			if err != nil {
				return "", err
			}
			text += "  " + sqlerr.Printable(q.Program.Tables[scan.Table]+" from "+line) + "\n"
		}
	}
	return ir.If(text != "", "Pushed down:\n"+text), nil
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
func Opaque(plan ir.Plan) ir.Plan {
	barrier, ok := plan.(*ir.Barrier)
	if !ok || readsOnlyCache(barrier) {
		return ir.MapSubqueries(tree.MapChildren(plan, Opaque), Opaque)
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
