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

// leastCapacity, in bytes, spares a small query the first few doublings.
const leastCapacity = 512

// Room returns s, or a copy, with room for n more elements. It doubles, where append's gentler growth would copy
// a large array many times, and calls checkpoint, if that is set, while it copies one.
func Room[T any](s []T, n int, checkpoint func()) []T {
	if cap(s)-len(s) >= n {
		return s
	}
	return moved(s, len(s)+n, checkpoint)
}

func moved[T any](s []T, room int, checkpoint func()) []T {
	size := max(int(unsafe.Sizeof(s[0])), 1)
	larger := Make[T](0, max(room, 2*cap(s), leastCapacity/size))
	for stride := max(hugeSize/size, 1); checkpoint != nil && len(s) > stride; s = s[stride:] {
		checkpoint()
		larger = append(larger, s[:stride]...)
	}
	return append(larger, s...)
}
