// Package folder changes the files of a local folder all at once: whenever the process dies, the folder holds the old
// files or the new. Where the system can exchange two folders, that is so for any reader. Elsewhere it is so for
// readers that honour a [Record].
package folder

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

const (
	stageName = ".sqlc-go-stage"
	lockName  = ".sqlc-go-lock"
	separator = string(filepath.Separator)

	// MaxName is the most bytes that common file systems take in the name of a file or folder.
	MaxName = 255
)

// Change is a change to a folder, or the replacement of a file. It keeps other changes waiting until it is closed.
type Change struct {
	path     string      // with its links followed
	link     string      // the path as it was given, if that is a link
	old      fs.FileInfo // nil if nothing is at path
	stage    string
	unlocks  []func()
	exchange func(a, b string) error

	added   []string
	closing errgroup.Group   // of the added files
	models  map[string]model // by folder that is staged
}

// IsWritersOwn reports whether a name is that of a writer's lock or stage.
func IsWritersOwn(name string) bool { return name == lockName || strings.HasPrefix(name, stageName) }

// Begin starts a change to what is at path, and clears up after any that was cut short.
func Begin(ctx context.Context, path string) (*Change, error) {
	c, err := Hold(ctx, path)
	if err != nil || c.old == nil || !c.old.IsDir() {
		return c, err
	}
	if err := c.removeHidden(); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// Hold is [Begin] for a change that will only [Change.RemoveAll], and so need not understand what the folder holds.
func Hold(ctx context.Context, path string) (_ *Change, err error) {
	if path, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	c := &Change{path: Resolved(path), exchange: exchange, models: map[string]model{}}
	c.closing.SetLimit(syncsAtOnce)
	if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		c.link = path
	}
	if err := c.prepare(ctx); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// Resolved returns an absolute path with its links followed, as far as it exists.
func Resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(Resolved(parent), filepath.Base(path))
	}
	return path
}

func (c *Change) beside(suffix string) string {
	name := "." + filepath.Base(c.path) + suffix
	if len(ownStage(name)) > MaxName {
		name = fmt.Sprintf(".%x%s", sha256.Sum256([]byte(filepath.Base(c.path))), suffix)
	}
	return filepath.Join(filepath.Dir(c.path), name)
}

func (c *Change) lock(ctx context.Context, path string) error {
	unlock, err := Lock(ctx, path)
	if err == nil {
		c.unlocks = append(c.unlocks, unlock)
	}
	return err
}

// lockTables locks the tables of which path may be a partition, outermost first, where it is allowed to.
// A commit that one of them has left half done is ended, since its record may hide files below path.
func (c *Change) lockTables(ctx context.Context, path string) error {
	if !strings.Contains(filepath.Base(path), "=") {
		return nil
	}
	table := &Change{path: filepath.Dir(path)}
	if err := c.lockTables(ctx, table.path); err != nil {
		return err
	}
	if locked := c.lock(ctx, filepath.Join(table.path, lockName)) == nil; !locked {
		return context.Cause(ctx)
	}
	return table.removeHidden()
}

// prepare takes a lock beside the folder, which covers its making, and one inside, for writers that may not touch its parent.
func (c *Change) prepare(ctx context.Context) (err error) {
	if err := c.lockTables(ctx, c.path); err != nil {
		return err
	}
	besideErr := c.lock(ctx, c.beside(lockName))
	if besideErr == nil {
		besideErr = c.makeStage(c.beside(stageName))
	}
	c.old, err = os.Stat(c.path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !c.old.IsDir() {
		return besideErr
	} else if err != nil {
		return err
	}
	inside, lock := filepath.Join(c.path, stageName), filepath.Join(c.path, lockName)
	if err := c.lock(ctx, lock); err != nil {
		return err
	}
	_ = errors.Join(removeAll(inside), removeAll(ownStage(inside))) // another user's is left to that user
	// A link fails if the folder is a file system of its own.
	if besideErr == nil && os.Link(lock, filepath.Join(c.stage, "probe")) == nil {
		return nil
	}
	return c.makeStage(inside)
}

// ownStage is the stage that a user falls back on, if a killed process of another user has left one that cannot be removed.
func ownStage(path string) string { return fmt.Sprint(path, "-", os.Geteuid()) }

func (c *Change) makeStage(path string) error {
	if err := errors.Join(removeAll(c.stage), removeAll(ownStage(path))); err != nil {
		return err
	}
	c.stage = path
	if removeAll(path) != nil {
		c.stage = ownStage(path)
	}
	return os.Mkdir(c.stage, 0o700)
}

// RemoveAll removes the folder and all that it holds. Where the folder can be moved, it vanishes in one step.
// Of a link to a folder, only the link goes.
func (c *Change) RemoveAll() error {
	if c.link != "" {
		return os.Remove(c.link)
	}
	moved := filepath.Join(c.stage, "removed")
	if renameLastingly(c.path, moved) == nil {
		return removeAll(moved)
	}
	if os.RemoveAll(c.path) == nil {
		return nil
	}
	c.Close() // the lock inside may have been in the way
	return os.RemoveAll(c.path)
}

// Close drops what was not committed, and lets the next change begin.
func (c *Change) Close() {
	_ = c.closing.Wait()   // what failed has not been committed
	_ = removeAll(c.stage) // the next change tries again
	for _, unlock := range slices.Backward(c.unlocks) {
		unlock()
	}
	c.stage, c.unlocks = "", nil
}

// Remove removes a folder and all that it holds, once no change to it is under way.
func Remove(ctx context.Context, path string) error {
	c, err := Hold(ctx, path)
	if err != nil {
		return err
	}
	defer c.Close()
	return c.RemoveAll()
}

// removeAll is [os.RemoveAll] for what lies in a stage, where a folder may have been made read-only like the table's.
func removeAll(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	_ = filepath.WalkDir(path, func(name string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(name, 0o700) // the removal reports what stays in the way
		}
		return nil
	})
	return os.RemoveAll(path)
}
