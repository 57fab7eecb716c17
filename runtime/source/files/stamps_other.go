//go:build !linux

package files

func stampsFolders(string) bool { return false }
