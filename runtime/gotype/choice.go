package gotype

import (
	"fmt"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// byMethods ends a choice that has a type's methods called even where its own form would hold the values.
const byMethods = "methods"

var choosable = []*types.Type{
	types.Boolean, types.TinyInt, types.SmallInt, types.Int, types.BigInt, types.Float, types.Double,
	types.String, types.Binary, types.Date, types.Timestamp, types.TimestampNTZ,
}

// choose applies what a sqltype tag says.
func (s *Shape) choose(choice string) error {
	spelled, wantsMethods := strings.CutSuffix(strings.ToLower(strings.ReplaceAll(choice, " ", "")), byMethods)
	if wantsMethods {
		if s.Methods == 0 {
			return fmt.Errorf("%s has neither Scan and Value nor MarshalText and UnmarshalText", s.Go)
		}
		s.keepOnlyMethods()
		if spelled == "" {
			return nil
		}
	}
	candidates := append([]*types.Type{s.SQL}, choosable...)
	var precision, scale int
	if _, err := fmt.Sscanf(spelled, "decimal(%d,%d)", &precision, &scale); err == nil &&
		0 <= scale && max(scale, 1) <= precision && precision <= types.MaxPrecision {
		candidates = append(candidates, types.Decimal(precision, scale))
	}
	for _, t := range candidates {
		if t.String() != spelled || !s.Holds(t) {
			continue
		}
		if s.usesMethods(t) {
			s.keepOnlyMethods()
		}
		s.SQL = t
		return nil
	}
	return fmt.Errorf("%s cannot have the SQL type %q", s.Go, choice)
}

// keepOnlyMethods makes the shape opaque. Its SQL type stays if the methods can give that.
func (s *Shape) keepOnlyMethods() {
	only := opaque(s.Go, s.Methods)
	if s.Methods&driverMethods == 0 && only.MethodsHold(s.SQL) || s.Form == Integer && only.SQL.IsIntegral() {
		only.SQL = s.SQL
	}
	*s = *only
}

// DescribeAs returns the shape of a Go type that a user has chosen for t, and the sqltype tag that says so to others.
// As in database/sql, the type's methods come before its form, except that an array of bytes is its own BINARY.
func DescribeAs(goType Type, t *types.Type) (shape *Shape, choice string, err error) {
	if shape, err = Describe(goType, ""); err != nil {
		return nil, "", err
	}
	if !shape.Holds(t) {
		return nil, "", fmt.Errorf("%s cannot hold %s", goType, t.SQL())
	}
	choice = shape.choiceFor(t)
	shape, err = Describe(goType, choice)
	return shape, choice, err
}

func (s *Shape) choiceFor(t *types.Type) string {
	t = types.WithoutLengths(t)
	wrapsMethods := s.Form == Optional && s.Elem.Methods != 0
	switch {
	case s.usesMethods(t):
		return t.String()
	case s.MethodsHold(t) && s.Form != ByteArray && !wrapsMethods:
		return t.String() + " " + byMethods
	case s.wrapsElem():
		return s.Elem.choiceFor(t)
	case s.Elem != nil && t.Elem != nil:
		return s.Elem.choiceFor(t.Elem)
	case t.IsNested() || t.IsInterval() || t.Kind == types.NullKind || t.Equal(s.SQL):
		return ""
	default:
		return t.String()
	}
}

// IsOpaque reports whether the type, or what it points to or has as elements, is reached through its methods alone.
func (s *Shape) IsOpaque() bool { return s.Form == Opaque || s.Elem != nil && s.Elem.IsOpaque() }
