package compute

import (
	"cmp"
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/batch"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/keys"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/reuse"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/program"
)

// ratedFilter is a filter, and how well it has done for one worker lately.
type ratedFilter struct {
	apply        batch.Operator
	optional     bool
	seen, passed int
}

// share returns the part of rows that pass. A filter that has seen few is taken to be good, so that it is tried.
func (f ratedFilter) share() float64 { return float64(f.passed) / float64(f.seen+32) }

const (
	// uselessShare is the part of rows beyond which an optional filter costs more than it saves.
	uselessShare = 0.7
	// reviewInterval is how many batches pass between two reorderings of the filters.
	reviewInterval = 32
)

// Select returns the recipe of a step that runs several filters, the most selective first. keyFilters has an entry for
// each of the step's keys, which is nil where the join has no filter. newCutoffTest is nil unless the rows go to a top-k.
func Select(r *run.Run, step program.Select, keyFilters []*keys.Filter, newCutoffTest func() batch.Operator) run.Recipe {
	ranges := rangeTests(r, step.Ranges)
	return func(w *run.Worker, next batch.Operator) batch.Operator {
		filters := reuse.Make[ratedFilter](&r.Store, len(ranges)+len(step.Tests)+len(step.Keys)+1)[:0]
		for _, test := range ranges {
			filters = append(filters, ratedFilter{apply: test.apply})
		}
		for _, test := range step.Tests {
			filters = append(filters, ratedFilter{apply: Step(r, test)(w, nil)})
		}
		for i, key := range step.Keys {
			if keyFilters[i] != nil {
				filters = append(filters, ratedFilter{apply: keyTest(w, keyFilters[i], key.Slot), optional: !key.Whole})
			}
		}
		if newCutoffTest != nil {
			filters = append(filters, ratedFilter{apply: newCutoffTest()})
		}
		batches := 0
		return func(b *batch.Batch) error {
			batches++
			if batches%reviewInterval == 2 {
				review(filters)
			}
			for i := range filters {
				if err := filters[i].try(b); err != nil {
					return err
				}
			}
			return next.Then(b)
		}
	}
}

func keyTest(w *run.Worker, filter *keys.Filter, slot program.Slot) batch.Operator {
	return func(b *batch.Batch) error {
		key, err := b.Load(slot)
		if err == nil {
			b.Rows = filter.Select(&w.Scratch, key, b.Rows, &b.Kept)
		}
		return err
	}
}

// review puts the best filter first, and lets the counts fade, so that an idle filter is tried again as the data changes.
func review(filters []ratedFilter) {
	slices.SortStableFunc(filters, func(a, b ratedFilter) int { return cmp.Compare(a.share(), b.share()) })
	for i := range filters {
		filters[i].seen = filters[i].seen / 2
		filters[i].passed = filters[i].passed / 2
	}
}

func (f *ratedFilter) try(b *batch.Batch) error {
	if f.optional && f.share() > uselessShare {
		return nil
	}
	f.seen += len(b.Rows)
	err := f.apply.Then(b)
	f.passed += len(b.Rows)
	return err
}
