package exec

import (
	"sync/atomic"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/source"
)

// overlapping returns how many stages after the first start before that has ended. A profile times each by itself.
func (s *scheduler) overlapping(stages []program.Stage) (n int) {
	if s.Threads() == 1 || s.profile != nil {
		return 0
	}
	for ; n+1 < len(stages); n++ {
		next, ok := stages[n+1].(program.Run)
		if !ok || !next.Overlaps {
			break
		}
		before := s.Program.Pipelines[stages[n].(program.Run).Pipeline]
		if _, ok := s.tables[before.Source.(program.Scan).Table].(source.Independent); !ok {
			break
		}
	}
	return n
}

// driveAll reads the sources of flows that share no state. A worker that finds no split of one left goes on to the next,
// so that small tables are read side by side.
func (s *scheduler) driveAll(flows []*flow) error {
	splits := 0
	footprint := int64(0)
	for _, f := range flows {
		splits += f.in.Splits
		footprint += f.footprint()
	}
	vectors := s.NewAccount()
	defer vectors.Release()
	workers := s.admitWorkers(splits, footprint, &vectors)
	s.meter.expect(splits)
	taken := make([]atomic.Int64, len(flows))
	return s.OnWorkers(workers, func(w *run.Worker) error {
		for i, f := range flows {
			if int(taken[i].Load()) >= f.in.Splits {
				continue
			}
			if err := f.takeSplits(w, f.in, f.steps, &taken[i]); err != nil {
				return err
			}
		}
		return nil
	})
}
