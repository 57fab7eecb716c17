package misc

import (
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/cast"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Require returns given, unless that is NULL or holds is not true. The error then states the rule, and the value.
//
//sql:func $require(given T, holds boolean, class string, rule string) T
func Require(cx *fn.Context, given value.Cell, t *types.Type, holds value.Opt[bool], class, rule string) (value.Packed, error) {
	switch {
	case given.Null:
		return "", sqlerr.New("DATATYPE_MISMATCH.UNEXPECTED_NULL", "%s, and is NULL", rule)
	case holds.Null || !holds.V:
		return "", sqlerr.New(sqlerr.Class(class), "%s, and is %s", rule, cast.AppendString(nil, given.V, t, cx.Zone))
	default:
		return given.V, nil
	}
}
