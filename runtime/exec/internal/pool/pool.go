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
func (ph *phase) help() {
	for worker := ph.taken.Add(1) - 1; worker < ph.workers; worker = ph.taken.Add(1) - 1 {
		ph.perform(int(worker))
	}
}

func (ph *phase) perform(worker int) {
	defer ph.finished.Done()
	defer ph.done.Add(1)
	ph.work(worker)
}

// Pool is the goroutines that help one run. Only the run's own goroutine calls its methods.
type Pool struct {
	current atomic.Pointer[phase]
	waiting atomic.Int32 // how many goroutines are looking for a phase
	over    atomic.Bool
}

// Run calls work(0) on this goroutine, and work(1) to work(workers-1) on any, and returns when all have.
func (p *Pool) Run(workers int, work func(worker int)) {
	ph := &phase{work: work, workers: int32(workers)}
	ph.taken.Store(1)
	ph.finished.Add(workers)
	p.current.Store(ph)
	for range workers - 1 - int(p.waiting.Load()) {
		go p.serve(ph)
	}
	ph.perform(0)
	ph.help()
	spinUntil(func() bool { return ph.done.Load() == ph.workers })
	ph.finished.Wait()
}

func (p *Pool) serve(ph *phase) {
	for {
		ph.help()
		p.waiting.Add(1)
		spinUntil(func() bool { return p.current.Load() != ph || p.over.Load() })
		p.waiting.Add(-1)
		// A phase that has counted on this goroutine was stored before that, so it is seen now.
		next := p.current.Load()
		if next == ph {
			return
		}
		ph = next
	}
}

// Dismiss ends the waiting.
func (p *Pool) Dismiss() { p.over.Store(true) }

// spinUntil returns when a condition holds, or after spinTime. Any other goroutine may have the core meanwhile.
func spinUntil(holds func() bool) {
	for start := time.Now(); !holds() && time.Since(start) < spinTime; {
		runtime.Gosched()
	}
}
