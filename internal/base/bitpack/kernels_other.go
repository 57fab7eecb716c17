//go:build !amd64 || purego

package bitpack

func unpackGroups(dst []uint32, data []byte, width int) uint32 {
	return unpackGroupsGo(dst, data, width)
}

func addGroups[T int32 | int64](dst []T, data []byte, width int, base T) {
	addGroupsGo(dst, data, width, base)
}

// Prefetch is only a hint, which Go has no way to give.
func Prefetch([]byte) {}
