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
	types.String, types.Binary, types.Date, types.Timestamp, types.TimestampNTZ, types.Variant,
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
			s.choice = byMethods
			return nil
		}
	}
	candidates := append([]*types.Type{s.SQL}, choosable...)
	var precision, scale int
	if _, err := fmt.Sscanf(spelled, "decimal(%d,%d)", &precision, &scale); err == nil &&
		0 <= scale && max(scale, 1) <= precision && precision <= types.MaxPrecision {
		candidates = append(candidates, types.Decimal(precision, scale))
	}
	if spelled == types.TimeKind.String() {
		spelled = usualTime.String()
	}
	for digits := range types.MaxTimePrecision + 1 {
		candidates = append(candidates, types.Time(digits))
	}
	for _, t := range candidates {
		if t.String() != spelled || !s.Holds(t) {
			continue
		}
		if s.usesMethods(t) {
			s.keepOnlyMethods()
		}
		s.SQL = t
		s.choice = spelled
		if wantsMethods {
			s.choice += " " + byMethods
		}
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

// DescribeAs returns the shape of a Go type that a user has chosen for t. As in database/sql, the type's methods come
// before its form, except that an array of bytes is its own BINARY.
func DescribeAs(goType Type, t *types.Type) (*Shape, error) {
	shape, err := Describe(goType, "")
	if err == nil && shape.Holds(t) {
		shape, err = Describe(goType, shape.choiceFor(types.WithoutLengths(t)))
	}
	if err != nil {
		return nil, err
	}
	if !shape.Holds(t) {
		return nil, fmt.Errorf("%s cannot hold %s", goType, t.SQL())
	}
	for part := shape; part != nil; part = part.Elem {
		if part.Form == Opaque && !part.Methods.GoBothWays() {
			return nil, fmt.Errorf("%s needs both Scan and Value, or both MarshalText and UnmarshalText", part.Go)
		}
	}
	return shape, nil
}

func (s *Shape) choiceFor(t *types.Type) string {
	wrapsMethods := s.Form == Optional && s.Elem.Methods != 0
	isForStorage := s.Methods&driverMethods != 0 || s.Methods.GoBothWays() // MarshalText alone is for display
	switch {
	case s.usesMethods(t):
		return t.String()
	case s.MethodsHold(t) && isForStorage && s.Form != ByteArray && !wrapsMethods:
		return t.String() + " " + byMethods
	case s.wrapsElem():
		return s.Elem.choiceFor(t)
	case s.Elem != nil && t.Elem != nil:
		return s.Elem.choiceFor(t.Elem)
	case t.IsNested() || t.IsInterval() || t.Kind == types.NullKind || t.SameShape(s.SQL):
		return ""
	default:
		return t.String()
	}
}

// Choice returns the sqltype tag that gives the Go type this shape, which is empty if it needs none.
func (s *Shape) Choice() string {
	if s.choice == "" && s.Elem != nil {
		return s.Elem.Choice()
	}
	return s.choice
}

// InsistsOnMethods reports whether the type's methods are called even where its form would hold the values.
func (s *Shape) InsistsOnMethods() bool { return strings.HasSuffix(s.Choice(), byMethods) }
