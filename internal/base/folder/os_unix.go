//go:build unix

package folder

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

const removesOpenFiles = true

// syncFolder makes a folder's entries last.
func syncFolder(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	if err = f.Sync(); errors.Is(err, syscall.EINVAL) || errors.Is(err, errors.ErrUnsupported) {
		err = nil // the file system has no such notion
	}
	return errors.Join(err, f.Close())
}

// copyOwner gives a file the user and the group of another, as far as this process may.
func copyOwner(path string, like fs.FileInfo) (sameUser, sameGroup bool) {
	const unchanged = -1
	owner := like.Sys().(*syscall.Stat_t)
	sameGroup = os.Chown(path, unchanged, int(owner.Gid)) == nil
	sameUser = os.Chown(path, int(owner.Uid), unchanged) == nil
	return sameUser, sameGroup
}

func isWritable(dir string) bool {
	return !errors.Is(unix.Access(dir, unix.W_OK|unix.X_OK), fs.ErrPermission)
}

// IsAbsent reports whether an error says that there is no such file, also because none can have that name.
func IsAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENAMETOOLONG) || errors.Is(err, syscall.ENOTDIR)
}
