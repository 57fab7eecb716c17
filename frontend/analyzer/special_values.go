package analyzer

import (
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/fn/datetime"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// readSpecialValue gives words such as 'today' and 'epoch' their meaning where a constant is cast to a date or a timestamp.
// The same words in a column are not dates.
func (a *Analyzer) readSpecialValue(e ir.Expr) ir.Expr {
	cast, ok := e.(*ir.Cast)
	if !ok || !cast.T.IsDatetime() || cast.Input.Type().Kind != types.StringKind || !ir.Foldable(cast.Input) {
		return e
	}
	word, ok := cast.Input.(*ir.Literal)
	if !ok {
		word, _ = a.Binder.Evaluate(cast.Input) // if it fails, it does so again when it is needed
	}
	if word == nil || word.Null || datetime.SpecialValue(string(word.V)) == "" {
		return e
	}
	read := a.Binder.Functions.Overloads("$special_" + cast.T.Kind.String())[0]
	return &ir.Call{Span: cast.Span, Func: read, Args: []ir.Expr{word}, T: cast.T}
}
