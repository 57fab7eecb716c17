package stats

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/twmb/murmur3"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/agg"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// sketchHash hashes a value as Apache DataSketches does. It returns false for an empty string or array, which no sketch counts.
func sketchHash(cx *fn.Context, v value.Packed, t *types.Type) (low, high uint64, ok bool) {
	const seed = 9001
	var word [8]byte
	data := word[:]
	switch {
	case t.IsIntegral():
		binary.LittleEndian.PutUint64(data, uint64(v.Int64()))
	case t.IsFloating():
		binary.LittleEndian.PutUint64(data, javaBits(v.Float64()))
	case t.Kind == types.ArrayKind:
		data = value.Bytes(joinElements(cx, value.List(v), t.Elem.Layout().Width()))
	default:
		data = value.Bytes(v)
	}
	low, high = murmur3.SeedSum128(seed, seed, data)
	return low, high, len(data) > 0
}

// javaBits has one zero and one NaN, which is not Go's.
func javaBits(f float64) uint64 {
	switch {
	case math.IsNaN(f):
		return 0x7ff8 << 48
	case f == 0:
		return 0
	default:
		return math.Float64bits(f)
	}
}

// joinElements returns the bytes of an array of integers, in which NULL is 0.
func joinElements(cx *fn.Context, array value.List, width int) string {
	joined := cx.Buffer()
	for _, element := range array.All() {
		if element.Null {
			joined = append(joined, make([]byte, width)...)
		} else {
			joined = append(joined, element.V...)
		}
	}
	return cx.Keep(joined)
}

// Coupon returns what an HLL sketch keeps of value.
//
//sql:func $hll_coupon(value any) int
func Coupon(cx *fn.Context, v value.Packed, t *types.Type) (int32, bool) {
	const mostZeros = 62
	low, high, ok := sketchHash(cx, v, t)
	rank := min(bits.LeadingZeros64(high), mostZeros) + 1
	return int32(uint32(rank)<<agg.CouponAddressBits | uint32(low%(1<<agg.CouponAddressBits))), ok
}

// ThetaHash returns what a theta sketch keeps of value.
//
//sql:func $theta_hash(value any) bigint
func ThetaHash(cx *fn.Context, v value.Packed, t *types.Type) (int64, bool) {
	low, _, ok := sketchHash(cx, v, t)
	hash := int64(low >> 1)
	return hash, ok && hash != 0
}
