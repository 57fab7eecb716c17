//go:build !unix

package build

import (
	"io/fs"
	"os/exec"
)

// isPrivate trusts the access list that the folder inherits from the user's profile.
func isPrivate(fs.FileInfo) bool { return true }

func killWithChildren(*exec.Cmd) {}
