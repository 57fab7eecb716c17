package vector

import "unsafe"

// hugeSize is the least that is worth backing with huge pages.
const hugeSize = 4 << 20

// Make is make for an array that may be large. A large one asks for huge pages, since a table that is read at random
// otherwise spends much of its time on page faults and address translation.
func Make[T any](length, capacity int) []T {
	s := make([]T, length, capacity)
	if size := capacity * int(unsafe.Sizeof(*new(T))); size >= hugeSize {
		adviseHuge(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), size))
	}
	return s
}
