//go:build unix

package child

import (
	"os/exec"
	"syscall"
)

// KillWithChildren makes cancelling cmd also end the programs that it has started.
func KillWithChildren(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
