package estimate

import (
	"maps"
	"math"

	"github.com/sqlc-go/sqlc-go/ir"
)

// The fraction of rows that is taken to pass a test about which nothing is known.
const (
	equalFraction = 0.05
	rangeFraction = 1.0 / 3
	otherFraction = 0.1
	nullFraction  = 0.01
)

// Filter returns the estimate for the rows that meet all the conditions.
func (r Relation) Filter(conds []ir.Expr) Relation {
	if len(conds) == 0 {
		return r
	}
	narrowed := Relation{r.Rows, maps.Collect(maps.All(r.Columns))}
	fraction := 1.0
	for _, cond := range conds {
		fraction *= narrowed.narrow(cond)
	}
	out := r.sample(min(fraction, 1-1e-9))
	for column, c := range narrowed.Columns {
		if before := r.Columns[column]; c != before {
			c.Distinct = min(c.Distinct, out.Rows)
			out.Columns[column] = c
		}
	}
	return out
}

// Selectivity returns the fraction of the rows that meet cond.
func (r Relation) Selectivity(cond ir.Expr) float64 {
	tested := Relation{r.Rows, map[*ir.Column]Column{}}
	for column := range ir.Uses(cond) {
		tested.Columns[column] = r.Value(column)
	}
	return tested.narrow(cond)
}

// narrow is Selectivity, and also leaves in r what cond says about a column, so that two bounds make one range.
func (r Relation) narrow(cond ir.Expr) float64 { return orElse(r.narrowByKind(cond), rangeFraction) }

// orElse replaces NaN, which a range of doubles that is too wide to measure leads to.
func orElse(estimate, guess float64) float64 {
	if math.IsNaN(estimate) {
		return guess
	}
	return estimate
}

func (r Relation) narrowByKind(cond ir.Expr) float64 {
	switch e := cond.(type) {
	case *ir.And:
		fraction := 1.0
		for _, term := range e.Terms {
			fraction *= r.narrow(term)
		}
		return fraction
	case *ir.Or:
		fails := 1.0
		for _, term := range e.Terms {
			fails *= 1 - r.Selectivity(term)
		}
		return 1 - fails
	case *ir.Not:
		return max(1-r.Selectivity(e.Input), nullFraction)
	case *ir.IsNull:
		return max(r.Value(e.Input).Nulls, nullFraction)
	case *ir.In:
		return r.narrowToValues(e.Input, len(e.List))
	case *ir.Compare:
		return r.compare(e)
	case *ir.Call:
		return otherFraction
	case *ir.Literal:
		if ir.IsTrue(e) {
			return 1
		}
		return 0
	}
	return 0.5
}

func (r Relation) compare(e *ir.Compare) float64 {
	constant := len(ir.Uses(e.Right)) == 0
	switch {
	case e.Op == ir.NotEqual:
		return max(1-r.Value(e.Left).share(1), 0.5)
	case e.Op != ir.Equal && e.Op != ir.Same:
		return r.narrowToRange(e)
	case constant:
		return r.narrowToValues(e.Left, 1)
	}
	return min(r.Value(e.Left).share(1), r.Value(e.Right).share(1))
}

// share returns the fraction of the rows that have one of n given values.
func (c Column) share(n int) float64 {
	each := 1 / c.Distinct
	if c.Guessed && !c.HasRange {
		return min(max(each*float64(n), min(equalFraction*float64(n), 0.5)), 1)
	}
	return min(each*float64(n), 1) * (1 - c.Nulls)
}

func (r Relation) narrowToValues(e ir.Expr, n int) float64 {
	c := r.Value(e)
	fraction := c.share(n)
	if column, ok := e.(*ir.Column); ok && float64(n) < c.Distinct {
		c.Distinct = float64(n)
		c.Domain = float64(n)
		c.Guessed = false
		c.Nulls = 0
		r.Columns[column] = c
	}
	return fraction
}

func (r Relation) narrowToRange(e *ir.Compare) float64 {
	c := r.Value(e.Left)
	literal, ok := e.Right.(*ir.Literal)
	if ok && c.aggregated {
		return otherFraction // a HAVING mostly looks for outliers
	}
	if !ok || literal.Null || !c.HasRange || c.span() == 0 || math.IsInf(c.span(), 0) {
		return rangeFraction
	}
	bound, ok := number(literal.V, literal.T)
	if !ok {
		return rangeFraction
	}
	span := c.span()
	switch e.Op {
	case ir.Less:
		c.Max = min(c.Max, bound-c.Step)
	case ir.LessOrEqual:
		c.Max = min(c.Max, bound)
	case ir.Greater:
		c.Min = max(c.Min, bound+c.Step)
	default:
		c.Min = max(c.Min, bound)
	}
	kept := max(c.span()/span, 1/r.Rows)
	fraction := kept * (1 - c.Nulls)
	if column, ok := e.Left.(*ir.Column); ok {
		c.Distinct = max(c.Distinct*kept, 1)
		c.Domain = max(c.Domain*kept, 1)
		c.Nulls = 0
		c.HasRange = c.Min <= c.Max
		r.Columns[column] = c
	}
	return fraction
}
