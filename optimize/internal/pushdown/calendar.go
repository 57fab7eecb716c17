package pushdown

import (
	"slices"
	"time"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

const secondsPerDay = 24 * 60 * 60

// Calendar holds the rule for filters on the date or the year of a column.
type Calendar struct{ Functions ir.Functions }

// BoundCalendarFilters adds the range of the column itself that such a filter implies, by which a source can skip rows.
func (c Calendar) BoundCalendarFilters(scan *ir.Scan) ir.Plan {
	var implied []ir.Expr
	for _, filter := range scan.Filters {
		compare, ok := filter.(*ir.Compare)
		if !ok {
			continue
		}
		column, first, next := c.period(compare.Left, compare.Right)
		if column == nil {
			continue
		}
		switch compare.Op {
		case ir.Equal:
			implied = append(implied, fromDay(column, first), beforeDay(column, next))
		case ir.GreaterOrEqual:
			implied = append(implied, fromDay(column, first))
		case ir.Greater:
			implied = append(implied, fromDay(column, next))
		case ir.Less:
			implied = append(implied, beforeDay(column, first))
		case ir.LessOrEqual:
			implied = append(implied, beforeDay(column, next))
		default:
		}
	}
	if len(implied) == 0 {
		return scan
	}
	return scan.WithExprs(slices.Concat(implied, scan.Filters))
}

// period returns the column whose date or year is part, and the days from first up to next on which that equals a literal.
func (c Calendar) period(part, equals ir.Expr) (column *ir.Column, first, next int64) {
	const lastYear, lastDay = 9999, 2_932_896
	literal, ok := equals.(*ir.Literal)
	if !ok || literal.Null {
		return nil, 0, 0
	}
	if call, ok := part.(*ir.Call); ok && slices.Contains(c.Functions.Overloads("year"), call.Func) {
		year := literal.V.Int64()
		if year < 1 || year > lastYear {
			return nil, 0, 0
		}
		return datedColumn(call.Args[0]), startOfYear(year), startOfYear(year + 1)
	}
	if _, ok := part.(*ir.Cast); !ok || literal.T.Kind != types.DateKind || max(literal.V.Int64(), -literal.V.Int64()) > lastDay {
		return nil, 0, 0
	}
	return datedColumn(part), literal.V.Int64(), literal.V.Int64() + 1
}

func startOfYear(year int64) int64 {
	return time.Date(int(year), time.January, 1, 0, 0, 0, 0, time.UTC).Unix() / secondsPerDay
}

// datedColumn returns the column of dates that e is, or that of timestamps whose date it is, or nil.
func datedColumn(e ir.Expr) *ir.Column {
	if e.Type().Kind != types.DateKind {
		return nil
	}
	if cast, ok := e.(*ir.Cast); ok {
		if from := cast.Input.Type().Kind; from == types.TimestampKind || from == types.TimestampNTZKind {
			e = cast.Input
		}
	}
	column, _ := e.(*ir.Column)
	return column
}

// The time zone is not known yet, but none is a day or more from UTC.

func fromDay(column *ir.Column, day int64) ir.Expr {
	return build.Compare(column, ir.GreaterOrEqual, startOfDay(column.T, day, -1))
}

func beforeDay(column *ir.Column, day int64) ir.Expr {
	return build.Compare(column, ir.Less, startOfDay(column.T, day, 1))
}

// startOfDay returns a literal of type t. If that depends on the time zone, it is moved by margin days.
func startOfDay(t *types.Type, day, margin int64) ir.Expr {
	if t.Kind == types.DateKind {
		return &ir.Literal{T: t, Cell: value.Some(value.Pack(int32(day)))}
	}
	if t.Kind == types.TimestampKind {
		day += margin
	}
	return &ir.Literal{T: t, Cell: value.Some(value.Pack(day * secondsPerDay * 1_000_000))}
}
