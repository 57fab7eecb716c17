// Package build has the constructors that rules share. Each leaves out an operator that would do nothing.
package build

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
)

// Filter keeps the rows of input that meet all the conditions.
func Filter(input ir.Plan, conds ...ir.Expr) ir.Plan {
	if len(conds) == 0 {
		return input
	}
	return &ir.Filter{Input: input, Cond: ir.AllOf(conds...)}
}

// Keep gives exactly these columns of input.
func Keep(input ir.Plan, columns []*ir.Column) ir.Plan {
	if slices.Equal(input.Output(), columns) {
		return input
	}
	return &ir.Project{Input: input, Items: ir.Pass(columns...)}
}

// Extend adds columns to those of input.
func Extend(input ir.Plan, items ...ir.Named) ir.Plan {
	if len(items) == 0 {
		return input
	}
	return &ir.Project{Input: input, Items: append(ir.Pass(input.Output()...), items...)}
}

// Project defines each column as the value at its position.
func Project(input ir.Plan, columns []*ir.Column, values []ir.Expr) ir.Plan {
	return &ir.Project{Input: input, Items: ir.WithNamedExprs(ir.Pass(columns...), values)}
}

// Join pairs the rows that meet all the conditions.
func Join(kind ir.JoinKind, left, right ir.Plan, conds ...ir.Expr) *ir.Join {
	return &ir.Join{Kind: kind, Left: left, Right: right, Cond: ir.AllOf(conds...)}
}

// Distinct gives the distinct values of the columns.
func Distinct(input ir.Plan, columns []*ir.Column) ir.Plan {
	return &ir.Aggregate{Input: input, Keys: ir.Pass(columns...)}
}

// Empty is the relation with these columns and no rows.
func Empty(columns []*ir.Column) ir.Plan { return &ir.Values{Columns: columns} }

// RowNumber adds to input a column that counts the rows of each partition from 1.
func RowNumber(input ir.Plan, partition []ir.Expr, order []ir.SortKey) (ir.Plan, *ir.Column) {
	number := ir.Define("row_number", &ir.WindowCall{Func: ir.RowNumber, T: ir.Int(0).T})
	return &ir.Window{Input: input, PartitionBy: partition, OrderBy: order, Calls: []ir.Named{number}}, number.Column
}

// ReadAll reads every column of a CTE.
func ReadAll(cte *ir.CTE, columns []*ir.Column) *ir.CTERef {
	read := &ir.CTERef{CTE: cte, Columns: columns}
	for at := range columns {
		read.Positions = append(read.Positions, at)
	}
	return read
}

// Nulls defines each column as NULL.
func Nulls(columns []*ir.Column) []ir.Named {
	return Map(columns, func(c *ir.Column) ir.Named { return ir.Named{Column: c, Expr: ir.Null(c.T)} })
}

// Fresh returns new columns with the names and types of these.
func Fresh(columns []*ir.Column) []*ir.Column {
	fresh := make([]*ir.Column, len(columns))
	for i, c := range columns {
		fresh[i] = ir.NewColumn(c.Name, c.T)
	}
	return fresh
}

// Bindings maps each column to the value at its position, for [ir.Substitute].
func Bindings(columns []*ir.Column, values []ir.Expr) map[*ir.Column]ir.Expr {
	bindings := make(map[*ir.Column]ir.Expr, len(columns))
	for i, c := range columns {
		bindings[c] = values[i]
	}
	return bindings
}

// Definitions maps each column that the items define to its expression.
func Definitions(items []ir.Named) map[*ir.Column]ir.Expr {
	return Bindings(ir.ColumnsOf(items), ir.ExprsOf(items))
}

// Substitute is [ir.Substitute] on each expression.
func Substitute(exprs []ir.Expr, by map[*ir.Column]ir.Expr) []ir.Expr {
	return Map(exprs, func(e ir.Expr) ir.Expr { return ir.Substitute(e, by) })
}

// Compare compares two values of one type.
func Compare(left ir.Expr, op ir.CompareOp, right ir.Expr) ir.Expr {
	return &ir.Compare{Op: op, Left: left, Right: right}
}

// Pairwise compares the values at each position.
func Pairwise(left []ir.Expr, op ir.CompareOp, right []ir.Expr) []ir.Expr {
	conds := make([]ir.Expr, len(left))
	for i := range left {
		conds[i] = Compare(left[i], op, right[i])
	}
	return conds
}

// If is then where cond is true, and otherwise elsewhere.
func If(cond, then, otherwise ir.Expr) ir.Expr {
	if ir.IsTrue(cond) {
		return then
	}
	return &ir.Case{Whens: []ir.When{{Cond: cond, Then: then}}, Else: otherwise}
}

// Coalesce is the first of the values that is not NULL.
func Coalesce(values ...ir.Expr) ir.Expr { return &ir.Coalesce{Args: values} }

// Map returns f of each item.
func Map[T, U any](items []T, f func(T) U) []U {
	mapped := make([]U, len(items))
	for i, item := range items {
		mapped[i] = f(item)
	}
	return mapped
}

// Partition returns the items that match and those that do not, both in order.
func Partition[T any](items []T, match func(T) bool) (matching, rest []T) {
	for _, item := range items {
		if match(item) {
			matching = append(matching, item)
		} else {
			rest = append(rest, item)
		}
	}
	return matching, rest
}

// Select returns the items that match.
func Select[T any](items []T, match func(T) bool) (matching []T) {
	for _, item := range items {
		if match(item) {
			matching = append(matching, item)
		}
	}
	return matching
}
