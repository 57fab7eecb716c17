package folder

import (
	"os"

	"golang.org/x/sys/unix"
)

// startWriteback is only a hint: a failure to write is still reported by the sync.
func startWriteback(file *os.File) {
	conn, err := file.SyscallConn()
	if err != nil {
		return
	}
	_ = conn.Control(func(fd uintptr) { _ = unix.SyncFileRange(int(fd), 0, 0, unix.SYNC_FILE_RANGE_WRITE) })
}
