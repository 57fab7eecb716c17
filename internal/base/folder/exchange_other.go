//go:build !linux

package folder

import (
	"errors"
)

// exchange is not used on macOS, which has the call, since a folder's access control list cannot be copied there without cgo.
func exchange(_, _ string) error { return errors.ErrUnsupported }
