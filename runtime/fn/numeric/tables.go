package numeric

import "math"

// The series of [pair] define the results of exp, log10 and pow. The estimates here are several times as fast: a table
// leaves a short polynomial (Tang, "Table-lookup algorithms for elementary functions", 1991). An estimate is used only
// if all that lies within its error rounds to one double, which is then the series' too (Ziv, 1991).

// How far an estimate can be from its series. Most of each is the error of the series.
const (
	expError = 0x1p-58 // relative
	logError = 0x1p-64 // absolute
)

const (
	tableBits = 7
	tableSize = 1 << tableBits

	// ln2High is short enough that its product with any count of table steps is exact.
	ln2High = 0x1.62e42fee0p-1
	ln2Low  = math.Ln2 - ln2High

	// The logarithms' table covers one doubling from about the root of a half, which has these bits.
	logTableStart = 0x3fe6 << 48
	logStepBits   = 52 - tableBits
)

// powersOfTwo holds 2 to the power of i/tableSize.
var powersOfTwo = func() (powers [tableSize]pair) {
	step := ln2.mul(pair{hi: 1.0 / tableSize}).expSeries()
	powers[0] = pair{hi: 1}
	for i := 1; i < tableSize; i++ {
		powers[i] = powers[i-1].mul(step)
	}
	return powers
}()

// logStep serves the numbers near 1/inverse, whose logarithm it holds.
type logStep struct {
	inverse float64
	log     pair
}

var logSteps = func() (steps [tableSize]logStep) {
	for i := range steps {
		inverse := 1 / math.Float64frombits(logTableStart+uint64(2*i+1)<<(logStepBits-1))
		log := logPair(inverse)
		steps[i] = logStep{inverse, pair{-log.hi, -log.lo}}
	}
	return steps
}()

// rounded returns the double nearest to p, and whether it is also the nearest to all within margin of p.
func (p pair) rounded(margin float64) (float64, bool) {
	above := p.hi + (p.lo + margin)
	return above, above == p.hi+(p.lo-margin)
}

// estimateExp returns e to the power of p, which is below 700 in size, as a number near 1 to 2 and a power of two.
func estimateExp(p pair) (fraction pair, scale float64) {
	const wholeOnly = 0x1.8p52 // a sum with it has no fraction, and has the other number as its low bits
	sum := float64(p.hi*(tableSize*math.Log2E)) + wholeOnly
	steps, count := sum-wholeOnly, int32(math.Float64bits(sum))
	r := (p.hi - steps*(ln2High/tableSize)) + (p.lo - steps*(ln2Low/tableSize))
	square := r * r
	growth := r + square*(1.0/2+r*(1.0/6)+square*(1.0/24+r*(1.0/120)+square*(1.0/720)))
	power := powersOfTwo[count&(tableSize-1)]
	const bias = 1023
	return pair{power.hi, power.lo + power.hi*growth}, math.Float64frombits(uint64(count>>tableBits+bias) << 52)
}

// quickExp returns p.exp(), if that is certain although p may be off by margin.
func quickExp(p pair, margin float64) (float64, bool) {
	if !(math.Abs(p.hi) < 700) {
		return 0, false
	}
	fraction, scale := estimateExp(p)
	result, certain := fraction.rounded(fraction.hi * (expError + margin))
	return result * scale, certain
}

// estimateLog returns the logarithm of a positive, normal x.
func estimateLog(x float64) pair {
	offset := math.Float64bits(x) - logTableStart
	twos := int64(offset) >> 52
	m := math.Float64frombits(math.Float64bits(x) - uint64(twos)<<52)
	step := &logSteps[offset>>logStepBits%tableSize]
	product := float64(m * step.inverse)
	r, lost := product-1, math.FMA(m, step.inverse, -product)
	square := r * r
	curve := square * (-1.0/2 + (r*(1.0/3) + square*(-1.0/4+r*(1.0/5)+square*(-1.0/6+r*(1.0/7)-square*(1.0/8)))))
	coarse := exactSum(float64(twos)*ln2High, step.log.hi)
	fine := exactSum(coarse.hi, r)
	small := coarse.lo + fine.lo + step.log.lo + (lost - lost*r) + float64(twos)*ln2Low
	return exactSum(fine.hi, small+curve)
}

// quickLog10 returns the logarithm of a positive, finite x to base 10, if it is certain.
func quickLog10(x float64) (float64, bool) {
	if x < leastNormal {
		return 0, false
	}
	return estimateLog(x).mul(log10E).rounded(logError)
}

// quickPow returns a positive, finite x to the power of y, if it is certain.
func quickPow(x, y float64) (float64, bool) {
	if x < leastNormal {
		return 0, false
	}
	log := estimateLog(x)
	product := float64(log.hi * y)
	return quickExp(pair{product, math.FMA(log.hi, y, -product) + log.lo*y}, math.Abs(y)*logError)
}
