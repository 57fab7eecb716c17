package folder

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// RecordName is the name of the file that holds a folder's [Record].
const RecordName = ".sqlc-go-commit"

const recordVersion = 1

// draftSuffix ends the name of a file that [WriteFile] has yet to put in place.
const draftSuffix = ".draft"

// Record names files that lie in a folder but are no part of it. It makes a change atomic where one rename cannot:
// it hides the new files while they arrive, and is then replaced by one that hides the old files while they go.
// So readers need only leave out what it names, and the next writer need only remove that.
type Record struct {
	Version int `json:"version"`
	// Hidden are paths from the folder, with slashes.
	Hidden []string `json:"hidden"`
	// Stamp makes each record differ from the last.
	Stamp string `json:"stamp,omitempty"`
	// Released says that the writer has ended, though it could not remove what is hidden.
	Released bool `json:"released,omitempty"`
}

// Bytes returns the content of the record's file.
func (r Record) Bytes() []byte {
	r.Version = recordVersion
	content, _ := json.Marshal(r) // strings always encode
	return content
}

// ParseRecord is the inverse of [Record.Bytes].
func ParseRecord(content []byte) (r Record, err error) {
	switch err := json.Unmarshal(content, &r); {
	case err != nil:
		return r, fmt.Errorf("%s is damaged: %w", RecordName, err)
	case r.Version != recordVersion:
		return r, fmt.Errorf("%s has format version %d, and this program knows only %d", RecordName, r.Version, recordVersion)
	case slices.ContainsFunc(r.Hidden, func(name string) bool { return !filepath.IsLocal(name) }):
		return r, fmt.Errorf("%s names a file outside its folder", RecordName)
	}
	return r, nil
}

// commitByRecord moves the files one by one.
func (c *Change) commitByRecord(remove []string) error {
	err := c.hide(c.added)
	for i := 0; i < len(c.added) && err == nil; i++ {
		err = c.place(c.added[i], c.path, os.Rename)
	}
	if err == nil {
		err = syncParents(c.path, c.added)
	}
	if err == nil {
		err = c.hide(remove)
	}
	if cleared := c.removeHidden(); err == nil && cleared != nil && len(remove) > 0 {
		return ErrOldFilesStay(cleared)
	}
	return err // what could not be removed stays hidden, for the next writer
}

// ErrOldFilesStay is the failure of an overwrite that has been committed by record.
func ErrOldFilesStay(cause error) error {
	// The cause is not wrapped, since callers cut an error down to the one from the system that it holds.
	return fmt.Errorf("the table has its new rows, but other programs will also read its old files, which cannot be deleted: %s", cause.Error())
}

func (c *Change) hide(names []string) error {
	return WriteFile(filepath.Join(c.path, RecordName), Record{Hidden: names}.Bytes(), 0o666)
}

// removeHidden completes or undoes the change that the folder's record, if any, belongs to.
func (c *Change) removeHidden() error {
	RemoveDrafts(filepath.Join(c.path, RecordName))
	content, err := os.ReadFile(filepath.Join(c.path, RecordName))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	record, err := ParseRecord(content)
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(c.path)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, name := range record.Hidden {
		if err := root.Remove(name); err != nil && !IsAbsent(err) {
			return err
		}
	}
	if err := syncParents(c.path, record.Hidden); err != nil {
		return err
	}
	removeEmptyParents(c.path, record.Hidden, nil)
	return root.Remove(RecordName)
}

// ReadCommitted returns the content of a file of the folder. One that a record hides does not exist.
func ReadCommitted(dir, name string) ([]byte, error) {
	content, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		return nil, err
	}
	encoded, err := os.ReadFile(filepath.Join(dir, RecordName))
	if errors.Is(err, fs.ErrNotExist) {
		_, err = os.Stat(filepath.Join(dir, name)) // its commit may have been undone meanwhile
		return content, err
	} else if err != nil {
		return nil, err
	}
	record, err := ParseRecord(encoded)
	if err == nil && slices.Contains(record.Hidden, name) {
		err = fs.ErrNotExist
	}
	return content, err
}

// RemoveDrafts removes what a process left that was killed in [WriteFile]. No reader looks at that.
func RemoveDrafts(paths ...string) {
	for _, path := range paths {
		_ = os.Remove(path + draftSuffix)
	}
}

// WriteFile replaces a file whole, and lastingly, and keeps who may use it. The caller holds a lock that covers it.
func WriteFile(path string, content []byte, permissions fs.FileMode) error {
	draft := path + draftSuffix
	f, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, permissions)
	if err != nil {
		return err
	}
	if err = CopyAccess(draft, path); err == nil || errors.Is(err, fs.ErrNotExist) {
		_, err = f.Write(content)
	}
	err = errors.Join(err, syncAndClose(f))
	if err == nil {
		err = os.Rename(draft, path)
	}
	if err != nil {
		_ = os.Remove(draft)
		return err
	}
	return syncFolder(filepath.Dir(path))
}
