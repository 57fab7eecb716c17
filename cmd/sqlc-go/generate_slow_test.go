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

// TestPackages runs testdata/packages/*.txtar, as [TestGenerate] does its own. Each generates and runs the packages of one feature.
func TestPackages(t *testing.T) { runInModule(t, "testdata/packages", requireCheckout) }
