package analyzer

import (
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// resolveParam gives a parameter whose type is not known yet that of NULL. Coercion then shows which type
// its place calls for, and the next pass uses that.
func resolveParam(s *scope, node *syntax.Param) ir.Expr {
	if given, ok := s.Params[node.Name]; ok {
		return given
	}
	if !s.InferParams {
		fail(node.Span, "UNBOUND_SQL_PARAMETER", "parameter %s has no value", node.Text())
	}
	param := &ir.Param{Span: node.Span, Name: node.Name, T: s.inferred[node.Name]}
	if param.T == nil {
		param.T, s.untyped = types.Null, append(s.untyped, param)
	}
	return param
}

// infer notes that e, if it is a parameter of no type yet, should be a t.
func (a *analysis) infer(e ir.Expr, t *types.Type) {
	param, ok := e.(*ir.Param)
	if ok && param.T.Kind == types.NullKind && t.Kind != types.NullKind && a.inferred[param.Name] == nil {
		a.inferred[param.Name] = t
	}
}

// inferring returns e, having noted each type to which it converts a parameter.
func (a *analysis) inferring(e ir.Expr) ir.Expr {
	if len(a.untyped) > 0 {
		for _, cast := range tree.Collect[*ir.Cast](e) {
			a.infer(cast.Input, cast.T)
		}
	}
	return e
}

func (a *analysis) checkParamsTyped() {
	if len(a.untyped) > 0 {
		param := a.untyped[0]
		check(sqlerr.New("UNBOUND_SQL_PARAMETER", "nothing tells the type of parameter %s", param.Text()).At(param.Span).
			Suggest("write CAST(%s AS type)", param.Text()))
	}
}
