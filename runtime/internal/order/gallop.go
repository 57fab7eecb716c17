package order

// Gallop returns the first index from start up to end at which beyond holds, which it then does for good, or end.
// It takes time in the logarithm of the distance.
func Gallop(start, end int, beyond func(int) bool) int {
	for step := 1; start < end; step *= 2 {
		probe := min(start+step, end) - 1
		if beyond(probe) {
			end = probe
			break
		}
		start = probe + 1
	}
	for start < end {
		if middle := (start + end) / 2; beyond(middle) {
			end = middle
		} else {
			start = middle + 1
		}
	}
	return start
}
