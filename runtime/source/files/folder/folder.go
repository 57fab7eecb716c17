// Package folder changes the files of a local folder all at once: whenever the process dies, the folder holds the old
// files or the new. Where the system can exchange two folders, that is so for any reader. Elsewhere it is so for
// readers that honour a [Record].
package folder

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

const (
	stageName = ".sqlc-go-stage"
	lockName  = ".sqlc-go-lock"
	separator = string(filepath.Separator)
)

// Change is a change to a folder, or the replacement of a file. It keeps other changes waiting until it is closed.
type Change struct {
	path     string
	old      fs.FileInfo // nil if nothing is at path
	stage    string      // holds the new files, named by their numbers
	added    []string
	unlocks  []func()
	exchange func(a, b string) error
}

// Begin starts a change to what is at path, and clears up after any that was cut short.
func Begin(ctx context.Context, path string) (_ *Change, err error) {
	if path, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	c := &Change{path: resolved(path), exchange: exchange}
	if err := c.prepare(ctx); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

func (c *Change) beside(suffix string) string {
	return filepath.Join(filepath.Dir(c.path), "."+filepath.Base(c.path)+suffix)
}

func (c *Change) lock(ctx context.Context, path string) error {
	unlock, err := Lock(ctx, path)
	if err == nil {
		c.unlocks = append(c.unlocks, unlock)
	}
	return err
}

// lockTables locks the tables of which path may be a partition, outermost first, where it is allowed to.
func (c *Change) lockTables(ctx context.Context, path string) {
	if parent := filepath.Dir(path); strings.Contains(filepath.Base(path), "=") {
		c.lockTables(ctx, parent)
		_ = c.lock(ctx, filepath.Join(parent, lockName))
	}
}

// prepare takes a lock beside the folder, which covers its making, and one inside, for writers that may not touch its parent.
func (c *Change) prepare(ctx context.Context) (err error) {
	c.lockTables(ctx, c.path)
	besideErr := c.lock(ctx, c.beside(lockName))
	if besideErr == nil {
		besideErr = c.makeStage(c.beside(stageName))
	}
	if c.old, err = os.Stat(c.path); errors.Is(err, fs.ErrNotExist) || err == nil && !c.old.IsDir() {
		return besideErr
	} else if err != nil {
		return err
	}
	inside, lock := filepath.Join(c.path, stageName), filepath.Join(c.path, lockName)
	if err := c.lock(ctx, lock); err != nil {
		return err
	}
	if err := errors.Join(c.removeHidden(), os.RemoveAll(inside)); err != nil {
		return err
	}
	// A link fails if the folder is a file system of its own.
	if besideErr == nil && os.Link(lock, filepath.Join(c.stage, "probe")) == nil {
		return nil
	}
	return c.makeStage(inside)
}

func (c *Change) makeStage(path string) error {
	if err := errors.Join(os.RemoveAll(c.stage), os.RemoveAll(path)); err != nil {
		return err
	}
	c.stage = path
	return os.Mkdir(path, 0o700)
}

// Scratch returns a folder for temporary files, whose names must not be numbers.
func (c *Change) Scratch() string { return c.stage }

func (c *Change) staged(i int) string { return filepath.Join(c.stage, strconv.Itoa(i)) }

// Create starts a new file, at a path from the folder with slashes. It must be closed before Commit.
func (c *Change) Create(name string) (io.WriteCloser, error) {
	f, err := CreateIn(c.stage, strconv.Itoa(len(c.added)))
	if err == nil {
		c.added = append(c.added, name)
	}
	return f, err
}

// Share returns a folder in which other processes can make files for the change, under names that are not numbers.
// It is open to those who may write the folder around it.
func (c *Change) Share() (string, error) {
	around, err := os.Stat(filepath.Dir(c.stage))
	if err != nil {
		return "", err
	}
	return c.stage, os.Chmod(c.stage, around.Mode())
}

// CreateIn starts a file in the folder of a change.
func CreateIn(stage, file string) (io.WriteCloser, error) {
	f, err := os.OpenFile(filepath.Join(stage, file), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, err
	}
	return synced{f}, nil
}

// Adopt takes a file of the shared folder as if Create had made it with that name.
func (c *Change) Adopt(name, file string) error {
	err := os.Rename(filepath.Join(c.stage, file), c.staged(len(c.added)))
	if err == nil {
		c.added = append(c.added, name)
	}
	return err
}

type synced struct{ *os.File }

func (f synced) Close() error { return errors.Join(f.Sync(), f.File.Close()) }

// place gives the i-th new file its name under root.
func (c *Change) place(i int, root string, move func(from, to string) error) error {
	to := filepath.Join(root, c.added[i])
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	return move(c.staged(i), to)
}

// Commit adds the new files and removes the named ones. If the path is a file, the one new file replaces it.
func (c *Change) Commit(remove []string) error {
	switch {
	case c.old == nil:
		return c.commitNew()
	case !c.old.IsDir():
		if err := os.Chmod(c.staged(0), c.old.Mode()); err != nil {
			return err
		}
		return renameLastingly(c.staged(0), c.path)
	}
	for parent := range parents(slices.Concat(c.added, remove)) {
		if info, err := os.Lstat(filepath.Join(c.path, parent)); err == nil && !info.IsDir() {
			return fmt.Errorf("%s is a link or a file, not a folder of the table's own", parent)
		}
	}
	switch {
	case len(c.added)+len(remove) == 0:
		return nil
	case len(c.added) == 1 && len(remove) == 0:
		return c.place(0, c.path, renameLastingly)
	case c.stage == c.beside(stageName) && c.commitBySwap(remove) == nil:
		return nil
	default:
		return c.commitByRecord(remove)
	}
}

func (c *Change) commitNew() error {
	root := filepath.Join(c.stage, "folder")
	if err := os.Mkdir(root, 0o777); err != nil {
		return err
	}
	for i := range c.added {
		if err := c.place(i, root, os.Rename); err != nil {
			return err
		}
	}
	if err := syncParents(root, c.added); err != nil {
		return err
	}
	return renameLastingly(root, c.path)
}

func renameLastingly(from, to string) error {
	err := os.Rename(from, to)
	if err == nil {
		_ = syncFolder(filepath.Dir(to)) // the change is made, and cannot be reported as failed
	}
	return err
}

// Close drops what was not committed, and lets the next change begin.
func (c *Change) Close() {
	_ = os.RemoveAll(c.stage) // the next change tries again
	for _, unlock := range slices.Backward(c.unlocks) {
		unlock()
	}
	c.stage, c.unlocks = "", nil
}

// Remove removes a folder and all that it holds, once no change to it is under way.
func Remove(ctx context.Context, path string) error {
	c, err := Begin(ctx, path)
	if err != nil {
		return err
	}
	err = os.RemoveAll(path)
	if c.Close(); err != nil {
		return os.RemoveAll(path) // the lock inside may have been in the way
	}
	return nil
}
