package files

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// eachAtOnce calls do with each index below count, on that many goroutines. Once a call returns false, no later index is begun.
func eachAtOnce(count, goroutines int, do func(i int) bool) {
	var next atomic.Int64
	work := func() {
		for i := int(next.Add(1) - 1); i < count; i = int(next.Add(1) - 1) {
			if !do(i) {
				next.Store(int64(count))
			}
		}
	}
	var others sync.WaitGroup
	for range min(goroutines, count) - 1 {
		others.Go(work)
	}
	work()
	others.Wait()
}

// callersFor returns how many goroutines are worth starting for that many calls to the system.
func callersFor(calls int) int {
	const leastShare = 32
	return max(min(calls/leastShare, runtime.GOMAXPROCS(0), filesAtOnce), 1)
}
