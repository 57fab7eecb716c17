package agg

import (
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
	pending   []uint64 // by [signedKey]
	samples   []sample // in ascending order
	count     int64    // of the values that samples stand for
	tolerance float64
}

func (s *Quantiles) Add(cx *fn.Context, v float64, percentages value.List, accuracy int64) {
	if s.tolerance == 0 {
		s.tolerance = 1 / float64(accuracy)
		for _, p := range percentages.All() {
			s.percentages = append(s.percentages, p.V.Float64())
		}
	}
	s.pending = append(s.pending, signedKey(v))
	if len(s.pending) >= quantileBatch {
		s.summary = s.inserted(cx)
		if len(s.samples) >= maxLooseSample {
			s.summary = s.compressed(cx)
		}
	}
}

// signedKey is [value.FloatKey], except that -0.0 stays itself, just before 0.0.
func signedKey(v float64) uint64 {
	if v == 0 && math.Signbit(v) {
		return value.FloatKey(0) - 1
	}
	return value.FloatKey(v)
}

func (s *Quantiles) Merge(cx *fn.Context, later *Quantiles) error {
	if s.tolerance == 0 {
		s.summary, s.percentages = later.settled(cx), slices.Clone(later.percentages)
	} else if later.tolerance != 0 {
		s.summary = s.settled(cx).merged(cx, later.settled(cx)).compressed(cx)
	}
	return nil
}

func (s *Quantiles) Result(cx *fn.Context, _ *types.Type) (value.List, bool, error) {
	settled, quantiles := s.settled(cx), cx.NewList()
	for _, p := range s.percentages {
		quantiles.Add(value.Some(value.PackIn(&cx.Arena, settled.quantile(cx, p))))
	}
	return cx.KeepList(&quantiles), len(s.percentages) > 0, nil
}

// allowance is how many ranks one sample may span.
func (s summary) allowance() float64 { return 2 * s.tolerance * float64(s.count) }

func (s summary) settled(cx *fn.Context) summary { return s.inserted(cx).compressed(cx) }

// inserted makes a sample of each pending value.
func (s summary) inserted(cx *fn.Context) summary {
	old, pending := s.samples, slices.Clone(s.pending)
	if len(pending)+len(old) > maxLooseSample {
		cx.Checkpoint()
	}
	sortByKey(cx, pending)
	s.pending, s.samples = nil, make([]sample, 0, len(old)+len(pending))
	for i, key := range pending {
		v := floatOf(key)
		for ; len(old) > 0 && old[0].value <= v; old = old[1:] {
			cx.Progress(len(old))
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
// It works in place, on samples that were just made.
func (s summary) compressed(cx *fn.Context) summary {
	all, first := s.samples, len(s.samples) // those from first on are kept
	for i, lesser := range slices.Backward(all) {
		cx.Progress(i)
		if i > 0 && first < len(all) && float64(lesser.gap+all[first].gap+all[first].slack) < s.allowance() {
			all[first].gap += lesser.gap
		} else {
			first--
			all[first] = lesser
		}
	}
	if s.samples = all[first:]; first > len(all)/8 {
		s.samples = slices.Clone(s.samples)
	}
	return s
}

// merged interleaves two summaries. A sample that falls among those of the other side takes on their uncertainty.
func (s summary) merged(cx *fn.Context, other summary) summary {
	sides, taken := [2]summary{s, other}, [2]int{}
	s.samples, s.count = make([]sample, 0, len(s.samples)+len(other.samples)), s.count+other.count
	for taken[0] < len(sides[0].samples) && taken[1] < len(sides[1].samples) {
		cx.Progress(len(s.samples))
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
	s.samples = append(append(s.samples, sides[0].samples[taken[0]:]...), sides[1].samples[taken[1]:]...)
	return s
}

func (s summary) quantile(cx *fn.Context, percentage float64) float64 {
	if percentage <= s.tolerance {
		return s.samples[0].value
	}
	var margin, least int64
	for i, candidate := range s.samples {
		cx.Progress(i)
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
