package ir

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// The functions that, with [GetField], name the members of a nested column.
const (
	Pluck         = "$pluck"
	MapKeys       = "$map_keys"
	MapValues     = "$map_values"
	ArraySize     = "$array_size"
	MapSize       = "$map_size"
	ArrayContains = "$array_contains"
	Lookup        = "$lookup"
	Get           = "$get"
	TryElementAt  = "$try_element_at"
	ArrayPosition = "$array_position"
	// VariantGet is the part of a VARIANT at a path that is known to be well formed.
	VariantGet = "$variant_get"
	// Zip is the array of structs whose fields are the elements of its arguments.
	Zip = "$arrays_zip"
)

// Member is a part of a column that a table can give without the rest, in the terms of [source.Member].
type Member struct {
	Root *Column
	Path []int
	Form source.Form
	// Sought is a literal or a parameter, if the form searches.
	Sought Expr
	// Container is the array or map whose members the path leads to, or nil.
	Container Expr
}

// MemberOf returns the member that e computes, if it is one. A column is its own member.
func MemberOf(e Expr) (Member, bool) {
	switch e := e.(type) {
	case *Column:
		return Member{Root: e}, true
	case *GetField:
		m, ok := MemberOf(e.Input)
		return m.then(e.Index), ok && m.Form == source.Values
	case *Call:
		return memberOfCall(e)
	default:
		return Member{}, false
	}
}

// memberOfVariant returns the member that a [VariantGet] is. A part of a part is one at the two paths joined.
func memberOfVariant(call *Call) (Member, bool) {
	m, ok := MemberOf(call.Args[0])
	path, isLiteral := call.Args[1].(*Literal)
	if !ok || !isLiteral || path.Null {
		return m, false
	}
	if m.Form == source.VariantPart {
		m.Sought = String(string(m.Sought.(*Literal).V + path.V[len("$"):]))
		return m, true
	}
	ok = m.Form == source.Values
	m.Form, m.Sought = source.VariantPart, path
	return m, ok
}

func memberOfCall(call *Call) (Member, bool) {
	if call.Func.Name == VariantGet {
		return memberOfVariant(call)
	}
	if !slices.Contains([]string{Pluck, MapKeys, MapValues, ArraySize, MapSize, ArrayContains, ArrayPosition, Lookup, Get, TryElementAt}, call.Func.Name) {
		return Member{}, false
	}
	whole := call.Args[0]
	m, ok := MemberOf(whole)
	ok = ok && m.Form == source.Values
	isOutermost := m.Container == nil
	switch call.Func.Name {
	case ArrayContains:
		m.Form, m.Sought = source.Contains, call.Args[1]
		return m, ok && isSought(m.Sought, whole.Type().Elem)
	case ArrayPosition:
		m.Form, m.Sought = source.Position, call.Args[1]
		return m, ok && isSought(m.Sought, whole.Type().Elem)
	case Get, TryElementAt:
		index, isPlace := indexOf(call)
		m.Form, m.Sought = source.Element, BigInt(index)
		return m, ok && isPlace && whole.Type().Kind == types.ArrayKind
	case Lookup:
		m.Form, m.Sought = source.Lookup, call.Args[1]
		return m, ok && isOutermost && isSought(m.Sought, whole.Type().Key)
	case ArraySize, MapSize:
		m.Form = source.Lengths
		return m, ok && isOutermost
	case Pluck:
		field, isConstant := call.Args[1].(*Literal)
		if !ok || !isConstant || whole.Type().Elem.Kind != types.StructKind {
			return m, false
		}
		if isOutermost {
			m = m.then(0)
			m.Container = whole
		}
		return m.then(int(field.V.Int64())), true
	case MapKeys:
		m = m.then(0)
	default:
		m = m.then(1)
	}
	m.Container = whole
	return m, ok && isOutermost
}

// indexOf returns the constant index of a call in the terms of [source.Element], if an array can have that place.
func indexOf(call *Call) (index int64, ok bool) {
	literal, ok := call.Args[1].(*Literal)
	if !ok || literal.Null {
		return 0, false
	}
	index = literal.V.Int64()
	switch {
	case call.Func.Name == Get:
		return index, index >= 0
	case index > 0:
		return index - 1, true
	default:
		return index, index < 0
	}
}

// isSought reports whether e is known when a query starts, and is found among values of type t by its bytes.
func isSought(e Expr, t *types.Type) bool {
	switch e.(type) {
	case *Literal, *Param:
		return t != nil && e.Type().SameShape(t) && !t.IsNested() && !t.IsFloating() && t.Kind != types.NullKind
	default:
		return false
	}
}

func (m Member) then(step int) Member {
	m.Path = append(slices.Clip(m.Path), step)
	return m
}

// ReadsOnlyFields reports whether e never uses a struct as a whole.
func ReadsOnlyFields(e Expr, of *Column) bool {
	if field, ok := e.(*GetField); ok && field.Input == Expr(of) {
		return true
	}
	return e != Expr(of) && !slices.ContainsFunc(e.Children(), func(child Expr) bool { return !ReadsOnlyFields(child, of) })
}

// Lambda returns the last argument.
func (e *HigherOrder) Lambda() *Lambda { return e.Args[len(e.Args)-1].(*Lambda) }

// Element returns the parameter that takes each element in turn. A sort has no such one.
func (e *HigherOrder) Element() *Column {
	if e.Loop == Fold {
		return e.Lambda().Params[1]
	}
	return e.Lambda().Params[0]
}
