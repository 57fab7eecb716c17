package gosyntax

import (
	"fmt"
	"reflect"

	"github.com/dave/jennifer/jen"

	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Literal spells data, which holds no maps, funcs, cycles or unexported fields. Zero fields are left out.
func Literal(data any) jen.Code { return literal(reflect.ValueOf(data), false) }

func literal(v reflect.Value, elideType bool) jen.Code {
	prefix := jen.Null()
	switch v.Kind() {
	case reflect.Interface:
		return literal(v.Elem(), false)
	case reflect.Pointer:
		if v.IsNil() {
			return jen.Nil()
		}
		if !elideType {
			prefix.Op("&")
		}
		return prefix.Add(literal(v.Elem(), elideType))
	case reflect.Struct, reflect.Slice, reflect.Array:
		if !elideType {
			prefix.Add(TypeName(v.Type()))
		}
		return prefix.Add(members(v))
	case reflect.String:
		return jen.Lit(v.String())
	case reflect.Bool:
		return jen.Lit(v.Bool())
	default:
		if v.CanInt() {
			return jen.Id(fmt.Sprint(v.Int()))
		}
		return jen.Id(fmt.Sprint(v.Uint()))
	}
}

// members spells the braces of a composite literal.
func members(v reflect.Value) jen.Code {
	var items []jen.Code
	if v.Kind() == reflect.Struct {
		for field, member := range v.Fields() {
			if !member.IsZero() && (member.Kind() != reflect.Slice || member.Len() > 0) {
				items = append(items, jen.Id(field.Name).Op(":").Add(literal(member, false)))
			}
		}
	} else {
		for i := range v.Len() {
			items = append(items, literal(v.Index(i), true))
		}
	}
	if isLong(v) {
		return Lines(items...)
	}
	return jen.Values(items...)
}

// isLong reports whether v is, or directly holds, a list of composite values, which read better one to a line.
func isLong(v reflect.Value) bool {
	if v.Kind() == reflect.Struct {
		for _, member := range v.Fields() {
			if member.Kind() == reflect.Slice && isLong(member) {
				return true
			}
		}
		return false
	}
	elem := v.Type().Elem().Kind()
	return v.Len() > 0 && (elem == reflect.Interface || elem == reflect.Struct)
}

// TypeName spells a type.
func TypeName(t reflect.Type) *jen.Statement {
	switch {
	case t == reflect.TypeFor[value.Cell]():
		return jen.Qual(Value, "Cell")
	case t.PkgPath() != "":
		return jen.Qual(t.PkgPath(), t.Name())
	case t.Kind() == reflect.Slice:
		return jen.Index().Add(TypeName(t.Elem()))
	case t.Kind() == reflect.Array:
		return jen.Index(jen.Lit(t.Len())).Add(TypeName(t.Elem()))
	case t.Kind() == reflect.Pointer:
		return jen.Op("*").Add(TypeName(t.Elem()))
	default:
		return jen.Id(t.Name())
	}
}
