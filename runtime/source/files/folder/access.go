package folder

import (
	"errors"
	"io/fs"
	"os"
)

// CopyAccess gives a file that is to replace another the owner, mode and access control list of that one.
// Where this process may not give the file away, nobody but its own user gains access.
func CopyAccess(to, from string) error {
	_, err := copyAccess(to, from)
	return err
}

// copyAccess also reports whether everything could be copied.
func copyAccess(to, from string) (exact bool, _ error) {
	like, err := os.Stat(from)
	if err != nil {
		return false, err
	}
	sameUser, sameGroup := copyOwner(to, like)
	sameAttributes, err := copyAttributes(to, from)
	if err != nil {
		return false, err
	}
	return sameUser && sameGroup && sameAttributes, setMode(to, like.Mode(), sameGroup)
}

// limitAccess keeps a new file of a table from being open to anyone who may not use an old one, the model.
// What the file has inherited from its folder stays, unless the model has an access control list of its own.
func limitAccess(file, model string) error {
	like, err := os.Stat(model)
	if errors.Is(err, fs.ErrNotExist) {
		return nil // another program has removed it
	} else if err != nil {
		return err
	}
	if hasACL(model) {
		return CopyAccess(file, model)
	}
	created, err := os.Stat(file)
	if err != nil {
		return err
	}
	const owner = 0o600
	mode := created.Mode() & (like.Mode() | owner)
	_, sameGroup := copyOwner(file, like)
	return setMode(file, mode, sameGroup)
}

// setMode gives a group that the mode was not meant for only what everyone has.
func setMode(path string, mode fs.FileMode, sameGroup bool) error {
	if others := mode & 0o007; !sameGroup {
		mode &^= 0o070 &^ (others << 3)
	}
	if now, err := os.Stat(path); err != nil || now.Mode() == mode {
		return err
	}
	return os.Chmod(path, mode)
}
