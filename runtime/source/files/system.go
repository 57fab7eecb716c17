package files

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// system is the operating system's files. Unlike [os.DirFS], it takes absolute paths and "..".
type system struct{}

func (system) Open(name string) (fs.File, error) { return openToRead(name) }

func (system) Stat(name string) (fs.FileInfo, error) { return os.Stat(filepath.FromSlash(name)) }

func (system) Lstat(name string) (fs.FileInfo, error) { return os.Lstat(filepath.FromSlash(name)) }

func (system) ReadLink(name string) (string, error) { return os.Readlink(filepath.FromSlash(name)) }

// ReadDir reads again if a commit has exchanged the folder meanwhile, since the old one is then being emptied.
func (s system) ReadDir(name string) ([]fs.DirEntry, error) {
	for range listingTries {
		entries, current, err := s.readDirOnce(name)
		if current || err != nil {
			slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
			return entries, err
		}
	}
	return nil, errUnsettled
}

func (s system) readDirOnce(name string) (entries []fs.DirEntry, current bool, _ error) {
	dir, err := openToRead(name)
	if err != nil {
		return nil, false, err
	}
	defer dir.Close()
	opened, err := dir.Stat()
	if err != nil {
		return nil, false, err
	}
	entries, readErr := dir.ReadDir(-1)
	named, err := s.Stat(name)
	if err != nil || !os.SameFile(opened, named) {
		return nil, false, err
	}
	return entries, true, readErr
}
