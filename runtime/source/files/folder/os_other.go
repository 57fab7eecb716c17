//go:build !unix

package folder

import "io/fs"

const removesOpenFiles = false

func syncFolder(string) error { return nil }

func copyOwner(string, fs.FileInfo) error { return nil }
