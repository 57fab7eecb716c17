//go:build slow

package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestReleasedWarehousesOpen reads and extends the warehouse that each release wrote.
func TestReleasedWarehousesOpen(t *testing.T) {
	samples, _ := filepath.Glob("../../../shared/released/*")
	if len(samples) == 0 && os.Getenv("CI") != "" {
		t.Fatal("there are no samples")
	}
	for _, sample := range samples {
		t.Run(filepath.Base(sample), func(t *testing.T) {
			testscript.Run(t, testscript.Params{
				Files: []string{"testdata/released/open.txtar"},
				Setup: func(env *testscript.Env) error {
					env.Setenv("TZ", "UTC")
					return os.CopyFS(env.WorkDir, os.DirFS(sample))
				},
			})
		})
	}
}
