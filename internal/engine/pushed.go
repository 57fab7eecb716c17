package engine

import (
	"context"
	"slices"

	"github.com/sqlc-go/sqlc-go/gen/lower"
	"github.com/sqlc-go/sqlc-go/internal/backend/interp"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/exec"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// explainScans shows what each source of a physical plan makes of the request that it would get.
// A parameter with no value counts as NULL, which leaves its filter out.
func explainScans(ctx context.Context, plan ir.Plan, settings fn.Settings) (text string, _ error) {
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
