// Package fair divides the processor among users whose long statements would otherwise crowd out the short ones.
//
// A user's workers run in turns, which are spans of time that it books ahead. Since a turn ends by itself, a worker
// that blocks holds nothing for which another could wait.
package fair

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// short is for how long a statement runs before it needs turns.
	short = 10 * time.Millisecond
	turn  = 4 * time.Millisecond
)

// Pool is some cores that users take in turns. It is safe for concurrent use.
type Pool struct {
	// Cores is how many it has.
	Cores int

	mutex sync.Mutex
	// booked is when all the turns so far will be over, if they keep every core busy.
	booked time.Time
}

// Process is all the cores but one, which stays free for short statements and for the rest of the program.
var Process = sync.OnceValue(func() *Pool { return &Pool{Cores: max(runtime.GOMAXPROCS(0)-1, 1)} })

// book returns the start of a turn for that many workers.
func (p *Pool) book(now time.Time, workers int) time.Time {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.booked.Before(now) {
		p.booked = now
	}
	p.booked = p.booked.Add(turn * time.Duration(min(max(workers, 1), p.Cores)) / time.Duration(p.Cores))
	if start := p.booked.Add(-turn); start.After(now) {
		return start
	}
	return now
}

// User is one of those who share a pool. All of its statements have the same turns, so running more gains it nothing.
// It is safe for concurrent use.
type User struct {
	Pool *Pool

	workers atomic.Int64
	mutex   sync.Mutex
	start   time.Time // of its latest turn
}

// AddWorkers changes the count of the user's workers that are busy.
func (u *User) AddWorkers(n int) { u.workers.Add(int64(n)) }

// Wait returns once a worker of a statement that began at that time may go on, or ctx is done.
func (u *User) Wait(ctx context.Context, began time.Time) {
	now := time.Now()
	if now.Sub(began) < short {
		return
	}
	start := u.turnAt(now)
	if start.Before(now) {
		return
	}
	timer := time.NewTimer(start.Sub(now)) // even with no delay, this lets other goroutines run
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-ctx.Done():
	}
}

// turnAt returns the start of the user's turn that is under way, or else of its next.
func (u *User) turnAt(now time.Time) time.Time {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	if !now.Before(u.start.Add(turn)) {
		u.start = u.Pool.book(now, int(u.workers.Load()))
	}
	return u.start
}
