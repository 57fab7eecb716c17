package stats

import (
	_ "embed"
	"encoding/json"
	"math"
	"math/bits"
	"slices"
	"strings"
	"sync"
)

// MinPrecision and MaxPrecision bound the logarithm of the number of registers in a sketch.
const (
	MinPrecision = 4
	MaxPrecision = 30
)

// biasData is the measurements in the appendix of Heule, Nunkesser and Hall, "HyperLogLog in practice" (2013).
//
//go:embed hll_bias.json
var biasData []byte

// correction is what was measured for one precision.
type correction struct {
	Precision         int
	Threshold         float64 // below which counting empty registers is better
	Estimates, Biases []float64
}

var corrections = sync.OnceValues(func() (all []correction, err error) {
	err = json.Unmarshal(biasData, &all)
	return all, err
})

// Cardinality estimates how many distinct values went into the registers of a HyperLogLog++ sketch.
//
//sql:func $hll_cardinality(registers binary) bigint
func Cardinality(registers string) (int64, error) {
	all, err := corrections()
	if err != nil || registers == "" {
		return 0, err
	}
	var measured correction
	if i := bits.TrailingZeros(uint(len(registers))) - MinPrecision; i < len(all) {
		measured = all[i]
	}
	const exponentBias = 1023
	m, sum := float64(len(registers)), 0.0
	for _, rank := range []byte(registers) {
		sum += math.Float64frombits((exponentBias - uint64(rank)) << 52) // 2 to the power of -rank
	}
	estimate := alpha(m) * m * m / sum
	empty := float64(strings.Count(registers, "\x00"))
	if linear := m * math.Log(m/empty); empty > 0 && (linear <= measured.Threshold || estimate <= 2.5*m) {
		estimate = linear
	} else if estimate < 5*m && measured.Precision != 0 {
		estimate -= measured.bias(estimate)
	}
	return int64(math.Round(estimate)), nil
}

func alpha(registers float64) float64 {
	switch registers {
	case 16:
		return 0.673
	case 32:
		return 0.697
	case 64:
		return 0.709
	default:
		return 0.7213 / (1 + 1.079/registers)
	}
}

// bias returns the mean bias of the measured estimates nearest to estimate.
func (c correction) bias(estimate float64) float64 {
	const neighbours = 6
	next, _ := slices.BinarySearch(c.Estimates, estimate)
	low := max(next-neighbours+1, 0)
	high := min(low+neighbours, len(c.Estimates))
	for high < len(c.Estimates) && math.Abs(estimate-c.Estimates[high]) < math.Abs(estimate-c.Estimates[low]) {
		low, high = low+1, high+1
	}
	var sum float64
	for _, bias := range c.Biases[low:high] {
		sum += bias
	}
	return sum / float64(high-low)
}
