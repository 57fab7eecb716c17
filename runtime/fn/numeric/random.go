package numeric

import (
	"encoding/binary"
	"math"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/hashfn"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Rand returns a random number that is at least 0 and below 1.
//
//sql:func $rand() double +volatile
func Rand(cx *fn.Context) float64 { return cx.Random().Float64() }

// RandNormal returns a random number from the standard normal distribution.
//
//sql:func $randn() double +volatile
func RandNormal(cx *fn.Context) float64 { return cx.Random().NormFloat64() }

// SeededRand is Rand from the sequence of seed. Calls that name the same stream share a sequence.
//
//sql:func $rand(seed bigint, stream string) double +seeded
func SeededRand(cx *fn.Context, seed int64, stream string) float64 {
	return generator(cx, seed, stream).uniform()
}

// SeededRandNormal is RandNormal from the sequence of seed.
//
//sql:func $randn(seed bigint, stream string) double +seeded
func SeededRandNormal(cx *fn.Context, seed int64, stream string) float64 {
	return generator(cx, seed, stream).normal()
}

// xorShift draws the numbers that Spark does for a seed in its first partition.
type xorShift struct {
	state            uint64
	spare            float64 // normal numbers come in twos
	seeded, hasSpare bool
}

var streams = fn.Cache[*xorShift]{Lasting: true, Prepare: func(string) (*xorShift, error) { return new(xorShift), nil }}

func generator(cx *fn.Context, seed int64, stream string) *xorShift {
	g, _ := streams.Get(cx, stream)
	if !g.seeded {
		bytes := value.Some(string(binary.BigEndian.AppendUint64(nil, uint64(seed))))
		low := hashfn.Murmur3(cx, bytes, types.Binary, 0x3c074a61)
		g.state, g.seeded = uint64(hashfn.Murmur3(cx, bytes, types.Binary, low))<<32|uint64(uint32(low)), true
	}
	return g
}

func (g *xorShift) next(count int) uint64 {
	g.state ^= g.state << 21
	g.state ^= g.state >> 35
	g.state ^= g.state << 4
	return g.state & (1<<count - 1)
}

func (g *xorShift) uniform() float64 { return float64(g.next(26)<<27+g.next(27)) / (1 << 53) }

// normal is Marsaglia's polar method.
func (g *xorShift) normal() float64 {
	if g.hasSpare = !g.hasSpare; !g.hasSpare {
		return g.spare
	}
	for {
		x, y := 2*g.uniform()-1, 2*g.uniform()-1
		if square := float64(x*x) + float64(y*y); square < 1 && square != 0 {
			stretch := math.Sqrt(-2 * math.Log(square) / square)
			g.spare = y * stretch
			return x * stretch
		}
	}
}
