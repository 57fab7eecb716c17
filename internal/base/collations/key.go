package collations

import "github.com/sqlc-go/sqlc-go/runtime/types"

// KeyType returns the type of the values whose bytes compare as those of t do under its collations.
func KeyType(t *types.Type) *types.Type {
	return types.MapStrings(t, func(text *types.Type) *types.Type {
		if text.IsCollated() {
			return types.Binary
		}
		return text
	})
}
