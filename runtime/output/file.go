package output

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// File is a file that appears whole or not at all: it is written beside its path, and renamed by Commit.
type File struct {
	*os.File
	path string // "" if the file is written in place
}

// Create starts a file that will replace the one at path, and keep its permissions. A device or a pipe is written in place.
func Create(path string) (*File, error) {
	old, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return createBeside(path, 0o666)
	case err != nil:
		return nil, err
	}
	inPlace, err := os.OpenFile(path, os.O_WRONLY, 0) // also finds a file that is not ours to replace
	if err != nil || !old.Mode().IsRegular() {
		return &File{File: inPlace}, err
	}
	target, err := filepath.EvalSymlinks(path)
	if err = errors.Join(err, inPlace.Close()); err != nil {
		return nil, err
	}
	return createBeside(target, old.Mode().Perm())
}

func createBeside(path string, permissions fs.FileMode) (*File, error) {
	temporary := filepath.Join(filepath.Dir(path), ".sqlc-go-"+rand.Text())
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, permissions)
	return &File{file, path}, err
}

// Commit closes the file and puts it in its place.
func (f *File) Commit() error {
	if f.path == "" {
		return f.Close()
	}
	if err := errors.Join(f.Sync(), f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), f.path)
}

// Discard removes what was written, unless that has been committed.
func (f *File) Discard() {
	_ = f.Close() // it may be closed already, and its content no longer matters
	if f.path != "" {
		_ = os.Remove(f.Name())
	}
}
