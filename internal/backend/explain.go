package backend

import (
	"cmp"
	"context"
	"time"

	"github.com/sqlc-go/sqlc-go/gen/lower"
	"github.com/sqlc-go/sqlc-go/internal/compile"
	"github.com/sqlc-go/sqlc-go/internal/coordinator"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/optimize/distribute"
	"github.com/sqlc-go/sqlc-go/runtime/exec"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// Explain shows an analysed query or write as it stands after a stage of the compiler.
func (r *Runner) Explain(ctx context.Context, plan ir.Plan, settings fn.Settings, stage compile.Stage) (string, error) {
	write, isWrite := plan.(*ir.Write)
	switch {
	case isWrite && stage == compile.Measured:
		return "", sqlerr.New("UNSUPPORTED_FEATURE", "EXPLAIN ANALYZE would carry out this write").Suggest("measure its query alone")
	case stage == compile.Measured:
		return r.measure(ctx, plan, settings, compile.Measurement.Text)
	case isWrite:
		plan = write.Input
	}
	if stage != compile.Analyzed {
		plan = r.Session.Cache.Outline(plan, settings.Zone.String())
	}
	plan, err := shownTo(r.Session, plan)
	if err != nil {
		return "", err
	}
	if stage == compile.Pipelines || stage == compile.GoSource {
		return r.explainCode(ctx, plan, settings, stage)
	}
	plan, err = r.Compiler.Plan(ctx, plan, settings, stage)
	if err != nil {
		return "", conceal(ctx, r.Session, ir.OneRow(), err)
	}
	if stage == compile.Distributed || stage == compile.Physical && r.cluster != nil {
		stages, err := cutStages(plan, cmp.Or(r.Cluster, &coordinator.Defaults), r.Session.Settings)
		if isWrite {
			return write.Format(new(ir.Printer)) + "\n" + distribute.Explain(stages), err
		}
		return distribute.Explain(stages), err
	}
	shown := plan
	if isWrite {
		shown = write.WithChildren([]ir.Plan{plan})
	}
	if stage != compile.Physical || r.Session.IsConfined() { // what sources say may name their paths and servers
		return ir.Explain(shown), nil
	}
	notes, err := r.Compiler.ExplainScans(ctx, plan, settings)
	if r.Kind == Auto {
		notes += r.tiers.note(ctx)
	}
	return ir.Explain(shown) + notes, err
}

func (r *Runner) explainCode(ctx context.Context, plan ir.Plan, settings fn.Settings, stage compile.Stage) (string, error) {
	q, err := r.Compiler.Lower(ctx, plan, settings, lower.Options{})
	if err != nil {
		return "", err
	}
	if stage == compile.Pipelines {
		return pipeline.Explain(q), nil
	}
	if r.Session.IsGuest() {
		clear(q.Program.Sites) // one in a shared function would bring the whole script that made it
	}
	return compile.ExplainGo(ctx, q)
}

// measure runs a query, drops its rows, and shows what it did.
func (r *Runner) measure(ctx context.Context, plan ir.Plan, settings fn.Settings, show func(compile.Measurement) string) (string, error) {
	if r.Kind == Binary {
		return "", sqlerr.New("UNSUPPORTED_FEATURE", "the binary engine cannot measure a query").Suggest("use the plugin engine")
	}
	if err := checkMeasurable(r.Session, plan); err != nil {
		return "", err
	}
	if r.cluster.isRehearsing() {
		return "", r.cluster.rehearse(ctx, plan, settings, nil)
	}
	plan, release, err := r.useCached(ctx, plan, settings)
	defer release()
	if err != nil {
		return "", err
	}
	staged, err := r.cluster.compile(ctx, plan, settings)
	if err != nil {
		return "", err
	}
	if staged != nil {
		return r.cluster.measure(ctx, staged)
	}
	q, err := r.Compiler.Lower(ctx, plan, settings, lower.Options{LiftLiterals: true, CountRows: true})
	if err != nil {
		return "", err
	}
	compiled, err := r.load(ctx, q)
	if err != nil {
		return "", err
	}
	compiled.profile = exec.NewProfile(q.Program, len(q.Operators))
	start := time.Now()
	if err := r.run(ctx, compiled, nil, settings, Discard); err != nil {
		return "", conceal(ctx, r.Session, plan, err)
	}
	return show(compile.Measurement{Query: q, Profile: compiled.profile, Took: time.Since(start)}), nil
}
