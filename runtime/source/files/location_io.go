package files

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"path/filepath"

	"github.com/sqlc-go/sqlc-go/internal/base/folder"
)

// What a [Layout] does with single files.

// Join returns the location of a path, with slashes, below l.
func (l Location) Join(name string) Location { return Location{l.tree, join(l.path, name)} }

// File returns the file at the location, as it is now.
func (l Location) File(ctx context.Context) (File, error) { return l.tree.statFile(ctx, l.path) }

// ReadAll returns the content of a file.
func (f File) ReadAll(ctx context.Context) ([]byte, error) {
	reader, err := f.Open(ctx)
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	return io.ReadAll(io.NewSectionReader(reader, 0, f.Size))
}

// Create starts a file whose name no other writer picks. It is lasting once it is closed.
func (l Location) Create(ctx context.Context) (io.WriteCloser, error) {
	if l.Local() {
		return folder.CreateLasting(filepath.FromSlash(l.path))
	}
	store, err := l.writableStore()
	if err != nil {
		return nil, err
	}
	upload, err := store.Upload(ctx, l.path)
	return publishedOnClose{upload}, err
}

type publishedOnClose struct{ Upload }

func (p publishedOnClose) Close() error {
	err := p.Upload.Close()
	if err == nil {
		err = p.Publish()
	}
	if err != nil {
		p.Abort()
	}
	return err
}

// CreateIfAbsent stores a small file whole, or fails with [fs.ErrExist]. Of several writers, only one succeeds.
func (l Location) CreateIfAbsent(ctx context.Context, content []byte) error {
	if l.Local() {
		return folder.CreateIfAbsent(filepath.FromSlash(l.path), content)
	}
	store, err := l.writableStore()
	if err != nil {
		return err
	}
	_, err = store.Swap(ctx, l.path, "", content)
	if errors.Is(err, ErrChanged) {
		return fs.ErrExist
	}
	return err
}

func (l Location) writableStore() (Store, error) {
	t, ok := l.tree.(storeTree)
	if !ok {
		return nil, errors.New("an fs.FS can only be read")
	}
	return t.store(l.path)
}
