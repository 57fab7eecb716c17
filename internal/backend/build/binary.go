package build

import (
	"context"
	"encoding/json"
	"fmt"
	"runtime"
)

// Binary returns the path of a static program whose main package is source. It is for this machine, or with cross
// for the one that GOOS and GOARCH name. Libraries come from Go's module cache or proxy.
func (c *Cache) Binary(ctx context.Context, source []byte, cross bool) (string, error) {
	tree, err := readSources(Sources.Whole, func(string) bool { return true })
	if err != nil {
		return "", err
	}
	module, err := c.install(tree.digest(), tree)
	if err != nil {
		return "", err
	}
	j := job{module, "query", mainOf("query", source), binaryFlags, binaryEnv(cross)}
	settings, err := j.settings(ctx)
	if err != nil {
		return "", err
	}
	name := digest([]byte(tree.digest()), settings, source) + ".exe"
	return c.obtain(name, func(scratch, output string) error { return j.run(ctx, scratch, output) })
}

var binaryFlags = []string{"-trimpath", "-ldflags=-s -w", "-gcflags=-dwarf=false"}

func binaryEnv(cross bool) []string {
	if cross {
		return []string{"CGO_ENABLED=0"}
	}
	return []string{"CGO_ENABLED=0", "GOOS=" + runtime.GOOS, "GOARCH=" + runtime.GOARCH}
}

// settings returns the job's flags, and the version and all the settings of the go command that would run it.
// Only that command knows them, since some come from its own files.
func (j job) settings(ctx context.Context) ([]byte, error) {
	printed, err := goSays(ctx, j.module, j.env, "env", "-json")
	if err != nil {
		return nil, err
	}
	var settings map[string]string
	if err := json.Unmarshal([]byte(printed), &settings); err != nil {
		return nil, unavailable("go env printed no JSON: %v", err)
	}
	delete(settings, "GOGCCFLAGS") // it is for cgo, and names a new temporary folder each time
	return fmt.Appendf(nil, "%q %q", j.flags, settings), nil
}
