// Package pool is the worker pool of one run: the goroutines that do its parallel phases.
package pool

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// A query has many parallel phases, and some are shorter than the time that an idle core takes to wake. So a goroutine
// that has done its part of one stays awake for a moment, in case there is another.

// spinTime is about what waking a core costs in a virtual machine, a few times over.
const spinTime = 300 * time.Microsecond

// phase is some work for each of several workers.
type phase struct {
	work    func(worker int)
	workers int32
	// taken counts the workers whose work has been started, and done those whose work has ended.
	taken, done atomic.Int32
	finished    sync.WaitGroup
}

// help does work that nobody has started, until there is none.
func (p *phase) help() {
	for worker := p.taken.Add(1) - 1; worker < p.workers; worker = p.taken.Add(1) - 1 {
		p.perform(int(worker))
	}
}

func (p *phase) perform(worker int) {
	defer p.finished.Done()
	defer p.done.Add(1)
	p.work(worker)
}

// Pool is the goroutines that help one run. Only the run's own goroutine calls its methods.
type Pool struct {
	current atomic.Pointer[phase]
	waiting atomic.Int32 // how many goroutines are looking for a phase
	over    atomic.Bool
}

// Run calls work(0) on this goroutine, and work(1) to work(workers-1) on any, and returns when all have.
func (s *Pool) Run(workers int, work func(worker int)) {
	p := &phase{work: work, workers: int32(workers)}
	p.taken.Store(1)
	p.finished.Add(workers)
	s.current.Store(p)
	for range workers - 1 - int(s.waiting.Load()) {
		go s.serve(p)
	}
	p.perform(0)
	p.help()
	spinUntil(func() bool { return p.done.Load() == p.workers })
	p.finished.Wait()
}

func (s *Pool) serve(p *phase) {
	for {
		p.help()
		s.waiting.Add(1)
		spinUntil(func() bool { return s.current.Load() != p || s.over.Load() })
		s.waiting.Add(-1)
		// A phase that has counted on this goroutine was stored before that, so it is seen now.
		next := s.current.Load()
		if next == p {
			return
		}
		p = next
	}
}

// Dismiss ends the waiting.
func (s *Pool) Dismiss() { s.over.Store(true) }

// spinUntil returns when a condition holds, or after the standby time. Any other goroutine may have the core meanwhile.
func spinUntil(holds func() bool) {
	for start := time.Now(); !holds() && time.Since(start) < spinTime; {
		runtime.Gosched()
	}
}
