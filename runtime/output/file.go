package output

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/sqlc-go/sqlc-go/internal/base/folder"
)

// File is a file that appears whole or not at all.
type File struct {
	*os.File
	draft *folder.Draft // nil if the file is written in place
}

// Create starts a file that will replace the one at path, and keep its permissions. A device or a pipe is written in place.
func Create(path string) (*File, error) {
	old, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return createBeside(path)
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
	return createBeside(target)
}

func createBeside(path string) (*File, error) {
	draft, err := folder.NewDraft(path)
	if err != nil {
		return nil, err
	}
	return &File{draft.File, draft}, nil
}

// IsDraft reports whether what is written stays unseen until it is committed.
func (f *File) IsDraft() bool { return f.draft != nil }

// Commit closes the file and puts it in its place.
func (f *File) Commit() error {
	if f.draft == nil {
		return f.Close()
	}
	return f.draft.Commit()
}

// Discard removes what was written, unless that has been committed. It is always called, once and last.
func (f *File) Discard() {
	if f.draft == nil {
		_ = f.Close() // it may be closed already
		return
	}
	f.draft.Discard()
}
