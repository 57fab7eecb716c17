package analyzer

import (
	"errors"
	"strconv"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/internal/spelling"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// Classes that several rules raise. Spark gives some refusals no class; those are unsupported here.
const (
	misplaced   sqlerr.Class = "UNSUPPORTED_EXPR_FOR_OPERATOR"
	unsupported sqlerr.Class = "UNSUPPORTED_FEATURE"
)

// bailout carries the first error out of the rules, as in go/parser. It never leaves the package.
type bailout struct{ err error }

func check(err error) {
	if err != nil {
		panic(bailout{err})
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

func fail(at ir.Span, class sqlerr.Class, format string, args ...any) {
	check(sqlerr.New(class, format, args...).At(at))
}

// checkAt is check for an error that may have no place yet.
func checkAt(at ir.Span, err error) {
	if sqlError, ok := errors.AsType[*sqlerr.Error](err); ok {
		err = sqlError.At(at)
	}
	check(err)
}

// attempt runs rules, and returns the error with which they gave up.
func attempt(rules func()) (err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case bailout:
			err = r.err
		default:
			panic(r)
		}
	}()
	rules()
	return nil
}

// suggesting adds to err the known name that is nearest to the one written, if any is near.
func suggesting(err *sqlerr.Error, written string, known []string) *sqlerr.Error {
	if nearest := spelling.Nearest(written, known); nearest != "" {
		return err.Suggest("did you mean `%s`?", nearest)
	}
	return err
}

// several spells a number of things: "1 column", "2 columns".
func several(n int, noun string) string { return strconv.Itoa(n) + " " + noun + ir.If(n != 1, "s") }

func fold(name string) string { return strings.ToLower(name) }
