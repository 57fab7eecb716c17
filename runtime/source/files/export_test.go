package files

import (
	"testing"
)

// HoldAtMost makes partitioned writes spill early, for the rest of a test.
func HoldAtMost(t *testing.T, bytes int) {
	usual := maxHeld
	maxHeld = bytes
	t.Cleanup(func() { maxHeld = usual })
}
