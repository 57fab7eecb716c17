package agg

import (
	"math"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// The updates are Welford's and the merges Chan's, as extended by Pébay, "Formulas for robust, one-pass parallel
// computation of covariances and arbitrary-order statistical moments" (2008). Their terms stand in Spark's order, and each
// product is rounded before it is added, so that the digits are Spark's on every processor.

// spread is a count, a mean, and the sum of the squared distances from it.
type spread struct{ n, mean, m2 float64 }

func (s *spread) Add(x float64) {
	s.n++
	delta := x - s.mean
	step := delta / s.n
	s.mean += step
	s.m2 += float64(delta * (delta - step))
}

func (s *spread) merge(later spread) error {
	if s.n == 0 {
		*s = later
	} else if later.n > 0 {
		delta := later.mean - s.mean
		step := delta / (s.n + later.n)
		*s = spread{s.n + later.n, s.mean + float64(step*later.n), s.m2 + later.m2 + float64(delta*step*s.n*later.n)}
	}
	return nil
}

// VarSamp returns the variance of a sample.
//
//sql:aggregate var_samp|variance(value double) double
type VarSamp struct{ spread }

func (s *VarSamp) Merge(_ *fn.Context, later *VarSamp) error { return s.merge(later.spread) }

func (s *VarSamp) Result(*fn.Context, *types.Type) (float64, bool, error) {
	return s.m2 / (s.n - 1), s.n > 1, nil
}

// VarPop returns the variance of a whole population.
//
//sql:aggregate var_pop(value double) double +total
type VarPop struct{ spread }

func (s *VarPop) Merge(_ *fn.Context, later *VarPop) error { return s.merge(later.spread) }

func (s *VarPop) Result(*fn.Context, *types.Type) (float64, bool, error) {
	return s.m2 / s.n, s.n > 0, nil
}

// StddevSamp returns the standard deviation of a sample.
//
//sql:aggregate stddev_samp|stddev|std(value double) double
type StddevSamp struct{ spread }

func (s *StddevSamp) Merge(_ *fn.Context, later *StddevSamp) error { return s.merge(later.spread) }

func (s *StddevSamp) Result(*fn.Context, *types.Type) (float64, bool, error) {
	return math.Sqrt(s.m2 / (s.n - 1)), s.n > 1, nil
}

// StddevPop returns the standard deviation of a whole population.
//
//sql:aggregate stddev_pop(value double) double +total
type StddevPop struct{ spread }

func (s *StddevPop) Merge(_ *fn.Context, later *StddevPop) error { return s.merge(later.spread) }

func (s *StddevPop) Result(*fn.Context, *types.Type) (float64, bool, error) {
	return math.Sqrt(s.m2 / s.n), s.n > 0, nil
}

// shape is a spread with the sums of the third and fourth powers too.
type shape struct {
	spread
	m3, m4 float64
}

func (s *shape) Add(x float64) {
	delta := x - s.mean
	s.spread.Add(x)
	step := delta / s.n
	delta2, step2 := float64(delta*delta), float64(step*step)
	s.m3 = s.m3 - float64(3*step*s.m2) + float64(delta*(delta2-step2))
	s.m4 = s.m4 - float64(4*step*s.m3) - float64(6*step2*s.m2) + float64(delta*(float64(delta*delta2)-float64(step*step2)))
}

func (s *shape) merge(later shape) error {
	a, b := *s, later
	if a.n == 0 {
		*s = b
		return nil
	}
	if b.n > 0 {
		delta := b.mean - a.mean
		step := delta / (a.n + b.n)
		s.m3 = a.m3 + b.m3 + float64(step*step*delta*a.n*b.n*(a.n-b.n)) + float64(3*step*(float64(a.n*b.m2)-float64(b.n*a.m2)))
		s.m4 = a.m4 + b.m4 + float64(step*step*step*delta*a.n*b.n*(a.n*a.n-a.n*b.n+b.n*b.n)) +
			float64(6*step*step*(float64(a.n*a.n*b.m2)+float64(b.n*b.n*a.m2))) + float64(4*step*(float64(a.n*b.m3)-float64(b.n*a.m3)))
	}
	return s.spread.merge(b.spread)
}

// Skewness returns the skewness of the values, or NULL if they are all equal.
//
//sql:aggregate skewness(value double) double
type Skewness struct{ shape }

func (s *Skewness) Merge(_ *fn.Context, later *Skewness) error { return s.merge(later.shape) }

func (s *Skewness) Result(*fn.Context, *types.Type) (float64, bool, error) {
	return math.Sqrt(s.n) * s.m3 / math.Sqrt(s.m2*s.m2*s.m2), s.m2 != 0, nil
}

// Kurtosis returns the excess kurtosis of the values, or NULL if they are all equal.
//
//sql:aggregate kurtosis(value double) double
type Kurtosis struct{ shape }

func (s *Kurtosis) Merge(_ *fn.Context, later *Kurtosis) error { return s.merge(later.shape) }

func (s *Kurtosis) Result(*fn.Context, *types.Type) (float64, bool, error) {
	return s.n*s.m4/(s.m2*s.m2) - 3, s.m2 != 0, nil
}
