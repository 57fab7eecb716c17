package sorting

import "testing"

// ReadInParts has any sort in memory read its rows where they are, for the rest of a test.
func ReadInParts(t *testing.T) {
	usual := leastInParts
	leastInParts = 1
	t.Cleanup(func() { leastInParts = usual })
}
