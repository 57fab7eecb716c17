package files

import (
	"testing"
	"time"
)

// HoldAtMost makes partitioned writes spill early, for the rest of a test.
func HoldAtMost(t *testing.T, bytes int) {
	usual := maxHeld
	maxHeld = bytes
	t.Cleanup(func() { maxHeld = usual })
}

// TrustStampsAfter shortens the time for which a table must have been still before its version is kept, for the rest of a test.
func TrustStampsAfter(t *testing.T, tick time.Duration) {
	usual := stampTick
	stampTick = tick
	t.Cleanup(func() { stampTick = usual })
}
