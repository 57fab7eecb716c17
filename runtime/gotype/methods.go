package gotype

import (
	"reflect"
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Methods is a set of the standard library's ways for a type to convert itself.
type Methods uint8

// The members of the set.
const (
	Scanner Methods = 1 << iota
	Valuer
	TextUnmarshaler
	TextMarshaler
	// RawText marks json.RawMessage, whose bytes are text.
	RawText
	// Signed marks a type that also has Sign() int, which is how the libraries of numbers all show what they are.
	Signed

	driverMethods = Scanner | Valuer
	textMethods   = TextUnmarshaler | TextMarshaler
)

// Has reports whether the set has all of these.
func (m Methods) Has(these Methods) bool { return m&these == these }

// GoBothWays reports whether a value can be both read and written.
func (m Methods) GoBothWays() bool {
	return m.Has(driverMethods) || m.Has(textMethods) || m.Has(RawText)
}

// standardMethodsOf returns the methods of *t. Of two pairs, it leaves out an incomplete one.
func standardMethodsOf(t Type) (m Methods) {
	if path, name := t.Name(); path == "encoding/json" && name == "RawMessage" || path == "encoding/json/jsontext" && name == "Value" {
		return RawText
	}
	if hasMethod(t, "Scan", []string{"any"}, "error") {
		m |= Scanner
	}
	if hasMethod(t, "Value", nil, "driver.Value", "error") {
		m |= Valuer
	}
	if hasMethod(t, "UnmarshalText", []string{"[]byte"}, "error") {
		m |= TextUnmarshaler
	}
	if hasMethod(t, "MarshalText", nil, "[]byte", "error") {
		m |= TextMarshaler
	}
	switch {
	case m.Has(driverMethods) && !m.Has(textMethods):
		m = driverMethods
	case m.Has(textMethods) && !m.Has(driverMethods):
		m = textMethods
	}
	if m != 0 && hasMethod(t, "Sign", nil, "int") {
		m |= Signed
	}
	return m
}

// otherSpellings are those that a declaration may have for the types in the methods' signatures.
var otherSpellings = map[string]string{"interface{}": "any", "[]uint8": "[]byte"}

func hasMethod(t Type, name string, params []string, results ...string) bool {
	if running, ok := t.(reflected); ok {
		return reflect.PointerTo(running.t).Implements(standardInterfaces[name])
	}
	isSpelled := func(t Type, want string) bool { return t.String() == want || otherSpellings[t.String()] == want }
	takes, gives, ok := t.Method(name)
	return ok && slices.EqualFunc(takes, params, isSpelled) && slices.EqualFunc(gives, results, isSpelled)
}

// hasValidField reports whether t says, as sql.NullString does, whether it is NULL.
func hasValidField(t Type) bool {
	if t.Kind() != reflect.Struct {
		return false
	}
	fields := t.Fields()
	if len(fields) == 1 && fields[0].Embedded {
		return hasValidField(fields[0].Type)
	}
	return slices.ContainsFunc(fields, isValidField)
}

// wrapsNull reports whether t is a Scanner and Valuer whose field Valid is about NULL, as far as can be told.
func wrapsNull(t Type) bool {
	if !hasValidField(t) || !standardMethodsOf(t).Has(driverMethods) {
		return false
	}
	if running, ok := t.(reflected); ok {
		_, isNull := sampleValue(running.t)
		return isNull
	}
	return true
}

func isValidField(f StructField) bool { return f.Name == "Valid" && f.Type.Kind() == reflect.Bool }

// opaque returns the shape of a type that is reached through its methods alone.
func opaque(t Type, m Methods) *Shape {
	s := &Shape{Go: t, Form: Opaque, SQL: types.String, Methods: m}
	s.mayBeNull = m.Has(RawText) || wrapsNull(t)
	if running, ok := t.(reflected); ok && m.Has(Valuer) {
		var isNull bool
		s.SQL, isNull = sampleValue(running.t)
		s.mayBeNull = s.mayBeNull || isNull
	}
	if m.Has(Signed|Valuer) && s.SQL.Kind == types.StringKind {
		s.SQL = usualDecimal
	}
	return s
}

// MethodsHold reports whether the type's methods could stand for t. Only calling them tells for certain.
func (s *Shape) MethodsHold(t *types.Type) bool {
	isText := t.Kind == types.StringKind
	isBytes := isText || t.Kind == types.BinaryKind || t.Kind == types.VariantKind
	isClock := t.IsDatetime() || t.Kind == types.TimeKind
	switch m := s.Methods; {
	case m == 0:
		return false
	case m.Has(Signed):
		return isText || t.IsNumeric()
	case m.Has(RawText):
		return isBytes
	case m&driverMethods == 0:
		return isText || isClock && s.Go.Kind() == reflect.Struct
	case slices.Contains([]reflect.Kind{reflect.Array, reflect.Slice, reflect.Map}, s.Go.Kind()):
		return isBytes
	default:
		return isBytes || t.IsNumeric() || isClock || t.Kind == types.BooleanKind
	}
}

// usesMethods reports whether values of t go through the methods, which they do if the type's own form cannot hold them.
func (s *Shape) usesMethods(t *types.Type) bool { return s.MethodsHold(t) && !s.FormHolds(t) }
