package folder

import (
	"io/fs"
	"os"
	"path/filepath"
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

// setMode gives a group that the mode was not meant for only what everyone has.
func setMode(path string, mode fs.FileMode, sameGroup bool) error {
	if others := mode & 0o007; !sameGroup {
		// Beside an access control list, the mode's bits for the group are the mask of all who are named there.
		listed, err := limitOwningGroup(path, others)
		if err != nil {
			return err
		}
		if !listed {
			mode &^= 0o070 &^ (others << 3)
		}
	}
	if now, err := os.Stat(path); err != nil || now.Mode() == mode {
		return err
	}
	return os.Chmod(path, mode)
}

// isRestricted reports whether a folder keeps out someone whom its parent lets in, which a new one of its name would not.
func isRestricted(dir string) bool {
	own, ownErr := os.Stat(dir)
	parent, parentErr := os.Stat(filepath.Dir(dir))
	if ownErr != nil || parentErr != nil {
		return false
	}
	const readAndEnter = 0o055
	return parent.Mode()&^own.Mode()&readAndEnter != 0 || hasOwnACL(dir, filepath.Dir(dir))
}
