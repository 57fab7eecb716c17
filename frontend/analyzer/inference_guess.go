package analyzer

import (
	"github.com/sqlc-go/sqlc-go/frontend/builtin"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// What is taken from a point in time may be a duration or another point. If no other place tells which a parameter is,
// the likelier is guessed, and if the statement then fails the other is tried.

// maxGuesses bounds the guesses of a statement that are ever taken back. Each doubles the analyses.
const maxGuesses = 4

// guess is the two types that a parameter may have, the likelier first.
type guess struct {
	parameter unknown
	types     [2]*types.Type
}

// guesses are those of one attempt at a statement.
type guesses struct {
	made int
	// reversed has a bit for each guess that takes the less likely type.
	reversed int
}

// noteGuess reports whether a call subtracts a parameter of no type yet from a point in time.
func (a *analysis) noteGuess(call builtin.Call) bool {
	if call.Name != "-" || len(call.Args) != 2 || !call.Args[0].Type().IsDatetime() {
		return false
	}
	u, isProbe := a.useOf(call.Args[1])
	if !isProbe || u.argument != nil || a.places[u.unknown] != nil {
		return false
	}
	point := call.Args[0]
	duration := types.DayTime
	if point.Type().Kind == types.DateKind {
		duration = types.Int
	}
	candidates := [2]*types.Type{point.Type(), duration}
	if ir.IsConstant(point) { // as now() is
		candidates = [2]*types.Type{duration, point.Type()}
	}
	a.undecided = append(a.undecided, guess{u.unknown, candidates})
	return true
}

// guessOne gives a type to the first parameter that is undecided, and reports whether there was one.
func (a *analysis) guessOne() bool {
	if len(a.undecided) == 0 {
		return false
	}
	first := a.undecided[0]
	a.places[first.parameter] = []*types.Type{first.types[a.reversed>>a.made&1]}
	a.made++
	return true
}
