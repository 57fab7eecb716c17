package results

import (
	"math"
	"slices"
)

// Series holds a figure for each query of a run.
type Series []float64

// Total is the sum of the figures.
func (s Series) Total() (sum float64) {
	for _, figure := range s {
		sum += figure
	}
	return sum
}

// Median is the middle figure, or the mean of the middle two.
func (s Series) Median() float64 {
	sorted := slices.Sorted(slices.Values(s))
	return (sorted[(len(s)-1)/2] + sorted[len(s)/2]) / 2
}

// GeometricMean is the mean that suits ratios.
func (s Series) GeometricMean() float64 {
	var logarithms float64
	for _, figure := range s {
		logarithms += math.Log(figure)
	}
	return math.Exp(logarithms / float64(len(s)))
}
