package backend

import (
	"context"

	"github.com/sqlc-go/sqlc-go/internal/columnar"
	"github.com/sqlc-go/sqlc-go/internal/plancache"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// useCached puts cached rows in the place of the parts of an analysed plan that give them. See [plancache.Cache.Use].
func (r *Runner) useCached(ctx context.Context, plan ir.Plan, settings fn.Settings) (_ ir.Plan, release func(), _ error) {
	fill := func(plan ir.Plan, schema []types.Field, of plancache.Definition) (*columnar.Table, error) {
		keeper := r
		if r.Caps != nil && !of.Private {
			keeper = r.Caps.host // which asked for these rows, and has them after the guest has gone
		}
		return keeper.keep(schema, of.OnDisk, func(sink Sink) error { return keeper.executeUncached(ctx, plan, settings, sink) })
	}
	bound := ir.WithLatestRows(plan)
	var held source.Snapshots
	closeHeld := func() { _ = held.Close() } // nothing that was read depends on it
	// Filling the cache, and each stage on a cluster, is a run of its own. All must see one version.
	runsInStages := r.cluster != nil && !r.cluster.isRehearsing()
	if runsInStages || r.Session.Cache.Outline(plan, settings.Zone.String()) != plan {
		var err error
		if bound, err = atOneVersion(ctx, bound, &held); err != nil {
			return nil, closeHeld, conceal(ctx, r.Session, plan, err)
		}
	}
	withCached, releaseRows, err := r.Session.Cache.Use(ctx, bound, settings.Zone.String(), fill)
	return withCached, func() {
		releaseRows()
		closeHeld()
	}, conceal(ctx, r.Session, plan, err)
}

// keep returns a table of the rows that produce gives.
func (r *Runner) keep(schema []types.Field, onDisk bool, produce func(Sink) error) (*columnar.Table, error) {
	return columnar.Build(schema, columnar.Options{Threads: r.Threads, Memory: r.Memory, OnDisk: onDisk}, produce)
}

// FillCache computes those parts of an analysed query that are to be cached, if their rows are not at hand.
func (r *Runner) FillCache(ctx context.Context, plan ir.Plan, settings fn.Settings) error {
	_, release, err := r.useCached(ctx, plan, settings)
	release()
	return err
}
