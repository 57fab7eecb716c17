package analyzer

import (
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// CheckStore refuses a type whose values may not be stored in the column without a CAST.
func (a *Analyzer) CheckStore(column types.Field, from *types.Type) error {
	if a.coercion().CanStore(from, types.WithoutLengths(column.Type)) {
		return nil
	}
	return sqlerr.New("INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_SAFELY_CAST", "column `%s` is %s, and cannot take a value of type %s",
		column.Name, column.Type.SQL(), from.SQL()).Suggest("convert it with CAST")
}
