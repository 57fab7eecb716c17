package exec

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/base/tally"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/buffer"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/reuse"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// scheduler runs a query's stages once, and owns the states that they share.
type scheduler struct {
	*run.Run
	query     *Query
	tables    []source.Table
	snapshots source.Snapshots // of the tables
	sink      Sink
	profile   *Profile
	meter     *Meter       // nil if nobody watches
	tally     *tally.Tally // likewise
	share     *Share
	states    []run.State

	// badArgument is why a required argument could not be derived. That stops a run, but not a look at its scans.
	badArgument error

	storageZone *time.Location // see [Options]

	hidesFiles bool // see [Options]
	sinkFailed bool // the failure is the sink's
	watched    bool // a goroutine may yet tell the run that its context is done
}

// newScheduler returns an empty scheduler of q, with the memory of an earlier run if there is one.
func (q *Query) newScheduler() *scheduler {
	s, ok := q.runs.Get().(*scheduler)
	if !ok {
		s = &scheduler{Run: run.New(), query: q}
	}
	s.Program = q.Program
	s.Closures = q.Closures
	s.Kernels = &q.kernels
	s.Aggregates = q.aggregates
	s.states = reuse.Make[run.State](&s.Store, len(q.Program.States))
	return s
}

// retire gives a run that has ended to its query. After a failure it does not, since scratch space may be half written,
// unless the sink alone has stopped a run that had no other worker to interrupt.
func (s *scheduler) retire(err error) {
	if s.watched || err != nil && (!s.sinkFailed || s.Store.Abandoned()) {
		return
	}
	s.Recycle()
	*s = scheduler{Run: s.Run, query: s.query}
	s.query.runs.Put(s)
}

// do does all the work of a run, and clears up. outer is the caller's context.
func (s *scheduler) do(outer context.Context, work func(*scheduler) error) (err error) {
	defer s.Cancel(nil)
	if outer.Err() != nil {
		return context.Cause(outer)
	}
	if pauser := gateOf(s.Context); pauser != nil {
		s.Pauser = pauser
	}
	if outer.Done() != nil {
		stop := context.AfterFunc(outer, func() { s.Fail(context.Cause(outer)) })
		defer func() { s.watched = !stop() }()
	}
	defer func() {
		if err != nil && outer.Err() != nil {
			err = context.Cause(outer) // a source may have noticed first, and put it in its own words
		}
	}()
	defer s.snapshots.Close()
	defer s.resetAll()
	defer s.DismissWorkers()
	defer run.RecoverTo(&err)
	s.sortSets()
	if err := s.deriveArgs(); err != nil {
		return err
	}
	return s.search(outer, work(s))
}

func (s *scheduler) runStages() (err error) {
	if s.badArgument != nil {
		return s.badArgument
	}
	s.tables, err = s.bind(&s.snapshots)
	if err != nil {
		return err
	}
	_, err = s.stages(s.Program.Stages)
	return err
}

// stages runs each stage, and returns the limit, if any, by which the last one ended.
func (s *scheduler) stages(stages []program.Stage) (satisfied *limitReached, err error) {
	for at := 0; at < len(stages); {
		together := stages[at : at+1+s.overlapping(stages[at:])]
		at += len(together)
		s.meter.startStage(at-1, len(stages))
		switch stage := together[0].(type) {
		case program.Run:
			err = s.pipelines(together)
		case program.Repeat:
			err = s.repeat(stage)
		}
		satisfied, _ = errors.AsType[*limitReached](err)
		if err != nil && satisfied == nil {
			return nil, err
		}
	}
	return satisfied, nil
}

// pipelines runs one Run, or several that overlap.
func (s *scheduler) pipelines(runs []program.Stage) error {
	last := runs[len(runs)-1].(program.Run)
	err := s.runFlows(runs)
	s.reset(last.Frees...) // one that frees anything is not overlapped
	s.shedVectors()
	s.Store.Weigh()
	return err
}

func (s *scheduler) repeat(loop program.Repeat) error {
	for round := 1; ; round++ {
		s.reset(loop.Work)
		s.states[loop.Work] = s.state(loop.Next)
		s.states[loop.Next] = nil
		if s.state(loop.Work).(*buffer.Buffer).IsEmpty() {
			return nil
		}
		if round > loop.MaxRounds {
			return sqlerr.New("RECURSION_LEVEL_LIMIT_EXCEEDED", "the recursion has not ended after %d levels", loop.MaxRounds).
				At(s.Program.Sites[loop.Site]).Suggest("raise the limit with MAX RECURSION LEVEL")
		}
		if round == 1 {
			if _, err := s.stages(loop.Setup); err != nil {
				return err
			}
		}
		satisfied, err := s.stages(loop.Body)
		if err != nil || satisfied != nil && !slices.Contains(loop.Local, satisfied.counter) { // a limit in the step ends only its round
			return err
		}
		s.reset(loop.Local...)
	}
}
