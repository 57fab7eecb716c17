// Package generate turns the SQL files and the declarations of a Go package into the package's generated file.
package generate

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/sqlc-go/sqlc-go/frontend/godecl"
	"github.com/sqlc-go/sqlc-go/frontend/parser"
	"github.com/sqlc-go/sqlc-go/gen/golang"
	"github.com/sqlc-go/sqlc-go/internal/generate/typed"
	"github.com/sqlc-go/sqlc-go/runtime/output"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// FileName is the name of the generated file.
const FileName = "sqlc.gen.go"

// File is a generated file that has yet to be written.
type File struct {
	Path         string
	Content, Old []byte // Old is nil if there is no such file
}

// Package generates the file of the package in dir. paths are SQL files or folders of them, by default dir itself.
// It returns every error that it finds, in the order of their places.
func Package(ctx context.Context, dir string, paths []string) (*File, []error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, []error{err}
	}
	file := &File{Path: filepath.Join(dir, FileName)}
	if err := file.readOld(); err != nil {
		return nil, []error{err}
	}
	pkg, errs := godecl.Load(ctx, dir, FileName)
	if pkg == nil {
		return nil, errs
	}
	c := newCompiler(pkg, errs)
	file.Content = c.compile(ctx, c.readScripts(dir, paths))
	if len(c.errs) > 0 {
		slices.SortStableFunc(c.errs, byPlace)
		return nil, c.errs
	}
	if err := file.check(ctx); err != nil {
		return nil, []error{err}
	}
	return file, nil
}

// check refuses content that would not compile.
func (f *File) check(ctx context.Context) error {
	faults, err := godecl.Check(ctx, filepath.Dir(f.Path), FileName, f.Content)
	switch {
	case len(faults) == 0:
		return err
	case strings.Contains(faults[0].Msg, typed.Guard):
		return sqlerr.New("UNSUPPORTED_FEATURE", "this module uses another version of sqlc-go than this command").
			Suggest("use go tool sqlc-go generate")
	}
	line := bytes.Split(f.Content, []byte("\n"))[faults[0].Fset.Position(faults[0].Pos).Line-1]
	return sqlerr.New(sqlerr.Internal, "the generated Go would not compile, which is a bug in sqlc-go: %s, in: %s", faults[0].Msg, bytes.TrimSpace(line))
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

func (f *File) readOld() (err error) {
	switch f.Old, err = os.ReadFile(f.Path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return sqlerr.Wrap(err, "FAILED_READ_FILE", "cannot read the old output")
	case len(bytes.TrimSpace(f.Old)) > 0 && !bytes.Contains(f.Old, []byte(golang.Header)):
		return sqlerr.New("PATH_ALREADY_EXISTS", "%s was not made by sqlc-go, so it is left alone", FileName).
			Suggest("rename or delete it")
	default:
		return nil
	}
}

// Diff returns what writing the file would change, or nothing. The line ends that git may have given it do not count.
func (f *File) Diff() []byte {
	return diff.Diff(FileName, bytes.ReplaceAll(f.Old, []byte("\r\n"), []byte("\n")), FileName+" (regenerated)", f.Content)
}

// Write replaces the old file at a stroke, unless it is the same.
func (f *File) Write() error {
	if bytes.Equal(f.Old, f.Content) {
		return nil
	}
	to, err := output.Create(f.Path)
	if err == nil {
		defer to.Discard()
		if _, err = to.Write(f.Content); err == nil {
			err = to.Commit()
		}
	}
	if err != nil {
		return sqlerr.Wrap(err, "TASK_WRITE_FAILED", "cannot write %s", FileName)
	}
	return nil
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
			if name = filepath.ToSlash(name); err != nil {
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
