package exec

import (
	"sync/atomic"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/batch"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/program"
)

// Profile is what one run did.
type Profile struct {
	// Rows has a counter for each program.Count.
	Rows []atomic.Int64
	// Times holds how long each pipeline took, with those that it feeds and with finishing the states that it reads.
	Times []time.Duration
	// Spilled is the bytes that states wrote to disk.
	Spilled int64
}

// NewProfile returns an empty profile for a program with that many counters.
func NewProfile(p *program.Program, counters int) *Profile {
	return &Profile{Rows: make([]atomic.Int64, counters), Times: make([]time.Duration, len(p.Pipelines))}
}

func (p *Profile) time(id program.PipelineID, start time.Time) { p.Times[id] += time.Since(start) }

func (f *flow) count(step program.Count) run.Recipe {
	return func(_ *run.Worker, next batch.Operator) batch.Operator {
		return func(b *batch.Batch) error {
			f.profile.Rows[step.Counter].Add(int64(len(b.Rows)))
			return next.Then(b)
		}
	}
}
