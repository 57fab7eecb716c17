package source

import (
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Default is the value of a column in the files that lack it: what its DEFAULT was when the table was created.
type Default struct {
	Column string
	Value  value.Packed
	// Unknown says that there is a default, but that its value cannot be told.
	Unknown bool
	// Null says that the value is NULL, and that a file may be expected to lack the column: it was added later.
	Null bool
}

// HasDefault reports whether a column of the table has a default, known or not.
func (r Request) HasDefault(column string) bool {
	return slices.ContainsFunc(r.Defaults, func(d Default) bool { return strings.EqualFold(d.Column, column) })
}

// Default returns the value of a requested column in a file that lacks it. That is NULL unless the column has a default.
func (r Request) Default(column, file string) (value.Cell, error) {
	for _, d := range r.Defaults {
		switch {
		case !strings.EqualFold(d.Column, column):
		case d.Unknown:
			return value.Null, sqlerr.New("INVALID_DEFAULT_VALUE.NOT_CONSTANT",
				"%s lacks the column %s, whose DEFAULT has no known value to stand in for it", file, types.QuoteName(column)).
				Suggest("declare the column with a default that depends on neither the clock nor the time zone")
		case d.Null:
			return value.Null, nil
		default:
			return value.Some(d.Value), nil
		}
	}
	return value.Null, nil
}
