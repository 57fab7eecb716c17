//go:build unix

package folder

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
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

func copyOwner(path string, like fs.FileInfo) error {
	stat := like.Sys().(*syscall.Stat_t)
	return os.Chown(path, int(stat.Uid), int(stat.Gid))
}
