// Package spelling finds the name that a user probably meant.
package spelling

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the first of the known names that is closest to name, ignoring case, or "" if none is close.
func Nearest(name string, known []string) (nearest string) {
	limit := len(name)/3 + 2
	for _, candidate := range known {
		if distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate)); distance < limit {
			nearest, limit = candidate, distance
		}
	}
	return nearest
}
