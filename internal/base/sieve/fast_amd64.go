//go:build !purego

package sieve

import (
	"math"

	"golang.org/x/sys/cpu"

	"github.com/sqlc-go/sqlc-go/internal/base/bitpack"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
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
	if len(values) == 0 || len(words) < LeastWords || !cpu.X86.HasAVX2 {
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

// keepRangeFast reports whether it has cleared the bits of the values whose offsets are not from least to least+span.
func keepRangeFast(mask, data []byte, width int, least, span uint64) bool {
	plan := bitpack.LanePlan(width)
	if plan == nil {
		return false
	}
	inRangePackedAVX2(mask, data, width, plan, uint32(least), uint32(span))
	return true
}

// keepBitmapFast reports whether it has cleared the bits of the values that are not in a bitmap. It needs offsets that wrap around only if
// they are negative, and then to beyond any bitmap.
func keepBitmapFast(mask, data []byte, width int, least int64, words []uint64) bool {
	const farthest = 1 << 30
	plan := bitpack.LanePlan(width)
	if plan == nil || width > 30 || least <= -farthest || least >= farthest || len(words) < LeastWords {
		return false
	}
	inBitmapPackedAVX2(mask, data, width, plan, uint32(least), &words[0], uint32(2*len(words)-1))
	return true
}

// listBitsFast reports whether it has done the work of listBitsGo, given how many bits are set.
func listBitsFast(list []uint16, mask []byte, count int) bool {
	switch {
	case cpu.X86.HasBMI1 && 4*count < len(mask):
		listFewBitsBMI(&list[0], mask)
	case cpu.X86.HasAVX2:
		listBitsAVX2(&list[0], mask, &positions[0][0])
	default:
		return false
	}
	return true
}

// mayContainFast returns how many rows it has kept, and how many it has tested.
func mayContainFast(kept *Kept, texts *[vector.Size]string, rows []vector.Row, needle string) (n, done int) {
	if len(rows) == 0 || !cpu.X86.HasAVX2 || !cpu.X86.HasBMI2 {
		return 0, 0
	}
	return mayContainAVX2(&kept[0], rows, &texts[0], needle), len(rows)
}
