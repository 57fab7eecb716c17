// Package job is what the benchmark asks of its worker process, and what comes back, both as JSON.
package job

import (
	"github.com/sqlc-go/sqlc-go/bench/internal/answer"
	"github.com/sqlc-go/sqlc-go/bench/internal/measure"
)

// Request is one query to run on sqlc-go.
type Request struct {
	SQL     string
	Tables  map[string]string // the Parquet file of each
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
}
