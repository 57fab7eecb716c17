package columnar

import (
	"math"
	"math/bits"

	"github.com/cespare/xxhash/v2"

	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

const (
	sketchBits = 14
	// sketchError is three standard errors of an estimate.
	sketchError = 0.025
)

// sketch counts distinct values: HyperLogLog, with the estimator of Ertl, "New cardinality estimation algorithms for
// HyperLogLog sketches" (2017), which needs no table of biases. Its hash is fixed, so that plans do not vary.
type sketch [1 << sketchBits]uint8

// hashesOf returns a hash, or several, of each value in the column that e has just encoded. Nested values are not counted.
func (e *encoder) hashesOf(c *vector.Column) []uint64 {
	switch width := c.Type.Layout().Width(); {
	case c.Type.IsNested():
		return nil
	case width == 0:
		return e.hashes // encoding has hashed the strings
	case width <= 8:
		e.hashes = resized(e.hashes, c.Len())
		for i, n := range e.widened {
			e.hashes[i] = mix(uint64(n))
		}
	default:
		e.hashes = resized(e.hashes, c.Len())
		for i := range e.hashes {
			e.hashes[i] = xxhash.Sum64String(string(c.Cell(i).V))
		}
	}
	return withoutNulls(e.hashes, c)
}

// withoutNulls removes the hashes of a column's NULLs from those of all its rows.
func withoutNulls(hashes []uint64, c *vector.Column) []uint64 {
	if !c.HasNulls() {
		return hashes
	}
	kept := 0
	for i, hash := range hashes {
		hashes[kept] = hash
		kept += vector.Count(!c.IsNull(i))
	}
	return hashes[:kept]
}

// mix is the output function of SplitMix64 (Steele, Lea and Flood, "Fast Splittable Pseudorandom Number Generators").
func mix(n uint64) uint64 {
	n *= 0x9e3779b97f4a7c15
	n = (n ^ n>>30) * 0xbf58476d1ce4e5b9
	n = (n ^ n>>27) * 0x94d049bb133111eb
	return n ^ n>>31
}

func (s *sketch) add(hash uint64) {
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
