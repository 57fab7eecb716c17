package encoding

func unpackGroups(dst []uint32, data []byte, width int) uint32 {
	return unpackGroupsGo(dst, data, width)
}

// Gather sets dst[i] to entries[codes[i]]. Every code must be in range.
func Gather[T any](dst, entries []T, codes []uint32) {
	dst = dst[:len(codes)]
	for i, code := range codes {
		dst[i] = entries[code]
	}
}

// Within reports whether every value is from low to high.
func Within(values []int64, low, high int64) bool {
	for _, v := range values {
		if uint64(v-low) > uint64(high-low) {
			return false
		}
	}
	return true
}
