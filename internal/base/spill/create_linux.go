package spill

import (
	"os"

	"golang.org/x/sys/unix"
)

// create makes a file that never has a name, unless the file system cannot.
func create(dir string) (*os.File, error) {
	if file, err := os.OpenFile(dir, os.O_RDWR|unix.O_TMPFILE, 0o600); err == nil {
		return file, nil
	}
	return createAndUnlink(dir)
}
