package folder

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// swap is the replacement of a folder by its twin, which has hard links to the files that stay.
// Names are paths from the table's folder, and twins has the same layout.
type swap struct {
	table, twins string
	root         string
	// seen has each file as it was when the twin was made, since other programs may go on adding and removing files.
	seen    map[string]fs.FileInfo
	removed map[string]bool
}

// commitBySwap exchanges the folder root, which has all that changes, for one that is as it should be.
// If it fails, nothing has changed.
func (c *Change) commitBySwap(root string, remove []string) error {
	s := &swap{table: c.path, twins: filepath.Join(c.stage, "twin"), root: root, seen: map[string]fs.FileInfo{}, removed: map[string]bool{}}
	folder, twin := filepath.Join(s.table, root), filepath.Join(s.twins, root)
	if err := c.checkExchange(folder); err != nil {
		return err
	}
	for _, name := range remove {
		s.removed[name] = true
	}
	if err := os.MkdirAll(filepath.Dir(twin), 0o700); err != nil {
		return err
	}
	if err := s.mirror(); err != nil {
		return err
	}
	keep := parents(c.added)
	keep[root] = true
	removeEmptyParents(s.twins, remove, keep)
	for _, name := range c.added {
		if err := c.place(name, s.twins, os.Link); err != nil {
			return err
		}
	}
	if err := syncTree(twin); err != nil {
		return err
	}
	if err := c.exchange(twin, folder); err != nil {
		return err
	}
	_ = syncFolder(filepath.Dir(folder)) // the change is made, and cannot be reported as failed
	s.catchUp()
	removeEmptyParents(c.path, remove, nil)
	return nil
}

// mostEntriesMirrored bounds the links that an append makes beyond its own files, so that its cost does not grow with the table.
// An overwrite makes any number, since other programs would otherwise see rows twice.
const mostEntriesMirrored = 100

func (c *Change) isCheapToMirror(root string) bool {
	left := mostEntriesMirrored + len(c.added)
	err := fs.WalkDir(os.DirFS(c.path), root, func(_ string, _ fs.DirEntry, err error) error {
		left--
		if left < 0 {
			return fs.SkipAll
		}
		return err
	})
	return err == nil && left >= 0
}

// checkExchange finds out whether the folder can be exchanged before any link is made, since a link changes a file's status.
func (c *Change) checkExchange(folder string) error {
	work, _ := os.Getwd() // a process without one cannot be left in the old folder
	for _, inside := range []string{Resolved(work), c.stage} {
		if strings.HasPrefix(inside+separator, folder+separator) {
			return errors.ErrUnsupported
		}
	}
	a, b := filepath.Join(c.stage, "a"), filepath.Join(c.stage, "b")
	if err := errors.Join(os.Mkdir(a, 0o700), os.Mkdir(b, 0o700)); err != nil {
		return err
	}
	return c.exchange(a, b)
}

// mirror makes the twin. Its folders come first, since they are what is most likely to be refused.
func (s *swap) mirror() error {
	var files []string
	err := fs.WalkDir(os.DirFS(s.table), s.root, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || s.removed[name] {
			return err
		}
		if entry.IsDir() {
			return makeFolderLike(filepath.Join(s.twins, name), filepath.Join(s.table, name))
		}
		files = append(files, name)
		return nil
	})
	for i := 0; i < len(files) && err == nil; i++ {
		err = s.link(files[i])
	}
	return err
}

func (s *swap) link(name string) (err error) {
	to := filepath.Join(s.twins, name)
	err = os.Link(filepath.Join(s.table, name), to)
	if errors.Is(err, fs.ErrNotExist) {
		return nil // another program has just removed or renamed it
	} else if err != nil {
		return err
	}
	s.seen[name], err = os.Lstat(to)
	return err
}

func makeFolderLike(path, like string) error {
	if err := os.Mkdir(path, 0o700); err != nil {
		return err
	}
	exact, err := copyAccess(path, like)
	if err == nil && !exact {
		return errors.ErrUnsupported
	}
	return err
}

func syncTree(root string) error {
	var folders []string
	err := filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			folders = append(folders, name)
		}
		return err
	})
	if err != nil {
		return err
	}
	return syncFolders(folders)
}

// catchUp repeats in the table what other programs did to the old folder after the twin was made.
func (s *swap) catchUp() {
	if !s.drain(s.root) {
		return
	}
	for name, seen := range s.seen { // what is left was gone from the old folder
		if now, err := os.Lstat(filepath.Join(s.table, name)); err == nil && !now.IsDir() && os.SameFile(seen, now) {
			_ = os.Remove(filepath.Join(s.table, name))
		}
	}
}

// drainPasses bounds the race with a program that stands in the old folder and keeps making files there.
const drainPasses = 100

// drain moves to the table what is new in a folder that has been swapped out, removes the rest, and reports whether
// the folder is gone. Since only an empty folder can be removed, no file can arrive there unseen.
func (s *swap) drain(dir string) bool {
	for range drainPasses {
		entries, err := os.ReadDir(filepath.Join(s.twins, dir))
		if err != nil {
			return errors.Is(err, fs.ErrNotExist)
		}
		drained := true
		for _, entry := range entries {
			name := path.Join(dir, entry.Name())
			if entry.IsDir() {
				drained = s.drain(name) && drained
			} else if err := s.drainFile(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
				drained = false
			}
		}
		if !drained || os.Remove(filepath.Join(s.twins, dir)) == nil {
			return drained
		}
	}
	return false
}

func (s *swap) drainFile(name string) error {
	old, to := filepath.Join(s.twins, name), filepath.Join(s.table, name)
	now, err := os.Lstat(old)
	if err != nil {
		return err
	}
	isNew := !s.removed[name] && !os.SameFile(s.seen[name], now)
	delete(s.seen, name)
	if !isNew {
		return os.Remove(old)
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	return os.Rename(old, to)
}
