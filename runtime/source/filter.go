package source

import (
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Passes reports whether a value of the filter's column, whose type is t, passes the test.
func (f Filter) Passes(c value.Cell, t *types.Type) bool {
	switch {
	case c.Null || f.Op == IsNull || f.Op == IsNotNull:
		return c.Null == (f.Op == IsNull)
	case f.Op == In:
		return slices.ContainsFunc(f.Values, func(v value.Packed) bool { return value.Compare(c.V, v, t) == 0 })
	case f.Op == StartsWith:
		return strings.HasPrefix(string(c.V), string(f.Values[0]))
	}
	switch order := value.Compare(c.V, f.Values[0], t); {
	case order < 0:
		return f.Op == NotEqual || f.Op == Less || f.Op == LessOrEqual
	case order > 0:
		return f.Op == NotEqual || f.Op == Greater || f.Op == GreaterOrEqual
	default:
		return f.Op == LessOrEqual || f.Op == GreaterOrEqual
	}
}
