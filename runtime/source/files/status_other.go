//go:build !linux && !darwin && !freebsd && !netbsd

package files

import "io/fs"

func statusOf(fs.FileInfo) status { return status{} }
