package json

import "github.com/sqlc-go/sqlc-go/internal/base/variant"

func init() {
	variant.Linked.ParseJSON = ParseVariant
	variant.Linked.AppendJSON = variant.AppendJSON
}
