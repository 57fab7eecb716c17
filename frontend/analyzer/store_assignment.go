package analyzer

import (
	"github.com/sqlc-go/sqlc-go/frontend/internal/coerce"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// CheckStore refuses a type whose values may not be stored in the column without a CAST.
func (a *Analyzer) CheckStore(column types.Field, from *types.Type) error {
	if a.coercion().CanStore(from, types.WithoutLengths(column.Type)) {
		return nil
	}
	return errCannotStore(column, from)
}

func errCannotStore(column types.Field, from *types.Type) error {
	return sqlerr.New("INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_SAFELY_CAST", "column `%s` is %s, and cannot take a value of type %s",
		column.Name, column.Type.SQL(), from.SQL()).Suggest("convert it with CAST")
}

// storing returns the dialect of the casts that INSERT makes, which go by its own policy and not by the session's mode.
func (e env) storing() ir.Dialect {
	dialect := e.Dialect
	dialect.NonANSI = dialect.StoreAssignment == ir.LegacyStore
	return dialect
}

// stored returns a value as the policy of store assignment hands it to a column. The write converts it by ANSI's rules from there.
func (e env) stored(value ir.Expr, column types.Field, at ir.Span) ir.Expr {
	from, to := value.Type(), types.WithoutLengths(column.Type)
	switch policy := e.Dialect.StoreAssignment; {
	case policy == ir.LegacyStore && !from.SameShape(to):
		return must(coerce.For(e.storing()).Cast(at, value, to))
	case policy == ir.StrictStore && !coerce.CanUpCast(from, to):
		checkAt(at, errCannotStore(column, from))
	case policy == ir.ANSIStore:
		checkAt(at, e.CheckStore(column, from))
	}
	return value
}
