package analyzer

import (
	"github.com/sqlc-go/sqlc-go/frontend/internal/coerce"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	packed "github.com/sqlc-go/sqlc-go/runtime/value"
)

func resolveParam(s *scope, node *syntax.Param) ir.Expr {
	if node.List {
		check(sqlerr.New("INVALID_SQL_SYNTAX", "%s can stand only in the list of IN", node.Text()).At(node.Span).
			Suggest("to test it for elements, write sqlc.empty(%[1]s); for an array, CAST(:%[1]s AS ARRAY<type>)", node.Name))
	}
	return s.param(node)
}

func (s *scope) param(node *syntax.Param) ir.Expr {
	if node.Choices != nil {
		return s.choiceParam(node)
	}
	if argument, ok := s.Params[node.Name].(*Argument); ok {
		return s.argument(argument, node.Span)
	}
	if given, ok := s.Params[node.Name]; ok {
		return s.withExplicitCollation(given)
	}
	if !s.InferParams {
		fail(node.Span, "UNBOUND_SQL_PARAMETER", "parameter %s has no value", node.Text())
	}
	u := use{unknown{name: node.Name}, node.Span}
	t := s.typeOf(u.unknown)
	if t == nil || mayWiden(t) && !s.probed[u] {
		return s.probe(u, types.Null, node.Nullable)
	}
	if s.NullMembersInParams && !node.List {
		t = types.WithNullableMembers(t)
	}
	return &ir.Param{Span: node.Span, Name: node.Name, T: t, Nullable: node.Nullable, MayBeEmpty: node.MayBeEmpty}
}

// choiceParam resolves the parameter of a sqlc.order, which is a STRING wherever it stands.
func (s *scope) choiceParam(node *syntax.Param) ir.Expr {
	param := &ir.Param{Span: node.Span, Name: node.Name, T: types.String, Choices: node.Choices}
	var literal *ir.Literal
	switch given := s.Params[node.Name].(type) {
	case nil:
		if !s.InferParams {
			fail(node.Span, "UNBOUND_SQL_PARAMETER", "parameter %s has no value", node.Text())
		}
		return param
	case *ir.Literal:
		literal = given
	case *Argument:
		literal = given.Literal
	default:
		if given.Type().Kind != types.StringKind {
			checkAt(node.Span, param.Declaration().NotAChoice("a value of type "+given.Type().SQL()))
		}
		return param
	}
	chosen, err := param.Choose(literal)
	checkAt(node.Span, err)
	return chosen
}

// require checks a constant now and returns its value, or has one that awaits parameters checked when the query starts.
func (e env) require(at ir.Span, given, holds ir.Expr, class sqlerr.Class, rule string) ir.Expr {
	checked := e.Binder.Require(at, given, holds, class, rule)
	if ir.AwaitsParams(checked) {
		return checked
	}
	return e.evaluate(checked, at)
}

func isListParam(node ir.Expr) bool {
	param, ok := node.(*syntax.Param)
	return ok && param.List
}

// inListParam resolves input IN (sqlc.slice(name)). The parameter is an array, and may be empty.
func (s *scope) inListParam(input ir.Expr, node *syntax.Param) ir.Expr {
	if column, _ := input.(*ir.Column); charType(input) != nil {
		check(sqlerr.New(unsupported, "a CHAR column cannot be compared with %s", node.Text()).At(node.Span).
			Suggest("write rtrim(%s) IN (...)", column.Name))
	}
	checkAt(node.Span, coerce.CheckOrderable(node.Span, "IN", input.Type()))
	list := s.param(node)
	if input.Type().Kind != types.NullKind {
		s.infer(list, types.Array(input.Type(), false))
	}
	t := list.Type()
	if _, isProbe := s.useOf(list); isProbe || t.Kind == types.NullKind {
		return ir.Bool(false) // the next pass knows the type
	}
	if t.Kind == types.ArrayKind {
		sides := s.meetToCompare(node.Span, input, list)
		input, list, t = sides[0], sides[1], sides[1].Type()
	}
	if t.Kind != types.ArrayKind || !ir.CastCannotFail(input.Type(), t.Elem) ||
		!t.Elem.Equal(s.coercion().WiderWithoutStrings(input.Type(), t.Elem)) {
		check(sqlerr.New("DATATYPE_MISMATCH.DATA_DIFF_TYPES", "%s is %s, so it cannot be searched for a %s",
			node.Text(), t.SQL(), input.Type().SQL()).At(node.Span).Suggest("cast the values that are looked for to one type"))
	}
	if t.HasCollation() { // a set, and a source that is given one, would compare bytes
		hasElements := s.compare(node.Span, ir.NotEqual, s.call(node.Span, "size", list), ir.Int(0))
		return ir.AllOf(hasElements, s.call(node.Span, "array_contains", list, input))
	}
	if given, ok := list.(*ir.Literal); ok {
		return s.inLiteralList(input, given, node.Span)
	}
	search := s.Binder.Functions.Overloads(ir.InSet)[0]
	return &ir.Call{Span: node.Span, Func: search, Args: []ir.Expr{s.coercion().To(input, t.Elem), list}, T: types.Boolean}
}

// resolveEmptyList takes a NULL for an empty list.
func resolveEmptyList(s *scope, node *syntax.EmptyList) ir.Expr {
	list := s.param(node.List)
	if list.Type().Kind == types.NullKind {
		return ir.Bool(true)
	}
	if list.Type().Kind != types.ArrayKind {
		check(sqlerr.New("DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE", "%s needs a slice, not %s", node.Text(), list.Type().SQL()).At(node.Span).
			Suggest("use it beside a test of the same name: x IN (sqlc.slice(%s))", node.List.Name))
	}
	hasElements := s.compare(node.Span, ir.Greater, s.call(node.Span, "size", list), ir.Int(0))
	return &ir.Not{Span: node.Span, Input: s.compare(node.Span, ir.Same, hasElements, ir.Bool(true))}
}

func (e env) inLiteralList(input ir.Expr, list *ir.Literal, at ir.Span) ir.Expr {
	var members []ir.Expr
	for _, cell := range packed.List(list.V).All() {
		members = append(members, &ir.Literal{Span: at, T: list.T.Elem, Cell: cell})
	}
	if len(members) == 0 {
		return ir.Bool(false)
	}
	return must(e.coercion().In(at, input, members))
}
