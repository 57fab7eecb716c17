// Package fair divides the processor among users whose long statements would otherwise crowd out the short ones.
//
// A statement's workers run in turns, which are spans of time that its user books ahead. Since a turn ends by itself, a worker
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

// cost is for how long a turn of that many workers would keep all the cores busy.
func (p *Pool) cost(workers int) time.Duration {
	return turn * time.Duration(min(max(workers, 1), p.Cores)) / time.Duration(p.Cores)
}

// book returns the start of a turn for that many workers.
func (p *Pool) book(now time.Time, workers int) time.Time {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.booked.Before(now) {
		p.booked = now
	}
	p.booked = p.booked.Add(p.cost(workers))
	if start := p.booked.Add(-turn); start.After(now) {
		return start
	}
	return now
}

// User is one of those who share a pool. It books one turn at a time, for its statements in the order in which they ask,
// so running more of them gains it nothing. It is safe for concurrent use.
type User struct {
	pool    *Pool
	booking gate
	// next is when it has had its share of the last turn that it booked.
	next time.Time
}

// NewUser returns a user of the pool.
func (p *Pool) NewUser() *User { return &User{pool: p, booking: newGate()} }

// book returns the start of the user's next turn. Call it no earlier than next.
func (u *User) book(now time.Time, workers int) time.Time {
	start := u.pool.book(now, workers)
	u.next = start.Add(u.pool.cost(workers))
	return start
}

// Statement is some workers that have their turns together. It is safe for concurrent use.
type Statement struct {
	user    *User
	began   time.Time
	workers atomic.Int64
	asking  gate
	// until is for how long after it began it may run.
	until atomic.Int64
}

// Begin returns a statement of the user's that starts now.
func (u *User) Begin() *Statement {
	s := &Statement{user: u, began: time.Now(), asking: newGate()}
	s.until.Store(int64(short))
	return s
}

// AddWorkers changes the count of the workers that are busy.
func (s *Statement) AddWorkers(n int) { s.workers.Add(int64(n)) }

func (s *Statement) mayRun() bool { return time.Since(s.began) < time.Duration(s.until.Load()) }

// Wait returns once a worker may go on, or ctx is done.
func (s *Statement) Wait(ctx context.Context) {
	if s.mayRun() || !s.asking.enter(ctx) {
		return
	}
	defer s.asking.leave()
	if s.mayRun() || !s.user.booking.enter(ctx) {
		return
	}
	defer s.user.booking.leave()
	sleepUntil(ctx, s.user.next)
	if ctx.Err() != nil {
		return
	}
	start := s.user.book(time.Now(), int(s.workers.Load()))
	sleepUntil(ctx, start)
	s.until.Store(int64(start.Add(turn).Sub(s.began)))
}

// sleepUntil lets other goroutines run, even if the moment has passed.
func sleepUntil(ctx context.Context, moment time.Time) {
	delay := time.Until(moment)
	if delay <= 0 {
		runtime.Gosched()
		return
	}
	timer := time.NewTimer(delay)
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-ctx.Done():
	}
}

// gate is a lock that lets its waiters in by order, and for which they can give up waiting.
type gate chan struct{}

func newGate() gate { return make(gate, 1) }

func (g gate) enter(ctx context.Context) bool {
	select {
	case g <- struct{}{}:
		return true
	case <-ctx.Done():
		return false
	}
}

func (g gate) leave() { <-g }
