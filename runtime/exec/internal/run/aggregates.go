package run

import (
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/keys"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/kernel"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// NewAccumulators returns an empty set of states for each call.
func (r *Run) NewAccumulators(calls []program.Aggregate) []kernel.Accumulators {
	accumulators := make([]kernel.Accumulators, len(calls))
	for i, call := range calls {
		accumulators[i] = r.Aggregates[call.ID]()
	}
	return accumulators
}

// Results sets each of the given rows i to the result of the state ids[i].
func (r *Run) Results(
	call program.Aggregate, states kernel.Accumulators, cx *fn.Context, into *vector.Vector, rows []vector.Row, ids *keys.IDs,
) error {
	defer r.BlameForMemory(call.Site)
	if err := states.Results(cx, call.Type, call.Try, into, rows, ids); err != nil {
		return r.ErrorAt(call.Site, err)
	}
	return nil
}
