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
	return status{access: access, device: uint64(stat.Dev), inode: stat.Ino, changed: stat.Ctim.Nano(), hasOneName: stat.Nlink == 1} //nolint:unconvert // Dev is narrower on some processors
}
