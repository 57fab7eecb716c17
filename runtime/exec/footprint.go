package exec

import (
	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Whatever its rows, each worker has a vector for each slot. That is nothing to most queries, and most of the memory
// of one with hundreds of columns or operators.

const (
	// smallFootprint is the bytes of vectors that go uncounted, and that a worker keeps for its next pipeline or run.
	smallFootprint = 8 << 20
	// workerBytes is about what a worker takes besides its vectors: the blocks that it is about to spill, and a reader.
	workerBytes = 4 << 20
	// leastFootprint is the bytes of vectors that any limit allows one worker.
	leastFootprint = 128 << 20
)

// vectorBytes returns the size of a vector for each slot, with its NULL flags.
func vectorBytes(slots []*types.Type) (bytes int64) {
	const stringHeader = 16
	for _, t := range slots {
		width := t.Layout().Width()
		if width == 0 {
			width = stringHeader
		}
		bytes += int64(width+1) * vector.Size
	}
	return bytes
}

// footprint returns the bytes of one worker's vectors for the flow.
func (f *flow) footprint() (bytes int64) {
	for fed := f.feeds; fed != nil; fed = fed.earlier {
		bytes += vectorBytes(f.Program.Pipelines[fed.id].Slots)
	}
	return bytes
}

// admitWorkers returns how many of the workers that are wanted fit a quarter of the limit, if each has vectors of
// that many bytes, and charges those to account.
func (s *scheduler) admitWorkers(wanted int, each int64, account *memory.Account) int {
	wanted = min(wanted, s.Threads())
	workers := min(wanted, max(int(s.Memory.Cap(int64(wanted)*(each+workerBytes))/(each+workerBytes)), 1))
	all := int64(workers) * each
	if all > smallFootprint {
		account.Hold(int(all))
	}
	s.LingeringBytes += all
	return workers
}

// shedVectors frees the workers' vectors between two pipelines, once they or the dead states that they point into matter.
func (s *scheduler) shedVectors() {
	if s.LingeringBytes <= smallFootprint {
		return
	}
	s.LingeringBytes = 0
	s.Store.Abandon()
	s.ShedBatches()
}
