// Package job is what the benchmark asks of its worker process, and what comes back, both as JSON.
package job

import (
	"time"

	"github.com/sqlc-go/sqlc-go/bench/internal/answer"
	"github.com/sqlc-go/sqlc-go/bench/internal/measure"
)

// Request is one query to run on sqlc-go.
type Request struct {
	SQL     string
	Method  string            // in place of SQL, for a generated package
	Tables  map[string]string // the file of each
	Cached  []string          // the tables to cache before any run
	Engine  string
	Threads int
	Runs    int    // after the first
	Profile string // where to write a CPU profile of those, if anywhere
}

// Result is a query's answer and its costs.
type Result struct {
	Rows        []answer.Row
	First, Warm measure.Times
	PeakMemory  int64

	CachedInMemory, CachedOnDisk int64
}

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
