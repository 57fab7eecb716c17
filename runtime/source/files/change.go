package files

import (
	"context"
	"io"
	"path/filepath"

	"github.com/sqlc-go/sqlc-go/internal/base/folder"
	"github.com/sqlc-go/sqlc-go/runtime/source"
)

// change adds and removes the files of a folder all at once. Names are paths from the folder.
type change interface {
	// Scratch returns a folder for temporary files, or "" for the system's.
	Scratch() string
	Create(name string) (io.WriteCloser, error)
	// commit adds the created files, and removes those that obsolete names while no other change can commit.
	commit(obsolete func() ([]string, error)) error
	// share lets other processes write files whose names hold the id, and returns the folder for them, if any.
	share(id string) (stage string, _ error)
	adopt(file handover) error
	Close()
}

type localChange struct{ *folder.Change }

func (c localChange) commit(obsolete func() ([]string, error)) error {
	old, err := obsolete()
	if err != nil {
		return err
	}
	return c.Commit(old)
}

func (l Location) begin(ctx context.Context, mode source.SaveMode) (change, error) {
	if l.Local() {
		c, err := folder.Begin(ctx, filepath.FromSlash(l.path))
		return localChange{c}, err
	}
	store, err := l.writableStore()
	if err != nil {
		return nil, err
	}
	return &storeChange{ctx: ctx, store: store, dir: l.path, overwrites: mode == source.Overwrite}, nil
}
