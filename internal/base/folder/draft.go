package folder

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const (
	draftPrefix     = ".sqlc-go-output-"
	draftLockSuffix = ".lock"
)

// Draft is a file that appears whole or not at all. It is written beside its path, under a lock that shows it to be alive.
type Draft struct {
	*os.File
	path   string
	unlock func()
}

// NewDraft starts a file that will replace any at path, and keep who may use that. It removes the drafts that killed
// processes have left in the same folder.
func NewDraft(path string) (*Draft, error) {
	removeDeadDrafts(filepath.Dir(path))
	name := filepath.Join(filepath.Dir(path), draftPrefix+rand.Text())
	unlock, err := Lock(context.Background(), name+draftLockSuffix) // nobody else holds it for long
	if errors.Is(err, errors.ErrUnsupported) {
		unlock = func() { _ = os.Remove(name + draftLockSuffix) } // and so nobody can take the draft for dead
	} else if err != nil {
		return nil, err
	}
	_, absent := os.Stat(path)
	permissions := fs.FileMode(0o600)
	if absent != nil {
		permissions = 0o666
	}
	d := &Draft{path: path, unlock: unlock}
	if d.File, err = os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, permissions); err != nil {
		unlock()
		return nil, err
	}
	if absent == nil {
		if err := CopyAccess(name, path); err != nil {
			d.Discard()
			return nil, err
		}
	}
	return d, nil
}

// removeDeadDrafts leaves what it may not remove to those who may.
func removeDeadDrafts(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		draft, isLock := strings.CutSuffix(entry.Name(), draftLockSuffix)
		if !isLock || !strings.HasPrefix(draft, draftPrefix) || !entry.Type().IsRegular() {
			continue
		}
		if unlock, _ := tryLock(filepath.Join(dir, entry.Name())); unlock != nil {
			_ = os.Remove(filepath.Join(dir, draft))
			unlock()
		}
	}
}

// Commit closes the file and puts it in its place.
func (d *Draft) Commit() error {
	if err := syncAndClose(d.File); err != nil {
		return err
	}
	return renameLastingly(d.Name(), d.path)
}

// Discard removes what was written, unless that has been committed. It is always called, once and last.
func (d *Draft) Discard() {
	_ = d.Close() // it may be closed already, and its content no longer matters
	_ = os.Remove(d.Name())
	d.unlock()
}
