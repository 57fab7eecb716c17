package agg

import (
	"errors"
	"math"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/op"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// cospread is the spreads of pairs of numbers, and the sum of the products of their distances from the means.
type cospread struct {
	a, b     spread
	products float64
}

func (s *cospread) add(a, b float64) {
	delta := a - s.a.mean
	s.a.Add(a)
	s.b.Add(b)
	s.products += float64(delta * (b - s.b.mean))
}

func (s *cospread) merge(later *cospread) error {
	s.products += later.products
	if n1, n2 := s.a.n, later.a.n; n1 > 0 && n2 > 0 {
		s.products += float64((later.a.mean - s.a.mean) * ((later.b.mean - s.b.mean) / (n1 + n2)) * n1 * n2)
	}
	return errors.Join(s.a.merge(later.a), s.b.merge(later.b))
}

// correlated is a cospread whose sums of squares are rounded as its sum of products is, so that a column
// correlates with itself by exactly 1.
type correlated struct{ cospread }

func (s *correlated) Add(a, b float64) {
	oldA, oldB := s.a, s.b
	s.add(a, b)
	s.a.m2 = oldA.m2 + float64((a-oldA.mean)*(a-s.a.mean))
	s.b.m2 = oldB.m2 + float64((b-oldB.mean)*(b-s.b.mean))
}

func (s *correlated) correlation() float64 { return s.products / math.Sqrt(s.a.m2*s.b.m2) }

// CovarPop returns the covariance of a whole population of pairs.
//
//sql:aggregate covar_pop(a double, b double) double
type CovarPop struct{ cospread }

func (s *CovarPop) Add(a, b float64)                           { s.add(a, b) }
func (s *CovarPop) Merge(_ *fn.Context, later *CovarPop) error { return s.merge(&later.cospread) }

func (s *CovarPop) Result(*fn.Context, *types.Type) (float64, bool, error) {
	return s.products / s.a.n, s.a.n > 0, nil
}

// CovarSamp returns the covariance of a sample of pairs.
//
//sql:aggregate covar_samp(a double, b double) double
type CovarSamp struct{ cospread }

func (s *CovarSamp) Add(a, b float64)                            { s.add(a, b) }
func (s *CovarSamp) Merge(_ *fn.Context, later *CovarSamp) error { return s.merge(&later.cospread) }

func (s *CovarSamp) Result(*fn.Context, *types.Type) (float64, bool, error) {
	return s.products / (s.a.n - 1), s.a.n > 1, nil
}

// Corr returns Pearson's correlation of the pairs. It fails if there are several and a or b never varies.
//
//sql:aggregate corr(a double, b double) double
type Corr struct{ correlated }

func (s *Corr) Merge(_ *fn.Context, later *Corr) error { return s.merge(&later.cospread) }

func (s *Corr) Result(*fn.Context, *types.Type) (float64, bool, error) {
	if s.a.n > 1 && s.a.m2*s.b.m2 == 0 {
		return 0, false, op.ErrDivideByZero
	}
	return s.correlation(), s.a.n > 1, nil
}

// RegrR2 returns the share of the variance of y that the least-squares line explains.
//
//sql:aggregate regr_r2(y double, x double) double
type RegrR2 struct{ correlated }

func (s *RegrR2) Merge(_ *fn.Context, later *RegrR2) error { return s.merge(&later.cospread) }

func (s *RegrR2) Result(*fn.Context, *types.Type) (float64, bool, error) {
	if s.a.m2 == 0 {
		return 1, s.b.m2 != 0, nil
	}
	return s.correlation() * s.correlation(), s.b.m2 != 0, nil
}

// RegrSlope returns the slope of the least-squares line.
//
//sql:aggregate regr_slope(y double, x double) double
type RegrSlope struct{ cospread }

func (s *RegrSlope) Add(y, x float64)                            { s.add(x, y) }
func (s *RegrSlope) Merge(_ *fn.Context, later *RegrSlope) error { return s.merge(&later.cospread) }

func (s *RegrSlope) Result(*fn.Context, *types.Type) (float64, bool, error) {
	return s.products / s.a.m2, s.a.m2 != 0, nil
}

// RegrIntercept returns where the least-squares line meets the y axis.
//
//sql:aggregate regr_intercept(y double, x double) double
type RegrIntercept struct{ cospread }

func (s *RegrIntercept) Add(y, x float64) { s.add(x, y) }
func (s *RegrIntercept) Merge(_ *fn.Context, later *RegrIntercept) error {
	return s.merge(&later.cospread)
}

func (s *RegrIntercept) Result(*fn.Context, *types.Type) (float64, bool, error) {
	return s.b.mean - float64(s.products/s.a.m2*s.a.mean), s.a.m2 != 0, nil
}

// RegrSXY returns the sum of the products of the distances of y and x from their means.
//
//sql:aggregate regr_sxy(y double, x double) double
type RegrSXY struct{ cospread }

func (s *RegrSXY) Add(y, x float64)                          { s.add(y, x) }
func (s *RegrSXY) Merge(_ *fn.Context, later *RegrSXY) error { return s.merge(&later.cospread) }

func (s *RegrSXY) Result(*fn.Context, *types.Type) (float64, bool, error) {
	return s.products, s.a.n > 0, nil
}

// RegrSYY returns the sum of the squared distances of y from its mean, over the rows that have both y and x.
//
//sql:aggregate regr_syy(y double, x double) double
type RegrSYY struct{ spread }

func (s *RegrSYY) Add(y, _ float64)                          { s.spread.Add(y) }
func (s *RegrSYY) Merge(_ *fn.Context, later *RegrSYY) error { return s.merge(later.spread) }

func (s *RegrSYY) Result(*fn.Context, *types.Type) (float64, bool, error) { return s.m2, s.n > 0, nil }

// RegrCount returns the number of rows that have both y and x.
//
//sql:aggregate regr_count(y double, x double) bigint +notnull
type RegrCount struct{ CountRows }

func (s *RegrCount) Add(_, _ float64) { s.rows++ }
func (s *RegrCount) Merge(cx *fn.Context, later *RegrCount) error {
	return s.CountRows.Merge(cx, &later.CountRows)
}

// RegrMean returns the mean of value over the rows that also have other.
//
//sql:aggregate $regr_mean(value double, other double) double
type RegrMean struct{ RegrSYY }

func (s *RegrMean) Merge(_ *fn.Context, later *RegrMean) error { return s.merge(later.spread) }

func (s *RegrMean) Result(*fn.Context, *types.Type) (float64, bool, error) {
	return s.mean, s.n > 0, nil
}
