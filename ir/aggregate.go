package ir

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// AggregateCall folds a group's rows into a value. After analysis it stands only in an [Aggregate] or a [WindowCall].
type AggregateCall struct {
	Span
	Func     *Function
	Args     []Expr
	Filter   Expr // nil, or the condition that a row must meet before Args are evaluated
	Distinct bool
	T        *types.Type
}

// SortKey is one term of an ordering.
type SortKey struct {
	Expr       Expr
	Descending bool
	NullsFirst bool
}

// WindowFunc is what a WindowCall computes.
type WindowFunc = program.WindowFunc

// The window functions, with their arguments. Counts and offsets are integers: literals, or what [AwaitsParams].
const (
	RowNumber   = program.RowNumber
	Rank        = program.Rank
	DenseRank   = program.DenseRank
	PercentRank = program.PercentRank
	CumeDist    = program.CumeDist
	Ntile       = program.Ntile     // buckets
	Lead        = program.Lead      // value, offset, default; lag has a negative offset
	NthValue    = program.NthValue  // value, n
	OverFrame   = program.OverFrame // an AggregateCall
)

// BoundKind is how one end of a frame is found.
type BoundKind uint8

// The kinds of bound.
const (
	Unbounded BoundKind = iota
	CurrentRow
	Offset
)

// Bound is one end of a frame.
type Bound struct {
	Kind BoundKind
	// Offset, in a ROWS frame, is such an integer, which is negative for PRECEDING. In a RANGE frame it computes from the
	// current row the value of the only sort key at which the frame ends, such as k - 5, in a type that the key casts to.
	Offset Expr
}

// Frame is the rows that a window function sees.
type Frame struct {
	Range      bool
	Start, End Bound
}

// WindowCall computes a value from a row's partition. It stands only in a [Window], which orders the partition.
type WindowCall struct {
	Span
	Func        WindowFunc
	Args        []Expr
	IgnoreNulls bool
	Frame       Frame
	T           *types.Type
}

func (e *AggregateCall) Type() *types.Type { return e.T }
func (e *WindowCall) Type() *types.Type    { return e.T }

func (e *AggregateCall) Children() []Expr { return appendPresent(e.Args, e.Filter) }

func (e *WindowCall) Children() []Expr {
	return appendPresent(e.Args, e.Frame.Start.Offset, e.Frame.End.Offset)
}

func (e *AggregateCall) WithChildren(c []Expr) Expr {
	call := *e
	call.Args = takePresent(c, len(e.Args), &call.Filter)
	return &call
}

func (e *WindowCall) WithChildren(c []Expr) Expr {
	call := *e
	call.Args = takePresent(c, len(e.Args), &call.Frame.Start.Offset, &call.Frame.End.Offset)
	return &call
}

func appendPresent(exprs []Expr, optional ...Expr) []Expr {
	for _, e := range optional {
		if e != nil {
			exprs = append(slices.Clip(exprs), e)
		}
	}
	return exprs
}

// takePresent undoes appendPresent: it returns the first n of exprs, and assigns the rest to the fields in use.
func takePresent(exprs []Expr, n int, optional ...*Expr) []Expr {
	rest := exprs[n:]
	for _, field := range optional {
		if *field != nil {
			*field, rest = rest[0], rest[1:]
		}
	}
	return exprs[:n:n]
}
