package files

import "golang.org/x/sys/unix"

// stampsFolders reports whether a folder's time of change is known to move with each entry that comes or goes.
// On a mount of a bucket, or of another machine's disk, it need not.
func stampsFolders(dir string) bool {
	var system unix.Statfs_t
	if unix.Statfs(dir, &system) != nil {
		return false
	}
	switch uint32(system.Type) {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.TMPFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC:
		return true
	default:
		return false
	}
}
