package folder

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Scratch returns a folder for temporary files.
func (c *Change) Scratch() string { return c.stage }

// staged returns where a new file or folder waits. The stage has the folders that the table will have, so a name that
// the system cannot take fails before the table is touched, and each file inherits what it would inherit there.
func (c *Change) staged(name string) string { return filepath.Join(c.stage, "new", name) }

// Create starts a new file, at a path from the folder with slashes. It must be closed before Commit.
func (c *Change) Create(name string) (io.WriteCloser, error) {
	if err := c.stageFolder(path.Dir(name)); err != nil {
		return nil, err
	}
	f, err := CreateIn(c.staged("."), name)
	if err != nil {
		return nil, err
	}
	if err := c.add(name); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return closingAside{f, c}, nil
}

// Adopt takes a file of the shared folder as if Create had made it with that name.
func (c *Change) Adopt(name, file string) error {
	if err := c.stageFolder(path.Dir(name)); err != nil {
		return err
	}
	if err := os.Rename(filepath.Join(c.stage, file), c.staged(name)); err != nil {
		return err
	}
	return c.add(name)
}

func (c *Change) add(name string) error {
	c.added = append(c.added, name)
	return c.models[path.Dir(name)].limit(c.staged(name))
}

// Share returns a folder in which other processes can make files for the change. It is open to those who may write
// the table or, if there is none yet, the folder around it.
func (c *Change) Share() (string, error) {
	like := c.path
	if c.old == nil {
		like = filepath.Dir(c.path)
	}
	_, err := copyAccess(c.stage, like)
	return c.stage, err
}

// CreateIn starts a file in the folder of a change.
func CreateIn(stage, file string) (io.WriteCloser, error) {
	f, err := os.OpenFile(filepath.Join(stage, file), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, err
	}
	return newSynced(f), nil
}

// stageFolder makes a folder in the stage, like that of the same name in the table if there is one.
func (c *Change) stageFolder(dir string) error {
	if _, made := c.models[dir]; made {
		return nil
	}
	if dir != "." {
		if err := c.stageFolder(path.Dir(dir)); err != nil {
			return err
		}
	}
	if err := os.Mkdir(c.staged(dir), 0o777); errors.Is(err, fs.ErrExist) {
		return errSameName(dir)
	} else if err != nil {
		return err
	}
	c.models[dir] = c.models[path.Dir(dir)]
	if c.old == nil || !c.old.IsDir() {
		return nil
	}
	exists, err := hasFolder(os.DirFS(c.path), dir)
	if !exists || err != nil {
		return err
	}
	existing := filepath.Join(c.path, dir)
	own := modelIn(existing)
	own.file = cmp.Or(own.file, c.models[dir].file)
	c.models[dir] = own
	_, err = copyAccess(c.staged(dir), existing)
	return err
}

// hasFolder reports whether a table has a folder of just that name, and fails if something else answers to it.
func hasFolder(table fs.FS, dir string) (bool, error) {
	info, err := fs.Lstat(table, dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return false, nil
	case err != nil:
		return false, err
	case !info.IsDir():
		return false, fmt.Errorf("%s is a link or a file, not a folder of the table's own", dir)
	}
	name := path.Base(dir)
	for _, respelt := range []string{strings.ToUpper(name), strings.ToLower(name)} {
		if _, err := fs.Lstat(table, path.Join(path.Dir(dir), respelt)); errors.Is(err, fs.ErrNotExist) {
			return true, nil // the file system tells cases apart
		}
	}
	entries, err := fs.ReadDir(table, path.Dir(dir))
	if err == nil && dir != "." && !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == name }) {
		err = errSameName(dir)
	}
	return true, err
}

func errSameName(dir string) error {
	return fmt.Errorf("this file system cannot tell the partition %s from another, which differs from it only in case or accents", dir)
}
