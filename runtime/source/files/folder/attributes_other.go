//go:build !linux

package folder

func hasACL(string) bool { return false }

func copyAttributes(_, _ string) (exact bool, _ error) { return true, nil }
