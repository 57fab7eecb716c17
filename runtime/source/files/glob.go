package files

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

func hasWildcard(name string) bool { return strings.ContainsAny(name, "*?[{") }

// matches returns what the location's glob matches, and the folder that its wildcards lie below.
func (l Location) matches(ctx context.Context) (matches []string, base string, err error) {
	pattern := l.path
	if !scheme.MatchString(pattern) {
		pattern = path.Clean(pattern)
	}
	parts := strings.Split(pattern, "/")
	fixed := max(slices.IndexFunc(parts, hasWildcard), 0)
	base = strings.Join(parts[:fixed], "/")
	for _, alternative := range alternatives(pattern) {
		found, err := l.tree.glob(ctx, alternative)
		if err != nil {
			return nil, "", err
		}
		matches = append(matches, found...)
	}
	matches = slices.DeleteFunc(matches, func(name string) bool { return slices.ContainsFunc(strings.Split(name, "/")[fixed:], isIgnored) })
	if len(matches) == 0 {
		return nil, "", &sqlerr.Error{Class: "PATH_NOT_FOUND", Message: "no file matches " + l.path, Cause: notFound{l.path}}
	}
	slices.Sort(matches)
	return slices.Compact(matches), base, nil
}

var braces = regexp.MustCompile(`\{([^{}]*)\}`)

// maxAlternatives keeps a short pattern from standing for millions.
const maxAlternatives = 10_000

// alternatives returns the patterns that one with Hadoop's {a,b} stands for, or none if they are too many.
func alternatives(pattern string) (plain []string) {
	for pending := []string{pattern}; len(pending) > 0; pending = pending[1:] {
		if len(pending)+len(plain) > maxAlternatives {
			return nil
		}
		next := pending[0]
		at := braces.FindStringSubmatchIndex(next)
		if at == nil {
			plain = append(plain, next)
			continue
		}
		for choice := range strings.SplitSeq(next[at[2]:at[3]], ",") {
			pending = append(pending, next[:at[0]]+choice+next[at[1]:])
		}
	}
	return plain
}
