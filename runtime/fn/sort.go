package fn

import "slices"

// LongSort is the number of items from which a sort looks out for cancellation.
const LongSort = 1 << 12

// SortStable is [slices.SortStableFunc] that is abandoned if the query stops.
func SortStable[T any](cx *Context, items []T, compare func(a, b T) int) {
	if len(items) < LongSort {
		slices.SortStableFunc(items, compare)
		return
	}
	slices.SortStableFunc(items, func(a, b T) int {
		cx.Checkpoint()
		return compare(a, b)
	})
}
