package serve

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/base/memory"
)

// idleAfter is how long a statement waits for its client before its memory may be taken for another's.
const idleAfter = time.Second

// reclaim ends a statement of another client that holds memory which needy lacks, and reports whether there was one.
func (s *scheduler) reclaim(ctx context.Context, needy *job, use memory.Use) bool {
	victim, unsure := s.evict(ctx, needy, use)
	if unsure {
		pause(ctx, idleAfter)
		victim, _ = s.evict(ctx, needy, use)
	}
	if victim == nil {
		return false
	}
	select {
	case <-victim.op.done:
		return true
	case <-ctx.Done():
		return false
	}
}

// evict cancels the largest statement that is idle, or else of a client that holds more than needy's.
// If there is none, unsure says that one may soon turn out to be idle.
func (s *scheduler) evict(ctx context.Context, needy *job, use memory.Use) (victim *job, unsure bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if ctx.Err() != nil {
		return nil, false // or two statements could end each other
	}
	totals := map[*connection]int64{}
	for _, j := range s.jobs {
		totals[j.client] += j.claim.Held(use)
	}
	var idle, greedy []*job
	for _, j := range s.jobs {
		switch {
		case j.client == needy.client || j.claim.Held(use) == 0:
		case j.state == awaitingClient && time.Since(j.since) >= idleAfter:
			idle = append(idle, j)
		case totals[j.client] > totals[needy.client]:
			greedy = append(greedy, j)
		case j.state == awaitingClient:
			unsure = true
		}
	}
	candidates := idle
	if len(idle) == 0 {
		candidates = greedy
	}
	if len(candidates) == 0 {
		return nil, unsure
	}
	victim = slices.MaxFunc(candidates, func(a, b *job) int { return cmp.Compare(a.claim.Held(use), b.claim.Held(use)) })
	victim.op.cancel(errEvicted)
	return victim, false
}
