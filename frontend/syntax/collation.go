package syntax

import (
	"github.com/sqlc-go/sqlc-go/internal/base/collations"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// BinaryString is what the parser gives for STRING COLLATE UTF8_BINARY. Only its address tells it from STRING.
var BinaryString = &types.Type{Kind: types.StringKind}

// WithDefaultCollation gives a collation to each STRING in a parsed type that names none. As in Spark, CHAR and VARCHAR get none.
func WithDefaultCollation(declared *types.Type, collation string) *types.Type {
	if collation == "" || collation == collations.Binary {
		return declared
	}
	return types.MapStrings(declared, func(text *types.Type) *types.Type {
		if text == BinaryString || text.IsCollated() || text.HasLength() {
			return text
		}
		return types.Collated(collation)
	})
}
