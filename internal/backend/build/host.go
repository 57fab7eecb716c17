package build

import (
	"context"
	"debug/buildinfo"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// Host is how a program was built. A plugin shares the standard library with it, and so must be built alike.
type Host struct {
	name       string // for messages
	version    string
	flags, env []string
	err        error // why it cannot load plugins
}

var (
	hostFlags = []string{"-race", "-msan", "-asan", "-trimpath", "-tags", "-asmflags", "-gcflags", "-pgo"}
	// hostEnv is how the settings start that are variables: GOARCH, GOAMD64, GOEXPERIMENT, CGO_ENABLED and their like.
	hostEnv = []string{"GO", "CGO_"}
	// unrecordedEnv is what a program was built with if it does not say. An empty value would let go's own file decide.
	unrecordedEnv = []string{"GOEXPERIMENT=,", "GOFIPS140=off"}
)

// ThisHost returns how this program was built.
var ThisHost = sync.OnceValue(func() Host {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return Host{err: unavailable("this program does not say how it was built")}
	}
	return hostOf("this program", info)
})

// ReadHost returns how the Go program in a file was built.
func ReadHost(path string) (Host, error) {
	info, err := buildinfo.ReadFile(path)
	if err != nil {
		return Host{}, sqlerr.Wrap(err, "FAILED_READ_FILE", "cannot tell how %s was built", path)
	}
	return hostOf(path, info), nil
}

func hostOf(name string, info *debug.BuildInfo) Host {
	h, system := Host{name: name, version: info.GoVersion}, ""
	for _, setting := range info.Settings {
		if slices.Contains(hostFlags, setting.Key) {
			h.flags = append(h.flags, setting.Key+"="+setting.Value)
		} else if slices.ContainsFunc(hostEnv, func(prefix string) bool { return strings.HasPrefix(setting.Key, prefix) }) {
			h.env = append(h.env, setting.Key+"="+setting.Value)
		}
		if setting.Key == "GOOS" {
			system = setting.Value
		}
	}
	switch {
	case !slices.Contains([]string{"linux", "darwin", "freebsd"}, system):
		h.err = unavailable("Go has no plugins on %s", system)
	case !slices.Contains(h.env, "CGO_ENABLED=1"):
		h.err = unavailable("%s was built without cgo, which plugins need", name)
	}
	return h
}

func (h Host) settings() []string { return slices.Concat(h.flags, h.env) }

// toolchain returns the environment in which the go command is of the host's version, and has a C compiler.
func (h Host) toolchain(ctx context.Context) ([]string, error) {
	want, _, _ := strings.Cut(h.version, " ")
	found := "unknown"
	for _, toolchain := range []string{"local", want} { // the second is one that go has already downloaded
		env := slices.Concat(unrecordedEnv, h.env, []string{"GOTOOLCHAIN=" + toolchain, "GOPROXY=off"})
		cmd, err := goCommand(ctx, env, "env", "GOVERSION", "CC")
		if err != nil {
			return nil, err
		}
		cmd.Dir = filepath.Dir(cmd.Path) // go fails if the host's own working folder has been removed
		printed, err := cmd.Output()
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if version, compiler, _ := strings.Cut(string(printed), "\n"); err == nil {
			if found, _, _ = strings.Cut(version, " "); found == want {
				return env, findCompiler(strings.TrimSpace(compiler))
			}
		}
	}
	return nil, unavailable("%s was built with %s, but the go command on PATH is %s", h.name, want, found)
}

// findCompiler looks for the program of a CC setting. One in quotes is left for go to find.
func findCompiler(command string) error {
	program, _, _ := strings.Cut(command, " ")
	if _, err := exec.LookPath(program); err != nil && !strings.ContainsAny(program, `"'`) {
		return unavailable("plugins need a C compiler, and there is no %s on PATH", program)
	}
	return nil
}
