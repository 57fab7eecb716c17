package fn

import "slices"

// SortStable is [slices.SortStableFunc] that is abandoned if the query stops.
func SortStable[T any](cx *Context, items []T, compare func(a, b T) int) {
	compared := 0
	slices.SortStableFunc(items, func(a, b T) int {
		compared++
		cx.Progress(compared)
		return compare(a, b)
	})
}
