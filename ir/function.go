package ir

import (
	"slices"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Function is one overload of a SQL function, and the Go that implements it.
// The built-in ones are derived from the //sql: directives that docs/contributing/built-in-functions.md describes.
type Function struct {
	// Name starts with $ if only the compiler may call the function.
	Name string
	// Signature is the SQL parameters and result: "(str string, pos int, len int = 2147483647) string".
	Signature string
	// Exact stands in for Signature in a function of the user's, whose types are known and may have any field names.
	Exact  *ExactSignature
	Traits Trait
	// Operator, if set, is the Go operator or conversion that does the same.
	Operator string
	Go       *GoFunc
	// Zone, if set, is the time zone that the function reads in place of the session's. See [Function.In].
	Zone *time.Location
}

// ExactSignature is the parameters and the result of a function that takes one type in each place.
// With a variadic [GoFunc], the last parameter takes all remaining arguments.
type ExactSignature struct {
	Params []types.Field
	Result *types.Type
}

// Trait is a set of facts about a function.
type Trait uint8

// The traits.
const (
	// Try turns the function's errors into NULL.
	Try Trait = 1 << iota
	// Stable functions read the time zone or the clock, so they are never folded.
	Stable
	// Volatile functions may answer each call differently, so calls are never folded, shared, repeated or moved.
	Volatile
	// OrderSensitive aggregates can observe the order of their input.
	OrderSensitive
	// Idempotent aggregates give the same answer with DISTINCT as without.
	Idempotent
	// NullOnlyIfEmpty aggregates give a value once they have been given one.
	NullOnlyIfEmpty
	// YieldsRows marks a table function. Its type is an array of structs, but its value is the handle of an fn.Stream,
	// so it can stand only as the array of a [Generate].
	YieldsRows
	// Seeded functions are volatile ones that draw from the sequence that their last argument names.
	// One worker makes all the draws, a row at a time, so that they are the same in every run.
	Seeded
)

// Has reports whether f has any of the traits.
func (f *Function) Has(traits Trait) bool { return f.Traits&traits != 0 }

// In returns the function as a view that was made in another time zone calls it.
// It has another name, so that no rule takes it for the one that reads the session's.
func (f *Function) In(zone *time.Location) *Function {
	pinned := *f
	pinned.Name, pinned.Zone = f.Name+"@"+zone.String(), zone
	return &pinned
}

// GoFunc describes a Go function, or an aggregate's state type and its Add method.
type GoFunc struct {
	Package, Name string
	Doc           string
	Aggregate     bool
	TypeParams    int
	Params        []GoParam
	Variadic      bool // the last parameter takes all remaining arguments
	Result        GoType
	MayBeNull     bool // a bool follows the result, and is false for NULL; for an aggregate, Result can be NULL
	MayFail       bool // an error comes last
	// Closure is set if the function is not declared in a package.
	Closure *Closure
}

// Asks reports whether g has a parameter in that role.
func (g *GoFunc) Asks(role Role) bool {
	return slices.ContainsFunc(g.Params, func(p GoParam) bool { return p.Role == role })
}

// GoParam is a parameter of a Go function.
type GoParam struct {
	Role Role
	Type GoType
	// Optional parameters are value.Opt and see NULLs. A NULL for any other makes the call NULL, or skips the row.
	Optional bool
}

// Role says what is passed to a Go parameter.
type Role uint8

// The roles.
const (
	Argument     Role = iota // the next SQL argument
	Context                  // the worker's *fn.Context
	ResultType               // the *types.Type of the call
	ArgumentType             // the *types.Type of the argument before
)

// GoType is the Go type of an argument or result: a [types.Layout], or one of the constants below.
type GoType uint8

// The Go types that are not layouts.
const (
	GoList       = GoType(types.StringLayout) + 1 + iota // value.List
	GoPacked                                             // value.Packed, which takes any SQL type
	GoTypeParam                                          // the first type parameter
	GoTypeParam2                                         // the second
)

// Layout returns the layout of the vectors that hold values of a concrete Go type.
func (t GoType) Layout() types.Layout { return min(types.Layout(t), types.StringLayout) }

// TypeArgs are the concrete types of a generic function's type parameters.
type TypeArgs [2]GoType

// Resolve returns the concrete form of t.
func (a TypeArgs) Resolve(t GoType) GoType {
	if t >= GoTypeParam {
		return a[t-GoTypeParam]
	}
	return t
}

// MayBeSlow reports whether a call can take so long that a batch of them must look out for cancellation:
// it is the user's, or works on values of any size. The operators, which loops inline, are left out.
func (g *GoFunc) MayBeSlow() bool {
	unbounded := func(t GoType) bool { return t < GoTypeParam && t.Layout() == types.StringLayout }
	if g.Closure != nil || g.Aggregate || strings.HasSuffix(g.Package, "/op") {
		return g.Closure != nil
	}
	return unbounded(g.Result) || slices.ContainsFunc(g.Params, func(p GoParam) bool { return p.Role == Argument && unbounded(p.Type) })
}

// Argument returns the Go parameter that takes the i-th SQL argument.
func (g *GoFunc) Argument(i int) (param GoParam) {
	for _, p := range g.Params {
		if p.Role != Argument {
			continue
		}
		param = p
		if i == 0 {
			break
		}
		i--
	}
	return param
}

// Functions finds functions by their lower-case name.
type Functions interface {
	// Overloads returns the functions of that name in the order of their declaration, or none.
	Overloads(name string) []*Function
	// Names returns every name, sorted.
	Names() []string
}
