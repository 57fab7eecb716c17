package textfmt

import (
	"regexp"
	"sync"
)

// LazyRegexp compiles a pattern when it is first used, so that a program that has no use for it starts no later.
func LazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
