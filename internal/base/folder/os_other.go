//go:build !unix

package folder

import (
	"errors"
	"io/fs"
)

const removesOpenFiles = false

func syncFolder(string) error { return nil }

func copyOwner(string, fs.FileInfo) (sameUser, sameGroup bool) { return true, true }

func isWritable(string) bool { return true }

// IsAbsent reports whether an error says that there is no such file.
func IsAbsent(err error) bool { return errors.Is(err, fs.ErrNotExist) }
