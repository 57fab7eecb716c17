package syntax

import (
	"regexp"
	"strings"
)

const dottedPart = "`(?:[^`]|``)*`|[^`.]+"

var (
	onePart     = regexp.MustCompile(dottedPart)
	dottedParts = regexp.MustCompile(`^(?:` + dottedPart + `)(?:\.(?:` + dottedPart + `))*$`)
)

// SplitDotted is the inverse of [Dotted], but needs backticks only around a part that has a dot or a backtick.
func SplitDotted(name string) (parts []string, ok bool) {
	if !strings.ContainsAny(name, ".`") {
		return []string{name}, name != ""
	}
	for _, part := range onePart.FindAllString(name, -1) {
		if part[0] == '`' {
			part = strings.ReplaceAll(part[1:len(part)-1], "``", "`")
		}
		parts = append(parts, part)
	}
	return parts, dottedParts.MatchString(name)
}
