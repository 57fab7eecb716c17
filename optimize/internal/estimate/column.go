package estimate

import (
	"math"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/optimize/internal/derive"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Column is the estimate for the values of a column or an expression.
type Column struct {
	// Distinct values remain of the Domain that there was before conditions on other columns.
	Distinct, Domain float64
	// Guessed counts are only upper bounds.
	Guessed  bool
	Nulls    float64 // as a fraction of the rows
	HasRange bool
	Min, Max float64
	// Step is the least difference between two values, or 0 for floats.
	Step float64
	// Work is the cost beneath that shrinks in proportion when a run-time filter on this column reaches its scan.
	Work   float64
	origin *origin
	// aggregated values are the results of an aggregate call.
	aggregated bool
}

// origin stands for the table that columns came from.
type origin struct{ rows float64 }

// Table returns the estimate for a scan before its filters.
func Table(scan *ir.Scan) Relation {
	stats := source.Statistics{Rows: unknownRows}
	if scan.Table.Statistics != nil {
		stats = *scan.Table.Statistics
	}
	table := &origin{max(float64(stats.Rows), 1)}
	r := Relation{table.rows, make(map[*ir.Column]Column, len(scan.Columns))}
	for i, column := range scan.Columns {
		r.Columns[column] = stored(column.T, stats.Columns[scan.Fields[i].Name], table)
	}
	for _, member := range scan.Members {
		r.Columns[member.Column] = stored(member.Column.T, source.ColumnStatistics{}, table)
	}
	return r
}

func stored(t *types.Type, stats source.ColumnStatistics, table *origin) Column {
	c := Column{Distinct: float64(stats.Distinct), Nulls: min(float64(stats.Nulls)/table.rows, 1), origin: table}
	if stats.Distinct <= 0 {
		c.Distinct = table.rows
		c.Guessed = true
	}
	if !t.IsFloating() {
		c.Step = math.Pow10(-t.Scale)
	}
	if stats.HasRange {
		c.Min, c.HasRange = number(stats.Min, t)
		c.Max, _ = number(stats.Max, t)
		c.HasRange = c.HasRange && c.Min <= c.Max && !math.IsInf(c.Max-c.Min, 0)
	}
	if c.HasRange && c.Step > 0 {
		c.fitRange(math.Round(c.span() / c.Step))
	}
	if t.Kind == types.BooleanKind {
		c.Distinct = 2
	}
	c.Distinct = max(min(c.Distinct, table.rows), 1)
	c.Domain = c.Distinct
	return c
}

// fitRange corrects the distinct count by the number of values that the range has room for.
func (c *Column) fitRange(room float64) {
	const many, rowsForEach, mostMissed = 1000, 5, 25
	switch {
	case room == c.origin.rows && c.Guessed: // a serial key
		c.Guessed = false
	case c.Distinct > many && room*rowsForEach < c.origin.rows && room < c.Distinct*mostMissed:
		c.Distinct = room // a count from a sample is far too low where values come in runs
	}
	c.Distinct = min(c.Distinct, room)
}

// span is the width of the range, with both ends.
func (c Column) span() float64 { return c.Max - c.Min + c.Step }

// number returns the place of v on the number line, if its type has one.
func number(v value.Packed, t *types.Type) (float64, bool) {
	switch {
	case t.IsFloating():
		return v.Float64(), !math.IsNaN(v.Float64())
	case t.Kind == types.DecimalKind:
		unscaled, _ := v.Int128().Big().Float64()
		return unscaled * math.Pow10(-t.Scale), true
	case t.Layout().IsInteger():
		return float64(v.Int64()), true
	}
	return 0, false
}

// Value returns the estimate for an expression over r. A function of one column is taken to keep its values apart.
func (r Relation) Value(e ir.Expr) Column {
	if column, ok := e.(*ir.Column); ok {
		if c, known := r.Columns[column]; known {
			return c
		}
		return r.unknown()
	}
	if cast, ok := e.(*ir.Cast); ok && cast.T.IsNumeric() && cast.Input.Type().IsNumeric() {
		c := r.Value(cast.Input)
		c.Work = 0
		return c
	}
	if arith, ok := e.(*ir.Arith); ok && arith.Op == ir.Remainder && arith.T.IsIntegral() {
		if divisor, known := derive.Integer(arith.Right); known && divisor > 0 {
			c := r.Value(arith.Left)
			return Column{Distinct: min(c.Distinct, float64(divisor)), Domain: min(c.Domain, float64(divisor)), Guessed: true, Nulls: c.Nulls, origin: c.origin}
		}
	}
	if choice, ok := e.(*ir.Case); ok && derive.PicksLiteral(choice) {
		results := float64(len(choice.Whens) + 1)
		return Column{Distinct: results, Domain: results, Guessed: true, origin: &origin{results}}
	}
	uses := ir.Uses(e).Sorted()
	switch {
	case len(uses) == 0 && ir.Deterministic(e):
		return Column{Distinct: 1, Domain: 1, origin: &origin{1}}
	case len(uses) == 1:
		c := r.Value(uses[0])
		return Column{Distinct: c.Distinct, Domain: c.Domain, Guessed: true, Nulls: c.Nulls, origin: c.origin}
	}
	return r.unknown()
}

func (r Relation) unknown() Column {
	rows := max(r.Rows, 1)
	return Column{Distinct: rows, Domain: rows, Guessed: true, origin: &origin{rows}}
}
