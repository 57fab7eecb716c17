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

// MakeReady is Make for an array that is written all over at once. It takes the pages in turn, with checkpoints,
// since the first few writes would otherwise wait for all of them and could not be stopped.
func MakeReady[T any](length int, checkpoint func()) []T {
	s, stride := Make[T](length, length), hugeSize/8/int(unsafe.Sizeof(*new(T)))
	for at := stride; at < length; at += stride {
		checkpoint()
		s[at] = *new(T)
	}
	return s
}
