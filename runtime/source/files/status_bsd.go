//go:build darwin || freebsd || netbsd

package files

import (
	"io/fs"
	"syscall"
)

func statusOf(info fs.FileInfo) status {
	stat, ok := info.Sys().(*syscall.Stat_t)
	if !ok {
		return status{}
	}
	access := [3]uint32{uint32(info.Mode()), stat.Uid, stat.Gid}
	return status{access: access, inode: stat.Ino, changed: stat.Ctimespec.Nano(), hasOneName: stat.Nlink == 1}
}
