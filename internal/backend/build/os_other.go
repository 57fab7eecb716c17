//go:build !unix

package build

import (
	"io/fs"
)

// isPrivate trusts the access list that the folder inherits from the user's profile.
func isPrivate(fs.FileInfo) bool { return true }
