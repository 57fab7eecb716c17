package govalue

import (
	"database/sql/driver"
	"encoding/hex"
	"errors"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/gotype"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// DriverArgument is [ArgumentOf] under the rule of database/sql, that a driver.Valuer stands for its Value.
// A type that says more exactly what it is in SQL keeps that.
func DriverArgument(v any) (Argument, error) {
	valuer, ok := v.(driver.Valuer)
	if !ok {
		return ArgumentOf(v)
	}
	if shape, err := describe(v); err == nil && (isExact(shape) || shape.Form == gotype.Opaque) {
		return ArgumentOf(v)
	}
	return valuerArgument(valuer)
}

func isExact(shape *gotype.Shape) bool {
	isText := shape.Form == gotype.Optional && shape.Elem.Go == gotype.Reflect(reflect.TypeFor[string]())
	return isText || slices.Contains([]gotype.Form{gotype.Decimal, gotype.Day, gotype.Duration, gotype.Defined}, shape.Form)
}

// valuerArgument returns the argument for a Value. Since a driver.Value has no type for a decimal or a UUID, those
// come as text, which is given its meaning back where a number or bytes are called for.
func valuerArgument(v driver.Valuer) (Argument, error) {
	given, err := driver.DefaultParameterConverter.ConvertValue(v)
	if err != nil {
		return Argument{}, err
	}
	return givenArgument(given, hasSign(v))
}

// givenArgument is [valuerArgument] for what has been given. signed says that it comes from a number.
func givenArgument(given driver.Value, signed bool) (Argument, error) {
	text, isText := given.(string)
	if !isText {
		return ArgumentOf(given)
	}
	number, notNumber := decimal.Parse(text)
	id, isUUID := parseUUID(text)
	if errors.Is(notNumber, decimal.ErrSyntax) && !isUUID {
		return ArgumentOf(text)
	}
	choose := func(places []*types.Type) (*ir.Literal, error) {
		switch {
		case isUUID && callsFor(places, types.BinaryKind):
			return Literal(id)
		case isUUID:
			return Literal(text)
		case slices.ContainsFunc(places, (*types.Type).IsNumeric), signed && !callsFor(places, types.StringKind):
			if notNumber != nil {
				return nil, notNumber
			}
			return Literal(number)
		default:
			return Literal(text)
		}
	}
	literal, err := choose(nil)
	return Argument{Literal: literal, Open: types.Null, choose: choose}, err
}

// hasSign reports whether v is a number by its type, which is how the decimal libraries all show it.
func hasSign(v driver.Valuer) bool {
	t := reflect.TypeOf(v)
	if t.Kind() != reflect.Pointer {
		t = reflect.PointerTo(t)
	}
	return t.Implements(reflect.TypeFor[interface{ Sign() int }]())
}

var uuidText = regexp.MustCompile(`^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$`)

func parseUUID(text string) (id []byte, ok bool) {
	id, err := hex.DecodeString(strings.ReplaceAll(text, "-", ""))
	return id, err == nil && uuidText.MatchString(text)
}
