package files

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// File is one of a table's files, as it was when it was listed.
type File struct {
	Name     string
	Size     int64
	Modified time.Time

	within string // its path from the folder that was listed, or "" if it was named itself
	part   int    // the index of that folder, if a catalog lists them

	fsys    fs.FS // nil for a file in a store
	store   Store
	version string
}

// Reader is an open file, for one goroutine.
type Reader interface {
	io.ReaderAt
	io.Closer
}

// Same reports whether f and other are the same version of the same file.
func (f File) Same(other File) bool {
	return f.Name == other.Name && f.Size == other.Size && f.Modified.Equal(other.Modified) && f.version == other.version
}

// Open opens the file, for reading until ctx is done. It fails if the file has changed since it was listed.
func (f File) Open(ctx context.Context) (Reader, error) {
	opened, err := f.open(ctx)
	if err != nil {
		return nil, err
	}
	return cancellable{opened, ctx}, nil
}

type cancellable struct {
	Reader
	ctx context.Context
}

func (c cancellable) ReadAt(p []byte, offset int64) (int, error) {
	if c.ctx.Err() != nil {
		return 0, context.Cause(c.ctx)
	}
	return c.Reader.ReadAt(p, offset)
}

func (f File) open(ctx context.Context) (Reader, error) {
	if f.store != nil {
		return f.store.Open(ctx, Object{f.Name, f.version, f.Size, f.Modified})
	}
	opened, err := f.fsys.Open(f.Name)
	if err != nil {
		return nil, Error(f.Name, err)
	}
	info, err := opened.Stat()
	if err == nil && (info.Size() != f.Size || !info.ModTime().Equal(f.Modified)) {
		err = ErrChanged
	}
	if err != nil {
		opened.Close()
		return nil, Error(f.Name, err)
	}
	if reader, ok := opened.(Reader); ok {
		return reader, nil
	}
	return &sequential{File: opened, of: f}, nil
}

// sequential reads at any offset of a file that can only seek, or only go forwards, as in a zip archive.
type sequential struct {
	fs.File
	of       File
	position int64
}

func (s *sequential) ReadAt(p []byte, offset int64) (int, error) {
	if err := s.moveTo(offset); err != nil {
		return 0, err
	}
	n, err := io.ReadFull(s.File, p)
	s.position += int64(n)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = io.EOF
	}
	return n, err
}

func (s *sequential) moveTo(offset int64) (err error) {
	if seeker, ok := s.File.(io.Seeker); ok {
		s.position, err = seeker.Seek(offset, io.SeekStart)
		return err
	}
	if offset < s.position {
		reopened, err := s.of.fsys.Open(s.of.Name)
		if err != nil {
			return err
		}
		s.Close()
		s.File, s.position = reopened, 0
	}
	skipped, err := io.CopyN(io.Discard, s.File, offset-s.position)
	s.position += skipped
	return err
}

// system is the operating system's files. Unlike [os.DirFS], it takes absolute paths and "..".
type system struct{}

func (system) Open(name string) (fs.File, error) { return os.Open(filepath.FromSlash(name)) }

func (system) Stat(name string) (fs.FileInfo, error) { return os.Stat(filepath.FromSlash(name)) }

func (system) ReadDir(name string) ([]fs.DirEntry, error) {
	return os.ReadDir(filepath.FromSlash(name))
}

func (system) Glob(pattern string) ([]string, error) {
	matches, err := filepath.Glob(filepath.FromSlash(pattern))
	for i, match := range matches {
		matches[i] = filepath.ToSlash(match)
	}
	return matches, err
}
