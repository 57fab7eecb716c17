package analyzer

import (
	"github.com/sqlc-go/sqlc-go/frontend/coerce"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	packed "github.com/sqlc-go/sqlc-go/runtime/value"
)

// resolveParam gives a parameter whose type is not known yet that of NULL. Coercion then shows which type
// its place calls for, and the next pass uses that.
func resolveParam(s *scope, node *syntax.Param) ir.Expr {
	if node.List {
		check(sqlerr.New("INVALID_SQL_SYNTAX", "%s can stand only in the list of IN", node.Text()).At(node.Span).
			Suggest("for an array, write CAST(:%s AS ARRAY<type>)", node.Name))
	}
	return s.param(node)
}

func (s *scope) param(node *syntax.Param) ir.Expr {
	if given, ok := s.Params[node.Name]; ok {
		return given
	}
	if !s.InferParams {
		fail(node.Span, "UNBOUND_SQL_PARAMETER", "parameter %s has no value", node.Text())
	}
	param := &ir.Param{Span: node.Span, Name: node.Name, T: s.inferred[node.Name], Nullable: node.Nullable}
	if param.T == nil {
		param.T, s.untyped = types.Null, append(s.untyped, param)
	}
	return param
}

func isListParam(node ir.Expr) bool {
	param, ok := node.(*syntax.Param)
	return ok && param.List
}

// inListParam resolves input IN (sqlc.slice(name)). The parameter is an array, and may be empty.
func (s *scope) inListParam(input ir.Expr, node *syntax.Param) ir.Expr {
	if column, _ := input.(*ir.Column); s.charLengths[column] > 0 {
		check(sqlerr.New(unsupported, "a CHAR column cannot be compared with %s", node.Text()).At(node.Span).
			Suggest("write rtrim(%s) IN (...)", column.Name))
	}
	checkAt(node.Span, coerce.CheckOrderable(node.Span, "IN", input.Type()))
	list := s.param(node)
	if input.Type().Kind != types.NullKind {
		s.infer(list, types.Array(input.Type(), false))
	}
	t := list.Type()
	if t.Kind == types.NullKind {
		return ir.Bool(false) // the next pass knows the type
	}
	if t.Kind != types.ArrayKind || !ir.CastCannotFail(input.Type(), t.Elem) ||
		!t.Elem.Equal(coerce.WiderWithoutStrings(input.Type(), t.Elem)) {
		check(sqlerr.New("DATATYPE_MISMATCH.DATA_DIFF_TYPES", "%s is %s, so it cannot be searched for a %s",
			node.Text(), t.SQL(), input.Type().SQL()).At(node.Span).Suggest("cast the values that are looked for to one type"))
	}
	if given, ok := list.(*ir.Literal); ok {
		return inLiteralList(input, given, node.Span)
	}
	search := s.Binder.Functions.Overloads(ir.InSet)[0]
	return &ir.Call{Span: node.Span, Func: search, Args: []ir.Expr{coerce.To(input, t.Elem), list}, T: types.Boolean}
}

func inLiteralList(input ir.Expr, list *ir.Literal, at ir.Span) ir.Expr {
	var members []ir.Expr
	for _, cell := range packed.List(list.V).All() {
		members = append(members, &ir.Literal{Span: at, T: list.T.Elem, Cell: cell})
	}
	if len(members) == 0 {
		return ir.Bool(false)
	}
	return must(coerce.In(at, input, members))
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
