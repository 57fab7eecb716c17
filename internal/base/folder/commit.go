package folder

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Commit adds the new files and removes the named ones. If the path is a file, the one new file replaces it.
func (c *Change) Commit(remove []string) error {
	if err := c.closing.Wait(); err != nil {
		return err
	}
	if c.old != nil && !c.old.IsDir() {
		if err := CopyAccess(c.staged(c.added[0]), c.path); err != nil {
			return err
		}
		return renameLastingly(c.staged(c.added[0]), c.path)
	}
	if c.old == nil {
		if err := c.stageFolder("."); err != nil {
			return err
		}
		return c.moveIn(".")
	}
	changed := slices.Concat(c.added, remove)
	if len(changed) == 0 {
		return nil
	}
	if err := c.checkWritable(changed); err != nil {
		return err
	}
	root := commonFolder(changed)
	if missing := c.firstMissing(root); missing != "" {
		return c.moveIn(missing)
	}
	if len(c.added) == 1 && len(remove) == 0 {
		return c.moveIn(c.added[0])
	}
	if (len(remove) > 0 || c.isCheapToMirror(root)) && c.commitBySwap(root, remove) == nil {
		return nil
	}
	return c.commitByRecord(remove)
}

// checkWritable refuses a change before it starts if it could be only half made.
func (c *Change) checkWritable(names []string) error {
	for dir := range parents(names) {
		exists, err := hasFolder(os.DirFS(c.path), dir)
		if err != nil {
			return err
		}
		if exists && !isWritable(filepath.Join(c.path, dir)) {
			return fmt.Errorf("%s: %w", dir, fs.ErrPermission)
		}
	}
	return nil
}

// commonFolder returns the deepest folder that has all the files below it.
func commonFolder(names []string) string {
	dir := path.Dir(names[0])
	for _, name := range names {
		for dir != "." && !strings.HasPrefix(name, dir+"/") {
			dir = path.Dir(dir)
		}
	}
	return dir
}

// firstMissing returns the outermost folder on the way to dir that the table lacks, or "".
func (c *Change) firstMissing(dir string) (missing string) {
	for ; dir != "."; dir = path.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(c.path, dir)); errors.Is(err, fs.ErrNotExist) {
			missing = dir
		}
	}
	return missing
}

// moveIn commits a change that is all in one new file or folder.
func (c *Change) moveIn(name string) error {
	if !slices.Contains(c.added, name) {
		if err := syncParents(c.staged("."), c.added); err != nil {
			return err
		}
	}
	return renameLastingly(c.staged(name), filepath.Join(c.path, name))
}

// place gives a staged file its name under root.
func (c *Change) place(name, root string, move func(from, to string) error) error {
	to := filepath.Join(root, name)
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	return move(c.staged(name), to)
}

func renameLastingly(from, to string) error {
	err := os.Rename(from, to)
	if err == nil {
		_ = syncFolder(filepath.Dir(to)) // the change is made, and cannot be reported as failed
	}
	return err
}

// parents returns the folders that lead to the named files, "." among them.
func parents(names []string) map[string]bool {
	found := map[string]bool{".": true}
	for _, name := range names {
		for parent := path.Dir(name); !found[parent]; parent = path.Dir(parent) {
			found[parent] = true
		}
	}
	return found
}

func syncParents(root string, names []string) error {
	var paths []string
	for parent := range parents(names) {
		paths = append(paths, filepath.Join(root, parent))
	}
	return syncFolders(paths)
}

// removeEmptyParents removes the folders that held the named files, if they hold nothing now and are not to be kept.
// One that keeps people out stays, for the rows that come back.
func removeEmptyParents(root string, names []string, keep map[string]bool) {
	for parent := range parents(names) {
		for parent != "." && !keep[parent] && !isRestricted(filepath.Join(root, parent)) && os.Remove(filepath.Join(root, parent)) == nil {
			parent = path.Dir(parent)
		}
	}
}
