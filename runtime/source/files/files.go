// Package files makes tables of files in any format. A table is a file, a folder or a glob, perhaps with key=value
// partition folders, on this machine, in an [fs.FS] or in an object [Store]. Its writes are atomic.
package files

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/memory"
	"github.com/sqlc-go/sqlc-go/runtime/source/files/folder"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// Location is where a table's files are.
type Location struct {
	tree tree
	path string
}

// tree is somewhere that holds files. Names have slashes.
type tree interface {
	// stat returns the file of that name, or else reports that it is a folder.
	stat(ctx context.Context, name string) (file File, isFolder bool, err error)
	// walk visits the files below a folder that are [visible], in the order of their names, until visit returns false.
	walk(ctx context.Context, dir string, visit func(File) bool) error
	// glob returns the files and folders that match. All lie below the folder base.
	glob(ctx context.Context, base, pattern string) ([]string, error)
}

var scheme = regexp.MustCompile(`^([a-zA-Z][a-zA-Z0-9+.-]+)://`)

// At returns the location of an operating system path, which may start with "file:", or of a path in a [Store].
func At(path string) Location {
	if rest, ok := strings.CutPrefix(path, "file:"); ok {
		path = strings.TrimPrefix(rest, "//")
	} else if match := scheme.FindStringSubmatch(path); match != nil {
		return Location{storeTree{strings.ToLower(match[1])}, strings.TrimRight(path, "/")}
	}
	if IsPipe(path) {
		return Location{pipeTree{}, path}
	}
	return Location{local, filepath.ToSlash(path)}
}

// In returns the location of a path in fsys.
func In(fsys fs.FS, path string) Location { return Location{&fsTree{fsys}, path} }

var local tree = &fsTree{system{}}

// Local reports whether the path is one of the operating system's.
func (l Location) Local() bool { return l.tree == local }

// IsURL reports whether [At] takes a path for that of a [Store]. It touches no file.
func IsURL(path string) bool { return !strings.HasPrefix(path, "file:") && scheme.MatchString(path) }

// Shared reports whether other processes can open the path.
func (l Location) Shared() bool {
	_, inStore := l.tree.(storeTree)
	return inStore || l.Local() || l.tree == pipeTree{}
}

// MayBeFolder is false for a file and for a glob.
func (l Location) MayBeFolder(ctx context.Context) bool {
	_, isFolder, err := l.tree.stat(ctx, l.path)
	return isFolder || err != nil && !hasWildcard(l.path)
}

// String returns the path.
func (l Location) String() string { return l.path }

// listingTries bounds the wait for a folder to stand still.
const listingTries = 50

// List returns the table's files as they are now, in the order of their names. A folder may hold none.
// Empty files are left out: Hive writes one for each task that has no rows.
func (l Location) List(ctx context.Context) ([]File, error) {
	file, isFolder, err := l.tree.stat(ctx, l.path)
	switch {
	case err == nil && !isFolder:
		return []File{file}, nil
	case err != nil && !hasWildcard(l.path):
		return nil, Error(l.path, err)
	}
	return l.settled(ctx, func() ([]File, error) { return l.listOnce(ctx, isFolder) })
}

// settled lists until two listings agree, which shows that no commit came between the steps of either.
func (l Location) settled(ctx context.Context, list func() ([]File, error)) ([]File, error) {
	var before []File
	var hidden map[string]bool
	for try := range listingTries {
		found, err := list()
		if err == nil && try > 0 && hidden != nil && slices.EqualFunc(before, found, func(a, b File) bool { return a.Name == b.Name }) {
			return slices.DeleteFunc(found, func(f File) bool { return hidden[f.Name] || f.Size == 0 || isRecord(f.Name) }), nil
		}
		if before, hidden = found, nil; err == nil {
			hidden, err = hiddenBy(ctx, found)
		}
		if err != nil && (!errors.Is(err, fs.ErrNotExist) || try == listingTries-1) {
			return nil, Error(l.path, err)
		}
	}
	return nil, Error(l.path, errors.New("its files keep changing"))
}

func (l Location) listOnce(ctx context.Context, isFolder bool) (found []File, err error) {
	if isFolder {
		return l.below(ctx, l.path, nil)
	}
	matches, base, err := l.matches(ctx)
	if err != nil {
		return nil, err
	}
	if record, _, err := l.tree.stat(ctx, join(base, folder.RecordName)); err == nil {
		found = append(found, record)
	}
	for _, match := range matches {
		file, isFolder, err := l.tree.stat(ctx, match)
		if isFolder {
			found, err = l.below(ctx, match, found)
		} else {
			found = append(found, file)
		}
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

func (l Location) below(ctx context.Context, dir string, found []File) ([]File, error) {
	prefix := len(join(dir, "x")) - 1
	err := l.tree.walk(ctx, dir, func(f File) bool {
		f.within = f.Name[prefix:]
		found = append(found, f)
		return true
	})
	return found, err
}

// join is [path.Join], but leaves a name with a scheme as it is: in a store, "//" and ".." mean nothing.
func join(dir, name string) string {
	if scheme.MatchString(dir) {
		return dir + "/" + name
	}
	return path.Join(dir, name)
}

func isRecord(name string) bool { return path.Base(name) == folder.RecordName }

// hiddenBy returns the names that the commit records among the files hide.
func hiddenBy(ctx context.Context, found []File) (map[string]bool, error) {
	hidden := map[string]bool{}
	for _, f := range found {
		if !isRecord(f.Name) {
			continue
		}
		record, err := readRecord(ctx, f)
		if err != nil {
			return nil, err
		}
		for _, name := range record.Hidden {
			hidden[strings.TrimSuffix(f.Name, folder.RecordName)+name] = true
		}
	}
	return hidden, nil
}

func readRecord(ctx context.Context, f File) (folder.Record, error) {
	reader, err := f.Open(ctx)
	if err != nil {
		return folder.Record{}, err
	}
	defer reader.Close()
	content, err := io.ReadAll(io.NewSectionReader(reader, 0, f.Size))
	if err != nil {
		return folder.Record{}, err
	}
	return folder.ParseRecord(content)
}

// visible reports whether a file or folder of that name belongs in a listing.
func visible(name string) bool { return !isIgnored(name) || name == folder.RecordName }

// isIgnored reports whether a name is hidden, a marker such as _SUCCESS, or a copy in progress.
func isIgnored(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") && !isPartition(name) ||
		strings.HasSuffix(name, "._COPYING_") || strings.HasSuffix(name, "_$folder$")
}

// Error returns err as a failure to read the named file. An error that has a class already keeps it.
func Error(name string, err error) error {
	if known, ok := errors.AsType[*sqlerr.Error](err); ok && known.Class == memory.Exceeded {
		named := *known
		named.Message = "cannot read " + name + ": " + known.Message
		return &named
	} else if ok {
		return err
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	if errors.Is(err, fs.ErrNotExist) && !errors.Is(err, ErrChanged) {
		return &sqlerr.Error{Class: "PATH_NOT_FOUND", Message: name + " does not exist", Cause: err}
	}
	return sqlerr.Wrap(err, "FAILED_READ_FILE.NO_HINT", "cannot read %s", name)
}

// ErrChanged says that the version of a file that was listed no longer exists.
var ErrChanged error = changed{}

type changed struct{}

func (changed) Error() string { return "it changed while the query ran" }
func (changed) Unwrap() error { return fs.ErrNotExist }
