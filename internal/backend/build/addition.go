package build

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/sqlc-go/sqlc-go/internal/gosyntax"
)

// Addition is a file that a package of the user's has only while it is built.
type Addition struct {
	Dir, File string
	Source    []byte
	// Package is the import path.
	Package string
	IsMain  bool
}

// BinaryWith returns the path of a static program that links a package of the user's, for the machine that GOOS and
// GOARCH name. It changes none of the user's files. Only Go knows what has changed since last time, so Go is always run.
func (c *Cache) BinaryWith(ctx context.Context, a Addition) (string, error) {
	return c.obtain(rand.Text()+".exe", func(scratch, output string) error {
		modfile, err := copyModule(ctx, a.Dir, scratch)
		if err != nil {
			return err
		}
		j := job{module: a.Dir, flags: append([]string{"-mod=mod", "-modfile", modfile}, binaryFlags...), env: binaryEnv(true)}
		j.name, j.files = ".", map[string][]byte{a.File: a.Source}
		if !a.IsMain {
			j.name = "sqlc-go-tasks"
			j.files[filepath.Join(j.name, "main.go")] = fmt.Appendf(nil, "package main\n\nimport _ %q\n\nfunc main() {}\n", a.Package)
		}
		return j.run(ctx, scratch, output)
	})
}

// copyModule returns a copy of the go.mod that governs dir, beside a go.sum that also covers all the runtime's libraries.
func copyModule(ctx context.Context, dir, scratch string) (string, error) {
	original, err := goSays(ctx, dir, nil, "env", "GOMOD")
	if err != nil {
		return "", err
	}
	requirements, err := os.ReadFile(original)
	if err != nil {
		return "", unavailable("%v", err)
	}
	theirs, _ := os.ReadFile(filepath.Join(filepath.Dir(original), "go.sum")) // there may be none
	ours, _ := fs.ReadFile(Module.Whole(), "go.sum")
	modfile := filepath.Join(scratch, "go.mod")
	err = errors.Join(os.WriteFile(modfile, requirements, 0o600),
		os.WriteFile(filepath.Join(scratch, "go.sum"), slices.Concat(theirs, []byte("\n"), ours), 0o600))
	if err != nil {
		return "", unavailable("the cache folder is not writable: %v", err)
	}
	return modfile, checkRuntime(ctx, dir, modfile)
}

// checkRuntime refuses another version of the runtime, whose tasks this process could misunderstand.
func checkRuntime(ctx context.Context, dir, modfile string) error {
	folder, err := goSays(ctx, dir, nil, "list", "-mod=mod", "-modfile", modfile, "-m", "-f", "{{.Dir}}", gosyntax.Module)
	if err != nil {
		return err
	}
	ours, err := readSources(Sources.Whole, inRuntime)
	if err != nil {
		return err
	}
	if !ours.isIn(folder) {
		return unavailable("this module uses another version of sqlc-go than this command").
			Suggest("use go run %s/cmd/sqlc-go", gosyntax.Module)
	}
	return nil
}
