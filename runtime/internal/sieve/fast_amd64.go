//go:build !purego

package sieve

import (
	"math"

	"golang.org/x/sys/cpu"

	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// positions lists the set bits of each byte.
var positions = func() (table [256][8]uint16) {
	for bits := range table {
		n := 0
		for i := range uint16(8) {
			if bits>>i&1 == 1 {
				table[bits][n], n = i, n+1
			}
		}
	}
	return table
}()

// inRangeFast returns how many rows it has kept, and how many it has tested.
func inRangeFast[T value.Integer](kept *Kept, values []T, least int64, span uint64) (n, done int) {
	if len(values) == 0 || !cpu.X86.HasAVX2 || span >= math.MaxUint32 {
		return 0, 0
	}
	switch values := any(values).(type) {
	case []int32:
		return inRange32AVX2(&kept[0], values, least, uint32(span), &positions[0][0]), len(values)
	case []int64:
		return inRange64AVX2(&kept[0], values, least, uint32(span), &positions[0][0]), len(values)
	}
	return 0, 0
}

func inBitmapFast[T value.Integer](kept *Kept, values []T, least int64, words []uint64) (n, done int) {
	if len(values) == 0 || !cpu.X86.HasAVX2 {
		return 0, 0
	}
	switch lastHalf := uint32(2*len(words) - 1); values := any(values).(type) {
	case []int32:
		return inBitmap32AVX2(&kept[0], values, least, &words[0], lastHalf, &positions[0][0]), len(values)
	case []int64:
		return inBitmap64AVX2(&kept[0], values, least, &words[0], lastHalf, &positions[0][0]), len(values)
	}
	return 0, 0
}
