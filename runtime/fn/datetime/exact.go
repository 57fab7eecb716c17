package datetime

import (
	"math"
	"math/bits"
)

// exact is integer arithmetic that remembers an overflow, so that a formula is checked once.
type exact struct{ overflowed bool }

func (e *exact) add(a, b int64) int64 {
	sum := a + b
	e.overflowed = e.overflowed || (a^sum)&(b^sum) < 0
	return sum
}

func (e *exact) subtract(a, b int64) int64 {
	difference := a - b
	e.overflowed = e.overflowed || (a^b)&(a^difference) < 0
	return difference
}

func (e *exact) multiply(a, b int64) int64 {
	high, low := bits.Mul64(uint64(a), uint64(b))
	e.overflowed = e.overflowed || int64(high)-a>>63&b-b>>63&a != int64(low)>>63
	return int64(low)
}

// addProduct returns sum + a*b.
func (e *exact) addProduct(sum, a, b int64) int64 { return e.add(sum, e.multiply(a, b)) }

func (e *exact) int32(n int64) int32 {
	e.overflowed = e.overflowed || n < math.MinInt32 || n > math.MaxInt32
	return int32(n)
}

// parse reads a number from its digits.
func (e *exact) parse(digits string) (n int64) {
	for _, c := range []byte(digits) {
		n = e.addProduct(int64(c-'0'), n, 10)
	}
	return n
}
