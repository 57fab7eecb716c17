package serve

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/runtime/exec"
)

// timeSlice is how long a statement keeps its place from a client that has fewer.
const timeSlice = time.Second

// scheduler shares the places in which statements compute among the clients.
type scheduler struct {
	places int
	// pausable is the most memory that paused statements may hold together. They keep it, so with more of it
	// the statements that run in their places would fail where they would succeed alone.
	pausable int64

	mutex sync.Mutex
	jobs  []*job // oldest first
	timer *time.Timer
}

func newScheduler(places int, memoryLimit int64) *scheduler {
	return &scheduler{places: places, pausable: memoryLimit / 16}
}

// job is a statement as the scheduler sees it.
type job struct {
	client *connection
	op     *operation
	gate   exec.Gate
	claim  memory.Claim

	// The scheduler's lock guards the rest.
	state  jobState
	since  time.Time
	paused bool // it is queued because its place was taken
}

type jobState uint8

const (
	queued jobState = iota
	computing
	awaitingClient
)

// add returns the job of a statement, and the context to run it in. Call [scheduler.enter] next.
func (s *scheduler) add(ctx context.Context, client *connection, op *operation) (*job, context.Context) {
	j := &job{client: client, op: op}
	j.claim.Reclaim = func(ctx context.Context, use memory.Use) bool { return s.reclaim(ctx, j, use) }
	s.mutex.Lock()
	defer s.mutex.Unlock()
	j.become(queued)
	s.jobs = append(s.jobs, j)
	return j, exec.WithGate(memory.WithClaim(ctx, &j.claim), &j.gate)
}

func (s *scheduler) remove(j *job) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.jobs = slices.DeleteFunc(s.jobs, func(other *job) bool { return other == j })
	s.schedule()
}

// enter returns once the job has a place.
func (s *scheduler) enter(ctx context.Context, j *job) error {
	s.mutex.Lock()
	if j.state == awaitingClient {
		j.become(queued)
	}
	s.schedule()
	s.mutex.Unlock()
	j.gate.Wait(ctx)
	return context.Cause(ctx)
}

// leave gives up the job's place while it waits for its client.
func (s *scheduler) leave(j *job) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	j.become(awaitingClient)
	s.schedule()
}

func (j *job) become(state jobState) {
	j.paused = j.state == computing && state == queued
	j.state, j.since = state, time.Now()
	if state == queued {
		j.gate.Close()
	} else {
		j.gate.Open()
	}
}

func (s *scheduler) inState(state jobState) []*job {
	return slices.DeleteFunc(slices.Clone(s.jobs), func(j *job) bool { return j.state != state })
}

// schedule fills the free places, and takes from clients that have more than their share. The caller holds the lock.
func (s *scheduler) schedule() {
	for {
		waiting, running := s.inState(queued), s.inState(computing)
		if len(waiting) == 0 {
			return
		}
		shares := map[*connection]int{}
		for _, j := range running {
			shares[j.client]++
		}
		next := nextInLine(waiting, shares)
		if len(running) >= s.places {
			paused := longestBeyond(s.lightEnough(running, next), shares, shares[next.client])
			if paused == nil {
				s.scheduleLater()
				return
			}
			paused.become(queued)
		}
		next.become(computing)
	}
}

// lightEnough returns the running jobs that hold little enough memory to be paused for next.
func (s *scheduler) lightEnough(running []*job, next *job) []*job {
	room := s.pausable
	for _, j := range s.jobs {
		if j.paused && j != next {
			room -= j.held()
		}
	}
	return slices.DeleteFunc(running, func(j *job) bool { return j.held() > max(room, 0) })
}

func (j *job) held() int64 { return j.claim.Held(memory.Tables) + j.claim.Held(memory.Values) }

// nextInLine returns the oldest statement of the client with the fewest places, or among those the one that has waited longest.
func nextInLine(waiting []*job, shares map[*connection]int) *job {
	firsts, seen := []*job{}, map[*connection]bool{}
	for _, j := range waiting {
		if !seen[j.client] {
			seen[j.client] = true
			firsts = append(firsts, j)
		}
	}
	return slices.MinFunc(firsts, func(a, b *job) int { return cmp.Or(shares[a.client]-shares[b.client], a.since.Compare(b.since)) })
}

// longestBeyond returns a job that has had its time slice, of the client with the most places if that is more than share.
func longestBeyond(running []*job, shares map[*connection]int, share int) *job {
	running = slices.DeleteFunc(running, func(j *job) bool { return shares[j.client] <= share || time.Since(j.since) < timeSlice })
	if len(running) == 0 {
		return nil
	}
	return slices.MinFunc(running, func(a, b *job) int { return cmp.Or(shares[b.client]-shares[a.client], a.since.Compare(b.since)) })
}

func (s *scheduler) scheduleLater() {
	if s.timer != nil {
		return
	}
	s.timer = time.AfterFunc(timeSlice/10, func() {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.timer = nil
		s.schedule()
	})
}
