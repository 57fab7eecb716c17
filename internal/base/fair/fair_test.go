package fair

import (
	"context"
	"math"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// load is what one user runs.
type load struct{ statements, workers int }

// coresUsed runs each user's statements for a while, and returns how many of its workers ran on average.
func coresUsed(t *testing.T, cores int, loads []load) (used []float64) {
	const batch, while = 100 * time.Microsecond, 2 * time.Second
	ctx, cancel := context.WithTimeout(t.Context(), while)
	defer cancel()
	pool := &Pool{Cores: cores}
	batches := make([]atomic.Int64, len(loads))
	var running sync.WaitGroup
	for i, load := range loads {
		user := pool.NewUser()
		for range load.statements {
			statement := user.Begin()
			statement.AddWorkers(load.workers)
			for range load.workers {
				running.Go(func() {
					for ctx.Err() == nil {
						statement.Wait(ctx)
						time.Sleep(batch)
						batches[i].Add(1)
					}
				})
			}
		}
	}
	running.Wait()
	for i := range batches {
		used = append(used, float64(batches[i].Load())*float64(batch)/float64(while))
	}
	return used
}

func TestUsersGetEqualTurnsAndWaitOnlyIfCoresAreShort(t *testing.T) {
	for _, c := range []struct {
		cores int
		loads []load
		want  []float64
	}{
		{1, []load{{1, 1}}, []float64{1}},
		{1, []load{{8, 1}}, []float64{1}},
		{1, []load{{1, 1}, {8, 1}}, []float64{0.5, 0.5}},
		{1, []load{{1, 1}, {1, 1}, {2, 1}, {3, 1}}, []float64{0.25, 0.25, 0.25, 0.25}},
		{4, []load{{1, 4}, {3, 4}}, []float64{2, 2}},
		{4, []load{{1, 1}, {1, 1}, {1, 2}}, []float64{1, 1, 2}},
		{4, []load{{3, 1}}, []float64{3}},
	} {
		synctest.Test(t, func(t *testing.T) {
			for user, used := range coresUsed(t, c.cores, c.loads) {
				if math.Abs(used-c.want[user]) > 0.1 {
					t.Errorf("on %d cores with %v, user %d had %.2f of them, not %.2f", c.cores, c.loads, user, used, c.want[user])
				}
			}
		})
	}
}
