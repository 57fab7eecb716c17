package job

import (
	"time"

	"github.com/sqlc-go/sqlc-go/bench/internal/measure"
)

// Structs is what the program in testdata/structs measures, on one thread.
type Structs struct {
	// ByName and ByNumber filter a million structs and group them by a string, and by an integer.
	ByName, ByNumber struct{ Query, Loop measure.Times }
	// Small is the time of SmallRuns runs of a query over 100 rows.
	Small measure.Times
	// SmallMedian is the median of such runs, each timed alone.
	SmallMedian time.Duration
	// Call is the time of a query that sums a Go function of each number below Calls, and Sum its answer.
	Call measure.Times
	Sum  int64
}

// How often Structs does each thing.
const (
	SmallRuns = 1000
	Calls     = 5_000_000
)

// Score is the function that both engines call.
func Score(n int64) int64 { return n*n%1000 + 1 }
