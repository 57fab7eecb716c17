package analyzer

import (
	"github.com/sqlc-go/sqlc-go/frontend/builtin"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// CheckRead refuses a table of CSV or JSON that Spark would read otherwise under the session's dialect, which no table knows.
func (a *Analyzer) CheckRead(table *ir.Table) error {
	if a.Dialect.TimeParser != ir.LegacyTimes && !a.Dialect.TimestampIsNTZ {
		return nil
	}
	address, row := addressOf(table), types.Struct(table.Schema...)
	switch {
	case address.Format != "csv" && address.Format != "json":
		return nil
	case a.Dialect.TimestampIsNTZ && address.Definition.Schema == nil && holdsTimestamp(row):
		return builtin.ErrInferringNTZ()
	}
	return builtin.CheckPatternOptions(a.Dialect, row, func(option string) bool {
		_, given := address.Definition.Options.Lookup(option)
		return given
	})
}
