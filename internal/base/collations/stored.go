package collations

import (
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// CheckDeterminate refuses columns that are to be stored, or kept in a view, if the collation of one is not known.
func CheckDeterminate(columns []types.Field) error {
	for _, column := range columns {
		if column.Type.Contains(func(t *types.Type) bool { return t.Collation == Indeterminate }) {
			return sqlerr.New("INDETERMINATE_COLLATION_IN_SCHEMA", "column %s is made from strings whose collations differ",
				types.QuoteName(column.Name)).Suggest("choose one with COLLATE")
		}
	}
	return nil
}

// CheckTable is [CheckDeterminate] for the columns of a table, in which Spark allows no collation for the keys of a map.
func CheckTable(columns []types.Field) error {
	for _, column := range columns {
		if column.Type.Contains(func(t *types.Type) bool { return t.Key.HasCollation() }) {
			return sqlerr.New("UNSUPPORTED_FEATURE.COLLATIONS_IN_MAP_KEYS", "column %s of a table cannot have a map whose keys have a collation",
				types.QuoteName(column.Name))
		}
	}
	return CheckDeterminate(columns)
}
