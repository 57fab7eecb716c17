package engine

import (
	"iter"
	"maps"
	"slices"
	"strconv"

	"github.com/sqlc-go/sqlc-go/frontend/parser"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// An argument that no question mark takes may be that of a forgotten condition, so it is refused.

// ParameterNames returns those of some statements, also where a variable's present text has them.
// It is not sure of them if a statement cannot be cut into tokens, which is reported when that is reached.
func (e *Engine) ParameterNames(statements ...ir.Span) (names []string, sure bool) {
	for _, text := range statements {
		if substituted, err := parser.Substitute(text, e.Session.Variable); err == nil { // else an earlier statement may set it
			text = substituted
		}
		own, err := parser.ParameterNames(text)
		if err != nil {
			return nil, false
		}
		names = append(names, own...)
	}
	return names, true
}

// refuseSurplus fails if there is an argument for a position that none of the statements has.
func refuseSurplus[V any](e *Engine, args map[string]V, statements ...ir.Span) error {
	given := lastPosition(maps.Keys(args))
	if given == 0 {
		return nil
	}
	names, sure := e.ParameterNames(statements...)
	if !sure {
		return nil
	}
	return checkPositions(given, lastPosition(slices.Values(names)))
}

func checkPositions(given, taken int) error {
	if given <= taken {
		return nil
	}
	return sqlerr.New("INVALID_SQL_ARG", "argument %d has no ? to take it: the SQL has %d", given, taken)
}

// lastPosition returns the highest of the names that are those of question marks, or 0.
func lastPosition(names iter.Seq[string]) (last int) {
	for name := range names {
		if position, err := strconv.Atoi(name); err == nil {
			last = max(last, position)
		}
	}
	return last
}
