package build

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/base/child"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// Unavailable is the class of the error that says why this machine or this program cannot compile.
const Unavailable sqlerr.Class = "UNSUPPORTED_FEATURE.COMPILATION"

const cannotCompile = "cannot compile: "

func unavailable(format string, args ...any) *sqlerr.Error {
	return sqlerr.New(Unavailable, cannotCompile+format, args...)
}

// job is one run of go build.
type job struct {
	module string            // the folder of the module
	name   string            // that of the main package's folder
	files  map[string][]byte // that exist only for the build, by their paths from the module
	flags  []string
	env    []string
}

func goCommand(ctx context.Context, env []string, args ...string) (*exec.Cmd, error) {
	tool, err := exec.LookPath("go")
	if err != nil {
		return nil, unavailable("there is no go command on PATH")
	}
	cmd := exec.CommandContext(ctx, tool, args...)
	// The user's flags and workspace are for the user's module. GOFLAGS must not be empty, or go reads it from its settings.
	cmd.Env = slices.Concat(os.Environ(), []string{"GOFLAGS=-buildvcs=false", "GOWORK=off", "GO111MODULE=on"}, env)
	child.KillWithChildren(cmd)
	return cmd, nil
}

// goSays returns what the go command prints in a folder.
func goSays(ctx context.Context, dir string, env []string, args ...string) (string, error) {
	cmd, err := goCommand(ctx, append(slices.Clip(env), "PWD="+dir), args...)
	if err != nil {
		return "", err
	}
	var complaint strings.Builder
	cmd.Dir, cmd.Stderr = dir, &complaint
	said, err := cmd.Output()
	switch {
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case err != nil:
		return "", unavailable("go %s failed (%v): %s", args[0], err, summary(complaint.String()))
	}
	return strings.TrimSpace(string(said)), nil
}

func mainOf(folder string, source []byte) map[string][]byte {
	return map[string][]byte{filepath.Join(folder, "main.go"): source}
}

func (j job) writeOverlay(scratch string) (string, error) {
	overlay, replaced := filepath.Join(scratch, "overlay.json"), map[string]string{}
	for name, source := range j.files {
		standIn := filepath.Join(scratch, filepath.Base(name))
		if err := os.WriteFile(standIn, source, 0o600); err != nil {
			return "", err
		}
		replaced[filepath.Join(j.module, name)] = standIn
	}
	text, err := json.Marshal(map[string]map[string]string{"Replace": replaced})
	return overlay, errors.Join(err, os.WriteFile(overlay, text, 0o600))
}

func (j job) run(ctx context.Context, scratch, output string) error {
	overlay, err := j.writeOverlay(scratch)
	if err != nil {
		return unavailable("the cache folder is not writable: %v", err)
	}
	args := slices.Concat([]string{"build", "-overlay", overlay, "-o", output}, j.flags, []string{"./" + j.name})
	cmd, err := goCommand(ctx, append(slices.Clip(j.env), "GOTMPDIR="+scratch, "TMPDIR="+scratch, "PWD="+j.module), args...)
	if err != nil {
		return err
	}
	cmd.Dir = j.module
	printed, err := cmd.CombinedOutput()
	switch report := summary(string(printed)); {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case j.name != "." && strings.Contains(report, "main.go:"):
		return sqlerr.New(sqlerr.Internal, "the generated Go does not compile, which is a bug in sqlc-go: %s", report)
	default:
		return unavailable("go build failed (%v): %s", err, report)
	}
}

// summary returns the first lines of go's output that say what went wrong.
func summary(printed string) string {
	lines := slices.DeleteFunc(strings.Split(strings.TrimSpace(printed), "\n"), func(line string) bool {
		return strings.HasPrefix(line, "#") || strings.HasPrefix(line, "go: downloading")
	})
	return strings.Join(lines[:min(len(lines), 4)], "; ")
}
