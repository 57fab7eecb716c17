package group

import (
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/batch"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/reuse"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// GroupStep returns the recipe of the step that finds each row's group. The steps after it update the states.
func (t *Table) GroupStep(id program.PipelineID, at int, step program.Group) run.Recipe {
	byMatch := t.joined != nil
	if byMatch {
		step.Keys = step.Match
		step.Determinants = nil
	}
	step.Match = nil
	t.deferrals = reuse.Fact(&t.Run.Store, stepKey{id, at, byMatch}, func() *deferrals { return t.newDeferrals(id, at, step) })
	return func(w *run.Worker, next batch.Operator) batch.Operator {
		g := newGrouper(w, step, next)
		return func(b *batch.Batch) error {
			if t.defers(w, len(b.Rows)) {
				return t.deferRows(g, b)
			}
			part, err := t.ready(w, len(b.Rows))
			if err != nil {
				return err
			}
			return g.addTo(part, b)
		}
	}
}

// MergeStep returns the recipe of a step that merges the encoded states of a partial aggregation into their groups.
func (t *Table) MergeStep(step program.Merge) run.Recipe {
	return func(w *run.Worker, _ batch.Operator) batch.Operator {
		decoder := t.newDecoder()
		return func(b *batch.Batch) error {
			if err := b.LoadInto(nil, []program.Slot{step.States, step.Group}); err != nil {
				return err
			}
			encoded := b.Vectors[step.States]
			into := t.partials[w.Index].open
			if t.ownsMemory() {
				into.heap += encoded.StringBytes(b.Rows)
			}
			return decoder.merge(&b.Context, into.calls, vector.Values[int32](b.Vectors[step.Group]), encoded, b.Rows)
		}
	}
}

// grouper is one worker's form of a Group step.
type grouper struct {
	program.Group
	worker             *run.Worker
	keys, determinants []*vector.Vector
	next               batch.Operator
}

func newGrouper(w *run.Worker, step program.Group, next batch.Operator) *grouper {
	return reuse.Copy(&w.Run.Store, grouper{step, w, w.Vectors(len(step.Keys)), w.Vectors(len(step.Determinants)), next})
}

// addTo finds the rows' groups in part, and has the later steps add the rows to their states.
func (g *grouper) addTo(part *groups, b *batch.Batch) error {
	if err := run.FirstError(b.LoadInto(g.keys, g.Keys), b.LoadInto(g.determinants, g.Determinants)); err != nil {
		return err
	}
	b.AdmitKeys(g.keys)
	part.add(g.worker, g.keys, g.determinants, b.Rows, vector.Values[int32](b.Write(g.Out)))
	b.States = part.states
	retained := b.Context.Retained
	err := g.next.Then(b)
	part.heap += b.Context.Retained - retained
	return err
}

// stepKey is the place of a Group step, and the form that it takes.
type stepKey struct {
	pipeline program.PipelineID
	at       int
	byMatch  bool
}
