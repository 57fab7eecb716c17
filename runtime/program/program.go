// Package program describes a compiled query as plain data: which pipelines run, and what state they share.
// The per-row work is in kernels, which the program refers to by number.
package program

import (
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Program is a query.
type Program struct {
	Output []types.Field
	// Tables names the tables that must be bound, in order.
	Tables []string
	// Params must be bound, in order. Constants are numbered after them.
	Params    []Param
	Constants []value.Cell
	// Derived lists the Constants that are computed when the query starts.
	Derived []Derived
	// Sets lists the array parameters that IN searches. In a ScanFilter, one stands for all its members.
	Sets []Arg
	// Types and Sites are what kernels refer to by number, so that queries that differ only in them share code.
	Types []*types.Type
	Sites []sqlerr.Span

	States    []State
	Pipelines []Pipeline
	Stages    []Stage
}

// Derived is an argument that a Pipeline computes, in a Slot, when it is fed one row. It is NULL if that fails.
type Derived struct {
	Arg      Arg
	Pipeline PipelineID
	Slot     Slot
	// Required makes such a failure the query's.
	Required bool
}

// Indexes into a Program, a Pipeline's slots, and the tables of kernels and aggregates.
type (
	Arg         int // of Params, then Constants
	Site        int
	StateID     int
	PipelineID  int
	Slot        int
	KernelID    int
	AggregateID int
)

// Pipeline passes batches from a source through steps. Each value has a slot; the source's columns have the first.
type Pipeline struct {
	Slots []*types.Type
	// Source is nil if other pipelines feed this one.
	Source Source
	Steps  []Step
	// Serial pipelines have one worker, because the order of their rows matters.
	Serial bool
}

// Stage is a Run or a Repeat. Stages run one after another, unless they overlap.
//
//sumtype:decl
type Stage interface{ stage() }

// Run runs a pipeline to its end, and then frees the states that nothing later reads.
type Run struct {
	Pipeline PipelineID
	Frees    []StateID
	// Overlaps lets it start while the Run before, and any that this overlaps, are still under way.
	Overlaps bool
}

// Repeat is recursion. While the buffer Next has rows, they become those of Work and Body runs.
type Repeat struct {
	Work, Next StateID
	// Setup runs before the first round, if there is one. It fills the join tables that all rounds probe.
	Setup []Stage
	Body  []Stage
	// Local lists the states that start anew in each round.
	Local     []StateID
	MaxRounds int
	Site      Site
}

func (Run) stage()    {}
func (Repeat) stage() {}

// State is how rows affect each other. Workers fill their own parts of it, which are put together when it is first read.
//
//sumtype:decl
type State interface{ state() }

// Buffer keeps rows.
type Buffer struct {
	Columns []*types.Type
}

// JoinTable keeps rows and finds them by their keys.
type JoinTable struct {
	Columns []*types.Type
	Keys    []JoinKey
	// Flagged tables note which of their rows have found a match.
	Flagged bool
	// Padded tables have a row of NULLs for probes that find none.
	Padded bool
	// Partitioned tables divide their rows by key from the start, as any other does once it exceeds the memory limit.
	Partitioned bool
	// Sorted tables get their rows in ascending order of the keys, NULLs first, and search them without hashing.
	Sorted bool
	// Ends, if set, are the columns of the low and the high end of each row's interval; see [Probe.Floor].
	Ends []int
	// Failed, if set, is the column that says that a row's NULL end is one that could not be computed, and so reaches
	// without limit. Otherwise its row has no match.
	Failed []int
	// Branches, if set, are further keys, of which a match has all those of at least one branch.
	Branches [][]JoinKey
	// Wildcards are further key columns, in which a NULL on either side matches every value.
	Wildcards []int
}

// MaxWildcards is the most that a JoinTable may have.
const MaxWildcards = 16

// JoinKey is a column of a JoinTable that a probe must equal.
type JoinKey struct {
	Column   int
	NullSafe bool
}

// GroupTable numbers distinct keys, and keeps the state of each call for each of them.
// With no keys it has exactly one group.
type GroupTable struct {
	Keys  []*types.Type
	Calls []Aggregate
	// Partial tables give all of a group's states as one value, in place of the results, for a Merge in another process.
	Partial bool
	// Types are those that such states may point to. The two tables list the same.
	Types []*types.Type
	// Join, if set, lets a row's match in a join stand for its keys.
	Join *GroupJoin
}

// GroupJoin says that a GroupTable's keys are Columns of a JoinTable, and include all the keys of that.
// If no two of its rows have the same keys, each is a group of its own.
type GroupJoin struct {
	Table   StateID
	Columns []int
}

// Aggregate is a call of an aggregate function.
type Aggregate struct {
	ID   AggregateID
	Type *types.Type
	// Result is the type of the vector that takes the result, which may be packed or widened.
	Result *types.Type
	Try    bool
	Site   Site
}

// Sorter keeps rows and gives them back in order.
type Sorter struct {
	Columns []*types.Type
	Keys    []SortKey
	// Partitions is how many leading keys divide the rows for a window.
	Partitions int
	// Top, if not empty, says that only as many rows as its sum are wanted.
	Top []Arg
	// Leaders, unless it is 0, lets the sorter drop any row that sorts after that many others of its partition.
	// With DenseLeaders, those that tie count as one.
	Leaders      int
	DenseLeaders bool
}

// SortKey is a column of a Sorter and its direction.
type SortKey struct {
	Column                 int
	Descending, NullsFirst bool
	// Choice, if set, makes it a key only in the runs in which that is the value of Param.
	Param  Arg
	Choice string
}

// Counter is how many rows have reached a Limit.
type Counter struct{}

func (Buffer) state()     {}
func (JoinTable) state()  {}
func (GroupTable) state() {}
func (Sorter) state()     {}
func (Counter) state()    {}
