package parser

import (
	"github.com/sqlc-go/sqlc-go/internal/base/sparktype"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// JSONSchema parses a type in the form that Spark's DataType.json writes. Every member comes out nullable.
// A type's name may also be spelled as in SQL.
func JSONSchema(text string) (*types.Type, error) {
	invalid := func(cause error) error { return sqlerr.Wrap(cause, syntaxError, "in the schema '%s'", excerpt(text)) }
	schema, err := sparktype.Parse(text)
	if err != nil {
		return nil, invalid(err)
	}
	t, err := schema.ResolveWith(Type)
	if err != nil {
		return nil, invalid(err)
	}
	return t, nil
}
