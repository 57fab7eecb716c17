package program

import (
	"slices"
	"strconv"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Param is a value that is given for each run.
type Param struct {
	Name     string
	Type     *types.Type
	Nullable bool
	// MayBeEmpty is set for an array that the query tests for elements, and that a command line may so leave out.
	MayBeEmpty bool
	// Choices, if there are any, are all the values that a STRING may have. The empty string stands for the first.
	Choices []string
}

// Field returns the parameter's name, type and nullability.
func (p Param) Field() types.Field {
	return types.Field{Name: p.Name, Type: p.Type, Nullable: p.Nullable}
}

// Unfit returns the error of a value that the parameter's type cannot hold. That of a DECIMAL gets a hint, since its
// digits are those of its context unless the SQL says otherwise.
func (p Param) Unfit(err *sqlerr.Error) *sqlerr.Error {
	if p.Type.Kind != types.DecimalKind {
		return err
	}
	written := ":" + p.Name
	if _, err := strconv.Atoi(p.Name); err == nil {
		written = "?"
	}
	return err.Suggest("for more digits, give it a type in the SQL, such as CAST(%s AS DECIMAL(18,6))", written)
}

// Accept returns what a query sees of a value that is given for the parameter.
func (p Param) Accept(given value.Cell) (value.Cell, error) {
	switch {
	case len(p.Choices) == 0 && given.Null && !p.Nullable:
		return given, sqlerr.New("UNBOUND_SQL_PARAMETER", "parameter %s may not be NULL", p.Name)
	case len(p.Choices) == 0:
		return given, nil
	case given.Null:
		return given, p.NotAChoice("NULL")
	case given.V == "":
		return value.Some(value.Packed(p.Choices[0])), nil
	case !slices.Contains(p.Choices, string(given.V)):
		return given, p.NotAChoice("'" + string(given.V) + "'")
	default:
		return given, nil
	}
}

// NotAChoice returns the error for a value, as SQL spells it, that is none of the Choices.
func (p Param) NotAChoice(spelled string) error {
	return sqlerr.New("INVALID_SQL_ARG", "parameter %s must be one of '%s', not %s", p.Name, strings.Join(p.Choices, "', '"), spelled)
}
