//go:build slow

package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestAdopt runs testdata/adopt/*.txtar, which start with no module at all.
func TestAdopt(t *testing.T) {
	runInModule(t, "testdata/adopt", func(*testscript.Env, string) error { return nil })
}
