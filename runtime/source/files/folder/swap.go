package folder

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// commitBySwap builds the whole new folder beside the old, of hard links, and exchanges the two.
// If it fails, nothing has changed.
func (c *Change) commitBySwap(remove []string) error {
	if work, err := os.Getwd(); err == nil && strings.HasPrefix(resolved(work)+separator, c.path+separator) {
		return errors.ErrUnsupported // the process would be left in the old folder
	}
	seen := map[string]bool{}
	for _, name := range remove {
		seen[name] = true
	}
	twin := filepath.Join(c.stage, "folder")
	if err := mirror(c.path, twin, seen); err != nil {
		return err
	}
	removeEmptyParents(twin, remove)
	if err := c.fill(twin); err != nil {
		return err
	}
	if err := c.exchange(twin, c.path); err != nil {
		return err
	}
	_ = syncFolder(filepath.Dir(c.path)) // the change is made, and cannot be reported as failed
	_ = mirror(twin, c.path, seen)       // keeps what another program has put there since the first pass
	return nil
}

// mirror gives to each entry of from that has not been seen, and marks it as seen.
func mirror(from, to string, seen map[string]bool) error {
	return fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || seen[name] {
			return err
		}
		seen[name] = true
		old, copied := filepath.Join(from, name), filepath.Join(to, name)
		switch {
		case entry.IsDir():
			return makeFolderLike(copied, entry)
		case entry.Type()&fs.ModeSymlink != 0:
			target, err := os.Readlink(old)
			if err != nil {
				return err
			}
			return os.Symlink(target, copied)
		default:
			return os.Link(old, copied)
		}
	})
}

func makeFolderLike(path string, like fs.DirEntry) error {
	info, err := like.Info()
	if err != nil {
		return err
	}
	return errors.Join(os.Mkdir(path, 0o700), copyOwner(path, info), os.Chmod(path, info.Mode()))
}

// fill links the new files into a folder that nobody reads yet, and makes all of it last.
func (c *Change) fill(root string) error {
	for i := range c.added {
		if err := c.place(i, root, os.Link); err != nil {
			return err
		}
	}
	return fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		return syncFolder(filepath.Join(root, name))
	})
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
	for parent := range parents(names) {
		if err := syncFolder(filepath.Join(root, parent)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func removeEmptyParents(root string, names []string) {
	for parent := range parents(names) {
		for parent != "." && os.Remove(filepath.Join(root, parent)) == nil {
			parent = path.Dir(parent)
		}
	}
}
