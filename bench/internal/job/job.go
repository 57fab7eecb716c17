// Package job is how the benchmark talks to a worker, which is a process that runs one engine. It writes a [Setup] and
// then any number of [Request]s, each as a line of JSON, and reads a [Reply] to each. A worker that fails says why on
// standard error, and exits.
package job

import (
	"strings"

	"github.com/sqlc-go/sqlc-go/bench/internal/answer"
	"github.com/sqlc-go/sqlc-go/bench/internal/measure"
)

// Setup is what a worker readies before any query.
type Setup struct {
	Tables  map[string]string // the file of each
	Cached  bool
	Threads int

	// Master, if set, has Spark use that cluster.
	Master, ExecutorMemory string

	// The rest are for sqlc-go.
	Engine      string
	MemoryLimit int64
	// NonANSI puts a session of sqlc-go in that mode.
	NonANSI    bool
	ProfileDir string // where to write a CPU profile of each query's warm runs, if anywhere
}

// Query is a query of a suite.
type Query struct {
	Name, SQL string
	// InDuckDB, if set, is the query as DuckDB's users would write it.
	InDuckDB string
	// Differs says that DuckDB does like work for another answer, so that the two are not compared.
	Differs bool
	// Every, if set, keeps only the first of each so many rows of a result that is too large to hold.
	Every int
}

// Method is the query's name in a generated package.
func (q Query) Method() string { return strings.ToUpper(strings.ReplaceAll(q.Name, "_", "")) }

// Step is a part of the measuring of a query.
type Step string

// The steps, in order.
const (
	Begin  Step = "begin"  // run it for the first time
	Repeat Step = "repeat" // run it again
	End    Step = "end"    // give the last run's rows, and the peak memory since Begin
	Plan   Step = "plan"   // take it from text to pipelines, and no further
)

// Request asks for one step.
type Request struct {
	Step  Step
	Query Query
}

// Reply holds what a step, or the setup, has measured.
type Reply struct {
	Took       measure.Times
	Rows       []answer.Row
	PeakMemory int64

	CachedInMemory, CachedOnDisk int64
}
