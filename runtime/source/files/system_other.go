//go:build !unix

package files

import (
	"os"
	"path/filepath"
)

func openToRead(name string) (*os.File, error) { return os.Open(filepath.FromSlash(name)) }
