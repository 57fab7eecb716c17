package agg

import (
	"cmp"
	"math"
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Spark's batch sizes, on which the choice of samples depends.
const (
	quantileBatch  = 50_000
	maxLooseSample = 10_000
)

// sample is a value that stands for gap ranks, and whose own rank may be up to slack higher than their sum.
type sample struct {
	value      float64
	gap, slack int64
}

// Quantiles returns, for each percentage, a value whose rank is right to within 1/accuracy of the number of values.
//
// It is the summary of Greenwald and Khanna, "Space-efficient online computation of quantile summaries" (2001).
//
//sql:aggregate $quantiles(value double, percentages array<double>, accuracy bigint) array<double not null> +ordered
type Quantiles struct {
	summary
	percentages []float64
}

type summary struct {
	pending   []float64
	samples   []sample // in ascending order, and never changed in place
	count     int64    // of the values that samples stand for
	tolerance float64
}

func (s *Quantiles) Add(v float64, percentages value.List, accuracy int64) {
	if s.tolerance == 0 {
		s.tolerance = 1 / float64(accuracy)
		for _, p := range percentages.All() {
			s.percentages = append(s.percentages, p.V.Float64())
		}
	}
	if s.pending = append(s.pending, v); len(s.pending) >= quantileBatch {
		if s.summary = s.inserted(); len(s.samples) >= maxLooseSample {
			s.summary = s.compressed()
		}
	}
}

func (s *Quantiles) Merge(later *Quantiles) error {
	if s.tolerance == 0 {
		s.summary, s.percentages = later.settled(), slices.Clone(later.percentages)
	} else if later.tolerance != 0 {
		s.summary = s.settled().merged(later.settled()).compressed()
	}
	return nil
}

func (s *Quantiles) Result(cx *fn.Context, _ *types.Type) (value.List, bool, error) {
	settled, quantiles := s.settled(), cx.NewList()
	for _, p := range s.percentages {
		quantiles.Add(value.Some(value.PackIn(&cx.Arena, settled.quantile(p))))
	}
	return cx.KeepList(&quantiles), len(s.percentages) > 0, nil
}

// allowance is how many ranks one sample may span.
func (s summary) allowance() float64 { return 2 * s.tolerance * float64(s.count) }

func (s summary) settled() summary { return s.inserted().compressed() }

// inserted makes a sample of each pending value.
func (s summary) inserted() summary {
	old, pending := s.samples, slices.Clone(s.pending)
	slices.SortFunc(pending, func(a, b float64) int { return cmp.Compare(value.FloatKey(a), value.FloatKey(b)) })
	s.pending, s.samples = nil, make([]sample, 0, len(old)+len(pending))
	for i, v := range pending {
		for ; len(old) > 0 && old[0].value <= v; old = old[1:] {
			s.samples = append(s.samples, old[0])
		}
		s.count++
		next := sample{value: v, gap: 1}
		if isExtreme := len(s.samples) == 0 || len(old) == 0 && i == len(pending)-1; !isExtreme {
			next.slack = int64(s.allowance())
		}
		s.samples = append(s.samples, next)
	}
	s.samples = append(s.samples, old...)
	return s
}

// compressed folds each sample but the least into the next greater one, where the allowance permits.
func (s summary) compressed() summary {
	var kept []sample
	for i, lesser := range slices.Backward(s.samples) {
		if last := len(kept) - 1; i > 0 && last >= 0 && float64(lesser.gap+kept[last].gap+kept[last].slack) < s.allowance() {
			kept[last].gap += lesser.gap
		} else {
			kept = append(kept, lesser)
		}
	}
	slices.Reverse(kept)
	s.samples = kept
	return s
}

// merged interleaves two summaries. A sample that falls among those of the other side takes on their uncertainty.
func (s summary) merged(other summary) summary {
	sides, taken := [2]summary{s, other}, [2]int{}
	s.samples, s.count = nil, s.count+other.count
	for taken[0] < len(sides[0].samples) && taken[1] < len(sides[1].samples) {
		side := 1
		if sides[0].samples[taken[0]].value < sides[1].samples[taken[1]].value {
			side = 0
		}
		next := sides[side].samples[taken[side]]
		if taken[side]++; taken[1-side] > 0 {
			next.slack += int64(sides[1-side].allowance())
		}
		s.samples = append(s.samples, next)
	}
	s.samples = slices.Concat(s.samples, sides[0].samples[taken[0]:], sides[1].samples[taken[1]:])
	return s
}

func (s summary) quantile(percentage float64) float64 {
	if percentage <= s.tolerance {
		return s.samples[0].value
	}
	var margin, least int64
	for _, candidate := range s.samples {
		margin = max(margin, (candidate.gap+candidate.slack)/2)
	}
	rank := int64(math.Ceil(percentage * float64(s.count)))
	for _, candidate := range s.samples {
		if least += candidate.gap; percentage < 1-s.tolerance && least+candidate.slack-margin <= rank && rank <= least+margin {
			return candidate.value
		}
	}
	return s.samples[len(s.samples)-1].value
}
