package estimate

import (
	"maps"
	"math"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/optimize/internal/derive"
)

// Key is an equality between the two sides of a join.
type Key struct{ Left, Right Column }

// Match says how the rows of two sides find each other.
type Match struct {
	// Pairs is the fraction of all pairs whose keys are equal.
	Pairs float64
	// Left is the fraction of the left rows whose keys the right side has.
	Left float64
	// LeftPassing and RightPassing are the fraction of each side that passes the other's run-time filters,
	// which test each key alone, and only where they reach a scan.
	LeftPassing, RightPassing float64
	// Residual is the fraction of the pairs with equal keys that meet the rest of the condition.
	Residual float64
	// Hashed is false if there are no keys, so that every pair must be tried.
	Hashed bool
}

// MatchKeys estimates a join by its keys.
func MatchKeys(keys []Key, leftRows, rightRows float64) Match {
	m := Match{LeftPassing: 1, RightPassing: 1, Residual: 1, Hashed: len(keys) > 0}
	values, most, rightValues := 1.0, 1.0, 1.0
	var leftTable, rightTable float64
	for _, key := range keys {
		l := key.Left.referring(key.Right)
		r := key.Right.referring(key.Left)
		n := max(l.spread(), r.spread(), min(l.Domain, r.Domain))
		values = values * n
		most = max(most, n)
		rightValues = rightValues * r.Distinct
		leftTable, rightTable = max(leftTable, l.origin.rows), max(rightTable, r.origin.rows)
		if l.Work > 0 {
			m.LeftPassing *= min(r.Distinct, rightRows) / n
		}
		if r.Work > 0 {
			m.RightPassing *= min(l.Distinct, leftRows) / n
		}
	}
	// The parts of a composite key are not independent: together they are the key of one table or the other.
	values = max(most, min(values, math.Sqrt(leftTable*rightTable)))
	m.Pairs = 1 / values
	m.Left = min(min(rightValues, rightRows)/values, 1)
	m.LeftPassing = max(m.LeftPassing, m.Left)
	return m
}

// referring returns c as a foreign key into other, if its count is a guess and its range allows that.
func (c Column) referring(other Column) Column {
	wider := c.HasRange && other.HasRange && c.span() > 2*other.span()
	if c.Guessed && !wider && c.Domain > other.Domain && (other.Guessed || other.Domain*2 > other.origin.rows) {
		c.Distinct = min(c.Distinct, other.Domain)
		c.Domain = other.Domain
	}
	return c
}

// spread is the number of values among which the other side's keys are taken to fall. What a filter leaves of
// a dimension may lie wholly in the part that the facts refer to, or all over it, so this is between the two.
func (c Column) spread() float64 {
	if c.Distinct >= c.Domain {
		return c.Distinct
	}
	return math.Cbrt(c.Distinct * c.Distinct * c.Domain)
}

// Matched returns the fraction of the left rows that have a match.
func (m Match) Matched(rightRows float64) float64 {
	candidates := max(m.Pairs*rightRows/m.Left, 1)
	return m.Left * min(1-math.Pow(1-m.Residual, candidates), math.Sqrt(m.Residual))
}

// Rows returns the size of a join's output.
func (m Match) Rows(kind ir.JoinKind, left, right float64) float64 {
	const fewestUnmatched = 0.1 // an anti join is seldom written where every row has a match
	pairs := left * right * m.Pairs * m.Residual
	switch kind {
	case ir.Inner:
		return max(pairs, 1)
	case ir.LeftOuter:
		return max(pairs, left)
	case ir.RightOuter:
		return max(pairs, right)
	case ir.FullOuter:
		return max(pairs, left+right-pairs, left, right)
	case ir.Semi:
		return max(left*m.Matched(right), 1)
	case ir.Anti:
		return max(left*max(1-m.Matched(right), fewestUnmatched), 1)
	default:
	}
	return left
}

// Residual returns the fraction of pairs that meet a join condition that is not a key.
func (r Relation) Residual(cond ir.Expr) float64 {
	const leastForOr = 0.2 // what an OR says of each table alone has been applied to that table already
	if _, ok := cond.(*ir.Or); ok {
		return max(r.Selectivity(cond), leastForOr)
	}
	return r.Selectivity(cond)
}

// Beside returns the estimate for rows that have the columns of both r and other.
func (r Relation) Beside(other Relation, rows float64) Relation {
	both := Relation{rows, make(map[*ir.Column]Column, len(r.Columns)+len(other.Columns))}
	maps.Copy(both.Columns, r.Columns)
	maps.Copy(both.Columns, other.Columns)
	return both
}

// besideFor is Beside with only the columns that a condition reads.
func (r Relation) besideFor(cond ir.Expr, other Relation, rows float64) Relation {
	both := Relation{rows, map[*ir.Column]Column{}}
	for column := range ir.Uses(cond) {
		for _, side := range []Relation{r, other} {
			if c, known := side.Columns[column]; known {
				both.Columns[column] = c
			}
		}
	}
	return both
}

// Sides estimates how the two sides of a join match, and describes them for the cost model.
func (e *Estimator) Sides(join *ir.Join) (match Match, left, right Side) {
	return e.FilteredSides(join, 1, 1)
}

// FilteredSides is Sides where run-time filters from above leave these shares of the rows.
func (e *Estimator) FilteredSides(join *ir.Join, leftShare, rightShare float64) (match Match, left, right Side) {
	l := e.Of(join.Left).sample(leftShare)
	r := e.Of(join.Right).sample(rightShare)
	left = Side{Rows: l.Rows, Width: Width(join.Left.Output())}
	right = Side{Rows: r.Rows, Width: Width(join.Right.Output())}
	equalities, residual := derive.JoinKeys(join)
	keys := make([]Key, len(equalities))
	for i, equal := range equalities {
		keys[i] = Key{l.Value(equal.Left), r.Value(equal.Right)}
		left.Work = max(left.Work, leftShare*keys[i].Left.Work)
		right.Work = max(right.Work, rightShare*keys[i].Right.Work)
	}
	match = MatchKeys(keys, l.Rows, r.Rows)
	for _, cond := range residual {
		match.Residual *= l.besideFor(cond, r, l.Rows*r.Rows).Residual(cond)
	}
	return match, left, right
}

// PairsMany reports whether a join's keys leave so many pairs that it is cheaper to sort both sides than to visit them.
func (e *Estimator) PairsMany(join *ir.Join) bool {
	return e.pairsMany(join, func(c Column) float64 { return c.Distinct })
}

// MayPairMany is PairsMany for where a wrong no costs far more than a wrong yes.
// A key of which nothing is known is taken to have as many values as each has rows.
func (e *Estimator) MayPairMany(join *ir.Join) bool {
	return e.pairsMany(join, func(c Column) float64 {
		if c.Guessed && c.Domain >= c.origin.rows {
			return math.Sqrt(c.Distinct)
		}
		return c.Distinct
	})
}

func (e *Estimator) pairsMany(join *ir.Join, distinct func(Column) float64) bool {
	const pairsForEachRow = 30
	if derive.AtMostOneMatch(join) || derive.AtMostOneMatch(join.Mirrored(ir.Inner)) {
		return false
	}
	left, right := e.Of(join.Left), e.Of(join.Right)
	values := 1.0
	keys, _ := derive.JoinKeys(join)
	for _, key := range keys {
		values = max(values, distinct(left.Value(key.Left)), distinct(right.Value(key.Right)))
	}
	return left.Rows*right.Rows/values > pairsForEachRow*(left.Rows+right.Rows)
}

func (e *Estimator) join(join *ir.Join) Relation {
	match, _, _ := e.Sides(join)
	left, right := e.Of(join.Left), e.Of(join.Right)
	rows := match.Rows(join.Kind, left.Rows, right.Rows)
	if derive.TestsExistence(join.Kind) {
		right = Relation{Rows: rows}
	}
	out := left.sample(rows/left.Rows).Beside(right.sample(rows/right.Rows), rows)
	if join.Kind != ir.Inner && join.Kind != ir.Semi {
		return out
	}
	for _, cond := range ir.Conjuncts(join.Cond) {
		if a, b, ok := derive.EqualColumns(cond); ok {
			both := left.besideFor(cond, e.Of(join.Right), rows)
			distinct := min(both.Value(a).Distinct, both.Value(b).Distinct, rows)
			out.capDistinct(a, distinct)
			out.capDistinct(b, distinct)
		}
	}
	return out
}

func (r Relation) capDistinct(column *ir.Column, distinct float64) {
	if c, ok := r.Columns[column]; ok {
		c.Distinct = min(c.Distinct, distinct)
		r.Columns[column] = c
	}
}
