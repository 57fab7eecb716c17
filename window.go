package sqlcgo

import (
	"math"

	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/caller"
	"github.com/sqlc-go/sqlc-go/ir"
)

// WindowSpec says which rows a function sees under [Column.Over]. It is immutable.
type WindowSpec struct{ window syntax.Window }

// The ends of a frame. Any other number is an offset from the current row, and negative before it.
const (
	UnboundedPreceding int64 = math.MinInt64
	CurrentRow         int64 = 0
	UnboundedFollowing int64 = math.MaxInt64
)

// Window returns the window of all rows.
func Window() WindowSpec { return WindowSpec{} }

// PartitionBy keeps to the rows that have the same values as the current one.
func (w WindowSpec) PartitionBy(columns ...ColumnOrName) WindowSpec {
	w.window.PartitionBy = exprsOf(columns, named)
	return w
}

// OrderBy orders the rows. Unless a frame is given, that ends at the last row that ties with the current one.
func (w WindowSpec) OrderBy(columns ...ColumnOrName) WindowSpec {
	w.window.OrderBy = sortKeys(columns)
	return w
}

// RowsBetween sets the frame by counting rows. It includes both ends.
func (w WindowSpec) RowsBetween(start, end int64) WindowSpec {
	w.window.Frame = &syntax.Frame{Start: frameBound(start), End: frameBound(end)}
	return w
}

// RangeBetween sets the frame by the value that orders the rows. It includes both ends.
func (w WindowSpec) RangeBetween(start, end int64) WindowSpec {
	w.window.Frame = &syntax.Frame{Range: true, Start: frameBound(start), End: frameBound(end)}
	return w
}

func frameBound(offset int64) syntax.Bound {
	switch offset {
	case UnboundedPreceding, UnboundedFollowing:
		return syntax.Bound{Kind: ir.Unbounded, Following: offset > 0}
	case CurrentRow:
		return syntax.Bound{Kind: ir.CurrentRow}
	}
	distance := Lit(max(offset, -offset))
	if offset == int64(int32(offset)) {
		distance = Lit(int(max(offset, -offset)))
	}
	return syntax.Bound{Kind: ir.Offset, Offset: distance.expr(), Following: offset > 0}
}

// Over computes an aggregate or a window function for each row, over the rows of its window.
func (c Column) Over(w WindowSpec) Column {
	return Column{node: &syntax.Over{Span: caller.Span(), Input: c.expr(), Window: w.window}}
}
