package fair

import (
	"math"
	"testing"
	"time"
)

// shares runs users with these numbers of workers on a simulated clock, and returns the part of the time that each was in a turn.
func shares(cores int, workers ...int) (parts []float64) {
	const step, steps = 100 * time.Microsecond, 100_000
	pool := &Pool{Cores: cores}
	users := make([]User, len(workers))
	parts = make([]float64, len(workers))
	for i := range users {
		users[i].Pool = pool
		users[i].AddWorkers(workers[i])
	}
	now := time.Unix(0, 0)
	for range steps {
		for i := range users {
			if !users[i].turnAt(now).After(now) {
				parts[i] += 1.0 / steps
			}
		}
		now = now.Add(step)
	}
	return parts
}

func TestUsersGetEqualTurnsAndWaitOnlyIfCoresAreShort(t *testing.T) {
	for _, c := range []struct {
		cores   int
		workers []int
		want    float64
	}{
		{1, []int{1}, 1},
		{1, []int{1, 1, 1, 1}, 0.25},
		{4, []int{4, 400}, 0.5},
		{4, []int{1, 1, 2}, 1},
		{4, []int{2, 2, 2, 2}, 0.5},
	} {
		for user, part := range shares(c.cores, c.workers...) {
			if math.Abs(part-c.want) > 0.03 {
				t.Errorf("on %d cores with workers %v, user %d ran for %.2f of the time, not %.2f", c.cores, c.workers, user, part, c.want)
			}
		}
	}
}
