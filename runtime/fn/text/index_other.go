//go:build !amd64

package text

import "strings"

func index(s, needle string) int { return strings.Index(s, needle) }
