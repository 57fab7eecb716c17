//go:build !unix

package child

import "os/exec"

// KillWithChildren leaves cmd as it is, since this system has no process groups.
func KillWithChildren(*exec.Cmd) {}
