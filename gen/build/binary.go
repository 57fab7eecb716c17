package build

import (
	"context"
	"os"
	"runtime"
)

// Binary returns the path of a static program whose main package is source. It is for this machine, or with cross
// for the one that GOOS and GOARCH name. Libraries come from Go's module cache or proxy.
func (c *Cache) Binary(ctx context.Context, source []byte, cross bool) (string, error) {
	tree, err := readSources(func(string) bool { return true })
	if err != nil {
		return "", err
	}
	env := binaryEnv(cross)
	name := digest([]byte(tree.digest(append(env, runtime.Version())...)), source) + ".exe"
	return c.obtain(name, func(scratch, output string) error {
		module, err := c.install(tree.digest(), tree)
		if err != nil {
			return err
		}
		return job{module, "query", mainOf("query", source), binaryFlags, env}.run(ctx, scratch, output)
	})
}

var binaryFlags = []string{"-trimpath", "-ldflags=-s -w", "-gcflags=-dwarf=false"}

func binaryEnv(cross bool) []string {
	env := []string{"CGO_ENABLED=0"}
	for _, target := range [][2]string{{"GOOS", runtime.GOOS}, {"GOARCH", runtime.GOARCH}} {
		if asked := os.Getenv(target[0]); cross && asked != "" {
			target[1] = asked
		}
		env = append(env, target[0]+"="+target[1])
	}
	return env
}
