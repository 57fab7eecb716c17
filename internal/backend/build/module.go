package build

import (
	"bytes"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/gosyntax"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// Sources holds files of this module. The linker drops a method that nothing calls, and with it the files, so only
// a program that can build a binary or load a delivered plugin carries them all.
type Sources interface {
	// Core has at least the packages that a plugin copies.
	Core() fs.FS
	// Whole has go.mod, go.sum and all that a generated program may import.
	Whole() fs.FS
}

// Module is set by the root package.
var Module Sources

// sourceTree is the files of a module by their paths.
type sourceTree map[string][]byte

// readSources returns those of the module's files, less its tests, that are in a package for which want holds.
func readSources(part func(Sources) fs.FS, want func(importPath string) bool) (sourceTree, error) {
	if Module == nil {
		return nil, unavailable("this program does not hold the runtime's source")
	}
	files, tree := part(Module), sourceTree{}
	return tree, fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && entry.Name() == "testdata":
			err = fs.SkipDir
		case !entry.IsDir() && !strings.HasSuffix(name, "_test.go") && want(path.Join(gosyntax.Module, path.Dir(name))):
			tree[name], err = fs.ReadFile(files, name)
		}
		return err
	})
}

func (t sourceTree) digest(salt ...string) string {
	parts := [][]byte{[]byte(strings.Join(salt, "\n"))}
	for _, name := range slices.Sorted(maps.Keys(t)) {
		parts = append(parts, []byte(name), t[name])
	}
	return digest(parts...)
}

// install returns the folder that holds a tree under that name. It is always the same folder, because Go takes the
// same source in another for another version of its packages.
func (c *Cache) install(name string, tree sourceTree) (string, error) {
	parent, err := c.folder(modulesDir)
	if err != nil {
		return "", err
	}
	dir := filepath.Join(parent, name)
	if tree.isIn(dir) {
		touch(dir)
		return dir, nil
	}
	// Each file is renamed into place, so that processes can do this at once, and so that it mends a damaged copy.
	return dir, c.withScratch(func(scratch string) error {
		for file, content := range tree {
			temporary, final := filepath.Join(scratch, "file"), filepath.Join(dir, file)
			if err := os.MkdirAll(filepath.Dir(final), 0o700); err != nil {
				return err
			}
			if err := os.WriteFile(temporary, content, 0o600); err != nil {
				return err
			}
			if err := os.Rename(temporary, final); err != nil {
				return err
			}
		}
		return nil
	})
}

func (t sourceTree) isIn(dir string) bool {
	for name, want := range t {
		if got, err := os.ReadFile(filepath.Join(dir, name)); err != nil || !bytes.Equal(got, want) {
			return false
		}
	}
	return true
}

// moveImports makes a file import this module's packages from another module. It touches nothing after the imports.
func moveImports(source []byte, module string) ([]byte, error) {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.ImportsOnly)
	if err != nil {
		return nil, sqlerr.Wrap(err, sqlerr.Internal, "the generated Go is malformed")
	}
	if len(file.Imports) == 0 {
		return source, nil
	}
	end := file.Imports[len(file.Imports)-1].End() - file.FileStart
	return append(bytes.ReplaceAll(source[:end], []byte(`"`+gosyntax.Module+`/`), []byte(`"`+module+`/`)), source[end:]...), nil
}
