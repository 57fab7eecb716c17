package program

import (
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Source is where a pipeline's rows come from.
//
//sumtype:decl
type Source interface{ source() }

// Scan reads a bound table.
type Scan struct {
	Table   int
	Columns []types.Field
	// Members have the slots after those of Columns.
	Members []ScanMember
	// Defaults stand in for columns in the files that lack them.
	Defaults []source.Default
	// Filters and the ranges of Keys let the table skip rows. Steps still test them.
	Filters []ScanFilter
	Keys    []KeyFilter
	// Conditions let it skip partitions by the filters that have no such form.
	Conditions []ScanCondition
	// Top, if not empty, says that of the rows that pass the Filters only as many as its sum are wanted.
	Top []Arg
	// TopK is set if the pipeline ends by appending to a Sorter that wants only its top rows.
	TopK *TopK
	// Aggregation is set if the rows go straight to a GroupTable that may not need the values of every column.
	Aggregation *Aggregation
}

// Aggregation says what a GroupTable, and the filters before it, need of a scan.
type Aggregation struct {
	Table StateID
	// Uses has an entry for each column. The scan's Filters do not count as a use.
	Uses []ColumnUse
	// GroupBy lists the columns on which a row's group depends.
	GroupBy []int
	// AllPushed says that nothing but the scan's Filters drops rows.
	AllPushed bool
	// Abridgeable says that there is one group, whose calls are the Counts and the extremes of columns.
	Abridgeable bool
	Counts      []CountOf
}

// ColumnUse is how much a query can tell of a column's values in one group.
type ColumnUse uint8

// Each use includes those before it.
const (
	UsesNulls    ColumnUse = iota // how many are NULL
	UsesExtremes                  // the least and the greatest
	UsesValues
)

// CountOf is a call that counts rows, or those in which a Column, which may be absent, is not NULL.
type CountOf struct {
	Call   int
	Column []int
}

// TopK ties a scan to such a Sorter.
type TopK struct {
	Sorter StateID
	// Position is a further slot that the scan fills, with numbers that ascend in the table's order. It is the last key.
	Position Slot
	// Keys are the scan's slots that can hold the leading keys. Rows that lose on those may be dropped at once.
	Keys []Slot
}

// Gives reports whether a slot is that of a column or a member.
func (s Scan) Gives(slot Slot) bool { return int(slot) < len(s.Columns)+len(s.Members) }

// ScanMember is a source.Member whose sought value is bound when the query runs.
type ScanMember struct {
	Column int
	Path   []int
	Form   source.Form
	Sought []Arg // one, if the form searches
}

// ScanFilter is a source.Filter whose values are bound when the query runs.
type ScanFilter struct {
	Column int
	Op     source.Op
	Values []Arg
	// CastFrom, if set, is the type of Values that become timestamps only once the session time zone is known.
	CastFrom *types.Type
}

// ScanCondition is a source.Condition. A Pipeline that is fed one row of the scan's Columns computes it, in a Slot.
type ScanCondition struct {
	Columns  []int
	Pipeline PipelineID
	Slot     Slot
}

// KeyFilter says that a row is of no use unless the value in Slot is a Key-th key of a JoinTable.
type KeyFilter struct {
	Slot  Slot
	Table StateID
	Key   int
	// Whole says that the rows with one value must be dropped all or not at all, since they are aggregated first.
	Whole bool
}

// Values gives rows of constants.
type Values struct {
	Rows []value.List
}

// Range counts from Start up to End by Step.
type Range struct {
	Start, End, Step Arg
}

// Read gives the rows of a state: a Buffer's or a Sorter's columns; a GroupTable's keys and then its calls' results;
// a JoinTable's columns and then whether each row has found a match.
type Read struct {
	State StateID
}

// Window gives a Sorter's columns, and then the result of each call.
type Window struct {
	Sorter StateID
	Calls  []WindowCall
	// Aggregates are those of the calls. The Leaves pipeline is fed the Sorter's columns and then a group for each row,
	// and adds the row to that group.
	Aggregates []Aggregate
	Leaves     PipelineID
}

// WindowFunc is what a WindowCall computes.
type WindowFunc string

// The window functions, with the fields of WindowCall that each uses.
const (
	RowNumber   WindowFunc = "row_number"
	Rank        WindowFunc = "rank"
	DenseRank   WindowFunc = "dense_rank"
	PercentRank WindowFunc = "percent_rank"
	CumeDist    WindowFunc = "cume_dist"
	Ntile       WindowFunc = "ntile"     // N
	Lead        WindowFunc = "lead"      // Value, N, Default, HasDefault, IgnoreNulls
	NthValue    WindowFunc = "nth_value" // Value, N, IgnoreNulls and the frame
	OverFrame   WindowFunc = "over"      // Aggregate and the frame
)

// WindowCall computes a value for each row from its partition.
type WindowCall struct {
	Func           WindowFunc
	Value, Default int  // columns of the Sorter
	HasDefault     bool // without one it is NULL
	N              int
	// GivenN, if set, holds N.
	GivenN      []Arg
	IgnoreNulls bool
	Aggregate   int
	Start, End  Bound
}

// BoundKind is how one end of a frame is found.
type BoundKind string

// The kinds of bound.
const (
	Unbounded BoundKind = ""
	Rows      BoundKind = "rows"  // Offset rows after the current one
	Peers     BoundKind = "peers" // the rows that sort equal to the current one
	Reach     BoundKind = "reach" // the rows whose column Key sorts equal to the current row's column Edge
)

// Bound is one end of a frame.
type Bound struct {
	Kind   BoundKind
	Offset int
	// GivenOffset, if set, holds Offset.
	GivenOffset []Arg
	Key, Edge   int
}

func (Scan) source()   {}
func (Values) source() {}
func (Range) source()  {}
func (Read) source()   {}
func (Window) source() {}
