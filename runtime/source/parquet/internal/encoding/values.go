package encoding

import "unsafe"

// Gather sets dst[i] to entries[codes[i]]. The caller has checked that every code is in range.
// Plain loads are used because they outrun the gather instructions of most processors.
func Gather[T any](dst, entries []T, codes []uint32) {
	base := unsafe.Pointer(unsafe.SliceData(entries))
	entry := func(code uint32) T { return *(*T)(unsafe.Add(base, uintptr(code)*unsafe.Sizeof(dst[0]))) }
	dst = dst[:len(codes)]
	i := 0
	for ; i < len(codes)-7; i += 8 {
		out, in := (*[8]T)(unsafe.Pointer(&dst[i])), (*[8]uint32)(unsafe.Pointer(&codes[i]))
		out[0], out[1], out[2], out[3] = entry(in[0]), entry(in[1]), entry(in[2]), entry(in[3])
		out[4], out[5], out[6], out[7] = entry(in[4]), entry(in[5]), entry(in[6]), entry(in[7])
	}
	for ; i < len(codes); i++ {
		dst[i] = entry(codes[i])
	}
}

// Within reports whether no value is further from 0 than limit, which is below 1<<62.
func Within(values []int64, limit int64) bool {
	whole := len(values) &^ 7
	return withinGroups(values[:whole], limit) && withinGo(values[whole:], limit)
}

func withinGo(values []int64, limit int64) bool {
	var signs int64
	for _, v := range values {
		signs |= (limit - v) | (limit + v)
	}
	return signs >= 0
}

// Widen sets each of dst to that of src.
func Widen(dst []int64, src []int32) {
	whole := len(src) &^ 7
	widenGroups(dst[:whole], src[:whole])
	widenGo(dst[whole:], src[whole:])
}

func widenGo(dst []int64, src []int32) {
	dst = dst[:len(src)]
	for i, v := range src {
		dst[i] = int64(v)
	}
}

func fill(dst []uint32, v uint32) {
	for pair := uint64(v)<<32 | uint64(v); len(dst) >= 8; dst = dst[8:] {
		out := (*[4]uint64)(unsafe.Pointer(&dst[0]))
		out[0], out[1], out[2], out[3] = pair, pair, pair, pair
	}
	for i := range dst {
		dst[i] = v
	}
}
