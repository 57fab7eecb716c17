package analyzer

import (
	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// defaultsOf returns the values that stand in for columns in the files that lack them.
// One that cannot be computed fails only the queries that meet such a file.
func (e env) defaultsOf(columns []catalog.Column) (defaults []source.Default) {
	for _, column := range columns {
		if column.Missing == nil {
			continue
		}
		var constant *ir.Literal
		_ = attempt(func() {
			cast := &ir.Cast{Span: column.Missing.Where(), Input: column.Missing, T: types.WithoutLengths(column.Type)}
			if resolved := e.constants("DEFAULT").expr(cast); ir.IsConstant(resolved) {
				constant = e.evaluate(resolved, cast.Span)
			}
		})
		if constant == nil {
			defaults = append(defaults, source.Default{Column: column.Name, Unknown: true})
		} else {
			defaults = append(defaults, source.Default{Column: column.Name, Value: constant.V, Null: constant.Null})
		}
	}
	return defaults
}
