//go:build !amd64 || purego

package search

func putOffsets(offsets []int32, text string, from, to int, b byte) int {
	return putOffsetsGo(offsets, text, from, to, b)
}

func occurs(s *Set, text string) bool { return occursGo(s, text) }
