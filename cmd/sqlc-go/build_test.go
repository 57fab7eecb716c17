//go:build slow

package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestBuild runs testdata/build/*.txtar, which compile programs outside the checkout.
func TestBuild(t *testing.T) {
	runInModule(t, "testdata/build", func(env *testscript.Env, _ string) error {
		env.Setenv("SQLC_GO_CACHE", t.TempDir())
		return nil
	})
}
