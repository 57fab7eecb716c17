package columnar

import (
	"math"
	"math/bits"

	"github.com/cespare/xxhash/v2"
)

const (
	sketchBits = 14
	// sketchError is three standard errors of an estimate.
	sketchError = 0.025
)

// sketch counts distinct values: HyperLogLog, with the estimator of Ertl, "New cardinality estimation algorithms for
// HyperLogLog sketches" (2017), which needs no table of biases. Its hash is fixed, so that plans do not vary.
type sketch [1 << sketchBits]uint8

func (s *sketch) add(value string) {
	hash := xxhash.Sum64String(value)
	register := &s[hash>>(64-sketchBits)]
	*register = max(*register, uint8(bits.TrailingZeros64(hash|1<<(64-sketchBits))+1))
}

func (s *sketch) estimate() int64 {
	const registers = float64(len(s))
	empty, sum := 0.0, 0.0
	for _, rank := range s {
		if rank == 0 {
			empty++
		} else {
			sum += math.Ldexp(1, -int(rank))
		}
	}
	if empty == registers {
		return 0
	}
	x := empty / registers
	sigma := x
	for weight := 1.0; x > 0; weight *= 2 {
		x *= x
		sigma += x * weight
	}
	return int64(math.Round(registers * registers / (2 * math.Ln2) / (sum + registers*sigma)))
}
