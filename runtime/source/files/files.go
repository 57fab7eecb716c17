// Package files finds the files of a table, which is a file, a folder or a glob. Every file format shares it.
package files

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// Location is where a table's files are. Any store that can be an [fs.FS] can hold them.
type Location struct {
	fsys fs.FS
	path string
}

// At returns the location of an operating system path, which may start with "file:".
func At(path string) Location {
	if rest, ok := strings.CutPrefix(path, "file:"); ok {
		path = strings.TrimPrefix(rest, "//")
	}
	return Location{system{}, filepath.ToSlash(path)}
}

// In returns the location of a path in fsys.
func In(fsys fs.FS, path string) Location { return Location{fsys, path} }

// Shared reports whether other processes can open the path.
func (l Location) Shared() bool { return l.fsys == fs.FS(system{}) }

// String returns the path.
func (l Location) String() string { return l.path }

var scheme = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+.-]+://`)

// List returns the table's files as they are now, in the order of their names. A folder may hold none.
func (l Location) List(ctx context.Context) ([]File, error) {
	if prefix := scheme.FindString(l.path); prefix != "" {
		return nil, sqlerr.New("UNSUPPORTED_FEATURE", "cannot read %s: %s paths are not supported", l.path, prefix)
	}
	info, err := fs.Stat(l.fsys, l.path)
	switch {
	case err != nil && hasWildcard(l.path):
		return l.glob(ctx)
	case err != nil:
		return nil, Error(l.path, err)
	case info.IsDir():
		return l.folder(ctx, l.path)
	default:
		return []File{l.file(l.path, info)}, nil
	}
}

func hasWildcard(name string) bool { return strings.ContainsAny(name, "*?[") }

func (l Location) file(name string, info fs.FileInfo) File {
	return File{Name: name, Size: info.Size(), Modified: info.ModTime(), fsys: l.fsys}
}

func (l Location) glob(ctx context.Context) ([]File, error) {
	pattern := path.Clean(l.path)
	matches, err := fs.Glob(l.fsys, pattern)
	if err != nil {
		return nil, Error(l.path, err)
	}
	fixed := slices.IndexFunc(strings.Split(pattern, "/"), hasWildcard)
	matched := func(name string) []string { return strings.Split(name, "/")[max(fixed, 0):] }
	matches = slices.DeleteFunc(matches, func(name string) bool { return slices.ContainsFunc(matched(name), isIgnored) })
	if len(matches) == 0 {
		return nil, sqlerr.New("PATH_NOT_FOUND", "no file matches %s", l.path)
	}
	var found []File
	for _, match := range matches {
		files, _, err := l.entry(ctx, match)
		if err != nil {
			return nil, err
		}
		for _, f := range files {
			parts := matched(f.Name)
			if slices.ContainsFunc(parts[:len(parts)-1], isPartition) {
				return nil, errPartitioned(path.Dir(f.Name))
			}
		}
		found = append(found, files...)
	}
	return found, nil
}

func (l Location) folder(ctx context.Context, dir string) ([]File, error) {
	entries, err := fs.ReadDir(l.fsys, dir)
	if err != nil {
		return nil, Error(dir, err)
	}
	var found []File
	for _, entry := range entries {
		if isIgnored(entry.Name()) {
			continue
		}
		name := path.Join(dir, entry.Name())
		files, isFolder, err := l.entry(ctx, name)
		switch {
		case err != nil:
			return nil, err
		case isFolder && isPartition(entry.Name()):
			return nil, errPartitioned(name)
		case isFolder && len(files) > 0:
			return nil, sqlerr.New("UNSUPPORTED_FEATURE", "cannot tell whether the files in %s belong to the table %s", name, dir).
				Suggest("name the table's files with a glob")
		}
		found = append(found, files...)
	}
	return found, nil
}

// entry returns the files that a member of a folder or a match of a glob stands for.
// Empty files are left out: Hive writes one for each task that has no rows.
func (l Location) entry(ctx context.Context, name string) (files []File, isFolder bool, err error) {
	if err := ctx.Err(); err != nil {
		return nil, false, err
	}
	info, err := fs.Stat(l.fsys, name) // a directory entry would describe a link, not its target
	switch {
	case err != nil:
		return nil, false, Error(name, err)
	case info.IsDir():
		files, err = l.folder(ctx, name)
		return files, true, err
	case info.Size() == 0:
		return nil, false, nil
	default:
		return []File{l.file(name, info)}, false, nil
	}
}

// isIgnored reports whether a name is hidden, a marker such as _SUCCESS, or a copy in progress.
func isIgnored(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") && !isPartition(name) ||
		strings.HasSuffix(name, "._COPYING_") || strings.HasSuffix(name, "_$folder$")
}

func isPartition(name string) bool { return strings.Index(name, "=") > 0 }

func errPartitioned(dir string) error {
	return sqlerr.New("UNSUPPORTED_FEATURE", "cannot read %s: tables in key=value partition folders are not supported", dir)
}

// Error returns err as a failure to read the named file. An error that has a class already is left as it is.
func Error(name string, err error) error {
	if _, ok := errors.AsType[*sqlerr.Error](err); ok {
		return err
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	if errors.Is(err, fs.ErrNotExist) {
		return &sqlerr.Error{Class: "PATH_NOT_FOUND", Message: name + " does not exist", Cause: err}
	}
	return sqlerr.Wrap(err, "FAILED_READ_FILE.NO_HINT", "cannot read %s", name)
}
