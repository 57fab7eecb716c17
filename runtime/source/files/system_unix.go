//go:build unix

package files

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

// openToRead is [os.Open] without its five calls to the system that prepare a pipe or a socket for polling.
func openToRead(name string) (*os.File, error) {
	for {
		descriptor, err := syscall.Open(name, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
		if err == nil {
			return os.NewFile(uintptr(descriptor), name), nil
		}
		if !errors.Is(err, syscall.EINTR) {
			return nil, &fs.PathError{Op: "open", Path: name, Err: err}
		}
	}
}
