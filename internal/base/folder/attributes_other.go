//go:build !linux

package folder

import "io/fs"

func hasOwnACL(_, _ string) bool { return false }

func limitOwningGroup(string, fs.FileMode) (listed bool, _ error) { return false, nil }

func hasACL(string) bool { return false }

func copyAttributes(_, _ string) (exact bool, _ error) { return true, nil }
