//go:build !purego

package search

import "golang.org/x/sys/cpu"

// leastVector is the bytes that occursAVX2 reads at once.
const leastVector = 16

func putOffsets(offsets []int32, text string, from, to int, b byte) int {
	if cpu.X86.HasAVX2 && cpu.X86.HasBMI2 {
		return putOffsetsAVX2(&offsets[0], text, from, to, b)
	}
	return putOffsetsGo(offsets, text, from, to, b)
}

func occurs(s *Set, text string) bool {
	if len(text) >= leastVector && cpu.X86.HasAVX2 {
		return occursAVX2(&s.byLowHalf[0], text)
	}
	return occursGo(s, text)
}
