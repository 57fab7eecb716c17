// Package generate turns the SQL files and the declarations of a Go package into the package's generated files.
package generate

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/parser"
	"github.com/sqlc-go/sqlc-go/internal/generate/typed"
	"github.com/sqlc-go/sqlc-go/internal/godecl"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// Package generates the files of the package in dir. paths are SQL files or folders of them, by default dir itself.
// It returns every error that it finds, in the order of their places.
func Package(ctx context.Context, dir string, paths []string) (*Output, []error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, []error{err}
	}
	out := &Output{dir: dir}
	if err := out.readOld(); err != nil {
		return nil, []error{err}
	}
	pkg, errs := godecl.Load(ctx, dir, slices.Collect(maps.Keys(out.old))...)
	if pkg == nil {
		return nil, errs
	}
	c := newCompiler(pkg, errs)
	scripts := c.readScripts(dir, paths)
	printed := c.compile(ctx, scripts)
	if len(c.errs) > 0 {
		slices.SortStableFunc(c.errs, byPlace)
		return nil, c.errs
	}
	out.files = byFileName(printed, scripts)
	if err := out.check(ctx); err != nil {
		return nil, []error{err}
	}
	return out, nil
}

func byFileName(printed typed.Files, scripts []*sqlerr.Source) map[string][]byte {
	files := map[string][]byte{APIFile: printed.API}
	if printed.Functions != nil {
		files[functionsFile] = printed.Functions
	}
	var paths []string
	for _, script := range scripts {
		paths = append(paths, script.Name)
	}
	names := outputNames(paths)
	for script, content := range printed.Scripts {
		files[names[script]] = content
	}
	return files
}

func byPlace(a, b error) int {
	place := func(err error) (file string, line int) {
		if at := sqlerr.From(err, sqlerr.Internal).Span; at.Source != nil {
			line, _ = at.Position()
			return at.Source.Name, line
		}
		return "", 0
	}
	fileA, lineA := place(a)
	fileB, lineB := place(b)
	return cmp.Or(cmp.Compare(fileA, fileB), cmp.Compare(lineA, lineB))
}

// readScripts names each file as seen from dir, so that the output is the same wherever the module lies.
func (c *compiler) readScripts(dir string, paths []string) (scripts []*sqlerr.Source) {
	if len(paths) == 0 {
		paths = []string{"."}
	}
	for _, path := range paths {
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		for _, file := range c.sqlFiles(path) {
			name, err := filepath.Rel(dir, file)
			name = filepath.ToSlash(name)
			if err != nil {
				name = filepath.Base(file)
			}
			if slices.ContainsFunc(scripts, func(s *sqlerr.Source) bool { return s.Name == name }) {
				continue
			}
			if content, err := os.ReadFile(file); err != nil {
				c.fail(sqlerr.Wrap(err, "FAILED_READ_FILE", "cannot read %s", name))
			} else if script, err := parser.Decode(name, content); c.ok(err) {
				scripts = append(scripts, script)
			}
		}
	}
	return scripts
}

// sqlFiles returns the file at path, or the SQL files directly in that folder apart from hidden ones.
func (c *compiler) sqlFiles(path string) (files []string) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		if name := entry.Name(); !entry.IsDir() && strings.EqualFold(filepath.Ext(name), ".sql") && name[0] != '.' {
			files = append(files, filepath.Join(path, name))
		}
	}
	if err != nil {
		c.fail(sqlerr.Wrap(err, "FAILED_READ_FILE", "cannot list the SQL files"))
	} else if len(files) == 0 {
		c.fail(sqlerr.New("PATH_NOT_FOUND", "%s holds no .sql file", path).Suggest("name the files or their folder after generate"))
	}
	return files
}
