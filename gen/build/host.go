package build

import (
	"context"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
)

// host is how this program was built. A plugin shares the standard library with it, and so must be built alike.
type host struct {
	flags, env []string
	err        error // why it cannot load plugins
}

var (
	hostFlags = []string{"-race", "-msan", "-asan", "-trimpath", "-tags", "-asmflags", "-gcflags", "-pgo"}
	hostEnv   = []string{"GOOS", "GOARCH", "GOAMD64", "GOARM64", "GOEXPERIMENT", "GOFIPS140", "CGO_"}
)

var thisHost = sync.OnceValue(func() (h host) {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return host{err: unavailable("this program does not say how it was built")}
	}
	h.flags = []string{"-gcflags=-dwarf=false"}
	for _, setting := range info.Settings {
		if slices.Contains(hostFlags, setting.Key) {
			h.flags = append(h.flags, setting.Key+"="+setting.Value)
		} else if slices.ContainsFunc(hostEnv, func(prefix string) bool { return strings.HasPrefix(setting.Key, prefix) }) {
			h.env = append(h.env, setting.Key+"="+setting.Value)
		}
	}
	switch {
	case !slices.Contains([]string{"linux", "darwin", "freebsd"}, runtime.GOOS):
		h.err = unavailable("Go has no plugins on %s", runtime.GOOS)
	case !slices.Contains(h.env, "CGO_ENABLED=1"):
		h.err = unavailable("this program was built without cgo, which plugins need")
	}
	return h
})

// identity is everything that must be the same for a plugin to load.
func (h host) identity() []string { return slices.Concat([]string{runtime.Version()}, h.flags, h.env) }

// toolchain returns the environment in which the go command is of this program's version.
func (h host) toolchain(ctx context.Context) ([]string, error) {
	want, _, _ := strings.Cut(runtime.Version(), " ")
	found := "unknown"
	for _, toolchain := range []string{"local", want} { // the second is one that go has already downloaded
		env := append(slices.Clip(h.env), "GOTOOLCHAIN="+toolchain, "GOPROXY=off")
		cmd, err := goCommand(ctx, env, "env", "GOVERSION")
		if err != nil {
			return nil, err
		}
		printed, err := cmd.Output()
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if err == nil {
			if found, _, _ = strings.Cut(strings.TrimSpace(string(printed)), " "); found == want {
				return env, nil
			}
		}
	}
	return nil, unavailable("this program was built with %s, but the go command on PATH is %s", want, found)
}
