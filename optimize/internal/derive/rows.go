// Package derive proves facts about plans and expressions. Unlike an estimate, a fact may decide an answer.
package derive

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/physical"
)

// Empty reports whether plan is the relation with no rows.
func Empty(plan ir.Plan) bool {
	values, ok := plan.(*ir.Values)
	return ok && len(values.Rows) == 0
}

// ExactlyOneRow reports whether plan always gives one row.
func ExactlyOneRow(plan ir.Plan) bool {
	switch n := plan.(type) {
	case *ir.Values:
		return len(n.Rows) == 1
	case *ir.Aggregate:
		return len(n.Keys) == 0
	case *ir.Project, *ir.Sort, *ir.Window, *ir.Barrier:
		return ExactlyOneRow(n.Children()[0])
	case *ir.With:
		return ExactlyOneRow(n.Body)
	case *ir.Join:
		switch n.Kind {
		case ir.Single, ir.Mark:
			return ExactlyOneRow(n.Left)
		case ir.LeftOuter:
			return ExactlyOneRow(n.Left) && Unique(n.Right, nil)
		case ir.Inner:
			return ir.IsTrue(n.Cond) && ExactlyOneRow(n.Left) && ExactlyOneRow(n.Right)
		default:
		}
	}
	return false
}

// AtMost reports whether plan never gives more than count rows.
func AtMost(plan ir.Plan, count int64) bool {
	switch n := plan.(type) {
	case *ir.Values:
		return int64(len(n.Rows)) <= count
	case *ir.Limit:
		most, ok := Integer(n.Count)
		return ok && most <= count
	case *ir.Project:
		return AtMost(n.Input, count)
	}
	return count > 0 && Unique(plan, nil)
}

// Unique reports whether no two rows of plan agree on all the columns. With no columns, there is at most one row.
func Unique(plan ir.Plan, columns ir.ColumnSet) bool {
	switch n := plan.(type) {
	case *ir.Values:
		return len(n.Rows) <= 1
	case *ir.Range:
		return columns[n.Column]
	case *ir.Aggregate:
		return !slices.ContainsFunc(n.Keys, func(key ir.Named) bool { return !columns[key.Column] })
	case *ir.Limit:
		count, ok := Integer(n.Count)
		return ok && count <= 1 || Unique(n.Input, columns)
	case *ir.Filter, *ir.Sort, *ir.Window, *ir.Barrier:
		return Unique(n.Children()[0], columns)
	case *ir.With:
		return Unique(n.Body, columns)
	case *ir.Project:
		sources := ir.ColumnSet{}
		for _, item := range n.Items {
			if source, ok := item.Expr.(*ir.Column); ok && columns[item.Column] {
				sources.Add(source)
			}
		}
		return Unique(n.Input, sources)
	case *ir.Join:
		return KeepsLeftRowsSingle(n) && Unique(n.Left, columns)
	}
	return false
}

// TestsExistence reports whether a join asks of its right side only whether there is a match.
func TestsExistence(kind ir.JoinKind) bool {
	return kind == ir.Semi || kind == ir.Anti || kind == ir.Mark
}

// DropsUnmatchedLeft reports whether a join gives nothing for a left row without a match.
func DropsUnmatchedLeft(kind ir.JoinKind) bool {
	return kind == ir.Inner || kind == ir.Semi || kind == ir.RightOuter
}

// KeepsLeftRowsSingle reports whether each row of the join comes from a different left row.
func KeepsLeftRowsSingle(join *ir.Join) bool {
	switch join.Kind {
	case ir.Inner, ir.LeftOuter:
		return AtMostOneMatch(join)
	case ir.RightOuter, ir.FullOuter:
		return false
	default:
	}
	return true
}

// AtMostOneMatch reports whether no left row of the join can match two right rows.
func AtMostOneMatch(join *ir.Join) bool {
	keys, _ := JoinKeys(join)
	matched := ir.ColumnSet{}
	for _, key := range keys {
		if column, ok := key.Right.(*ir.Column); ok {
			matched.Add(column)
		}
	}
	return Unique(join.Right, matched)
}

// Sorted reports whether plan gives its rows in an order that the query asked for.
func Sorted(plan ir.Plan) bool {
	switch n := plan.(type) {
	case *ir.Sort, *physical.TopK:
		return true
	case *ir.Project, *ir.Filter, *ir.Generate, *ir.Limit, *ir.Barrier:
		return Sorted(n.Children()[0])
	case *ir.Join:
		return n.Kind != ir.Inner && !n.Kind.PadsLeft() && Sorted(n.Left)
	}
	return false
}

// Integer returns the value of e if it is an integer literal. e may be nil.
func Integer(e ir.Expr) (int64, bool) {
	literal, ok := e.(*ir.Literal)
	if !ok || literal.Null || !literal.T.IsIntegral() {
		return 0, false
	}
	return literal.V.Int64(), true
}

// SameInEveryCopy returns the columns of an Expand that all its projections define alike, with their definitions.
func SameInEveryCopy(expand *ir.Expand) (common []ir.Named) {
	for i, column := range expand.Columns {
		if first := expand.Projections[0][i]; All(expand.Projections, func(row []ir.Expr) bool { return row[i] == first }) {
			common = append(common, ir.Named{Column: column, Expr: first})
		}
	}
	return common
}

// ReadsByExpression reports whether an operator does nothing with its input's columns but pass them on, unless an
// expression of its own names them. A union, for one, matches them by position.
func ReadsByExpression(plan ir.Plan) bool {
	switch plan.(type) {
	case *ir.Project, *ir.Aggregate, *ir.Filter, *ir.Sort, *ir.Limit, *ir.Join, *ir.Generate, *ir.Window:
		return true
	default:
		return false
	}
}
