//go:build !amd64

package text

import "strings"

// Index is strings.Index.
func Index(s, needle string) int { return strings.Index(s, needle) }
