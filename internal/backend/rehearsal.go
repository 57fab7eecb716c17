package backend

import (
	"context"
	"errors"

	"github.com/sqlc-go/sqlc-go/internal/coordinator"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/source"
)

// errRehearsed ends a statement that would compute rows, so that those which depend on it are passed over too.
var errRehearsed = errors.New("the statement was only rehearsed")

// Rehearse has the runner, which must have a cluster, compute and write no more rows. In their place it adds the code that
// would have run to the result.
func (r *Runner) Rehearse() *coordinator.Code {
	r.cluster.rehearsed = &coordinator.Code{}
	return r.cluster.rehearsed
}

func (c *cluster) isRehearsing() bool { return c != nil && c.rehearsed != nil }

// rehearse notes the code that computes a query's rows, and writes them to a table unless that is nil.
func (c *cluster) rehearse(ctx context.Context, plan ir.Plan, settings fn.Settings, target source.Table) error {
	if q, err := c.compile(ctx, plan, settings); q != nil && err == nil {
		if address, ok := addressOf(target); ok {
			q.Sources = append(q.Sources, address)
		}
		c.rehearsed.Add(q.Code)
	}
	return errRehearsed
}
