// Package udf describes a user's Go function as SQL sees it: its parameters, its result and what a NULL does to a call.
//
// Package closure describes a func value by reflection, and package godecl a declaration by go/types. They differ only
// in how a query reaches the code. Package udferr has the errors of a call, since generated packages link those.
package udf

import (
	"fmt"
	"strconv"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/gotype"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Kind is a kind of function.
type Kind uint8

// The kinds.
const (
	Scalar    Kind = iota
	Aggregate      // adds rows to a state, merges states, and gives the result of one
	Table          // yields rows
)

// RowColumn names the one column of a row that is not a struct.
const RowColumn = "value"

// Signature is a function as Go has it.
type Signature struct {
	Kind Kind
	// Params are those of the function, or of an aggregate's Add. If it is Variadic, the last is each remaining argument.
	Params   []Variable
	Variadic bool
	// Result is what the function returns, or a row that it yields.
	Result Variable
}

// Variable is a parameter or a result.
type Variable struct {
	Name string // empty if it has none
	Go   gotype.Type
	// SQL, if set, chooses among the types that it can hold, as the tag sqltype does.
	SQL string
}

// Function is a function as SQL has it.
type Function struct {
	Kind     Kind
	Traits   ir.Trait
	Params   []Param
	Variadic bool
	Result   *gotype.Shape
}

// Param is a parameter of a [Function].
type Param struct {
	Name string // in SQL
	*gotype.Shape
}

// DefaultName is the name of the parameter at an index, if it has none of its own.
func DefaultName(index int) string { return "arg" + strconv.Itoa(index+1) }

// Describe returns the function, or says which of its Go types has no SQL type.
func Describe(s Signature, traits ir.Trait) (*Function, error) {
	f := &Function{Kind: s.Kind, Traits: traits, Variadic: s.Variadic}
	for i, param := range s.Params {
		name := param.Name
		if name == "" {
			name = DefaultName(i)
		}
		shape, err := gotype.Describe(param.Go, param.SQL)
		if err != nil {
			return nil, errInParam(name, err)
		}
		f.Params = append(f.Params, Param{Name: gotype.SQLName(name), Shape: shape})
	}
	result, err := gotype.Describe(s.Result.Go, s.Result.SQL)
	if err != nil {
		return nil, errInResult(err)
	}
	f.Result = result
	return f, nil
}

// Check applies a further rule to each parameter and to the result, and says which one has broken it.
func (f *Function) Check(rule func(*gotype.Shape) error) error {
	for _, param := range f.Params {
		if err := rule(param.Shape); err != nil {
			return errInParam(param.Name, err)
		}
	}
	if err := rule(f.Result); err != nil {
		return errInResult(err)
	}
	return nil
}

func errInParam(name string, cause error) error { return fmt.Errorf("parameter %s: %w", name, cause) }

func errInResult(cause error) error { return fmt.Errorf("result: %w", cause) }

// Type is what an argument is cast to. Its members may be NULL whatever the Go type, so that a query is never refused
// for a NULL that it does not have. One that does arrive is an error of the call.
func (p Param) Type() *types.Type { return types.WithNullableMembers(p.SQL) }

// SkipsNull reports whether a NULL argument skips the call: the result is NULL, or no rows, or the row is not aggregated.
func (p Param) SkipsNull() bool { return !p.Nullable() }

// ParamFor returns the parameter that takes the argument at an index.
func (f *Function) ParamFor(argument int) Param { return f.Params[min(argument, len(f.Params)-1)] }

// ResultType is the type of a call. That of a table function is an array of what it yields.
func (f *Function) ResultType() *types.Type {
	if f.Kind == Table {
		return types.Array(f.Result.SQL, f.Result.Nullable())
	}
	return f.Result.SQL
}

// Declare returns the function that stands for f in queries. The caller adds how its arguments and its code are reached.
//
// A user's code may panic, so it always counts as able to fail, which keeps it behind the conditions that guard it.
// It may also read what the program changes, so it is never folded.
func (f *Function) Declare(name string) *ir.Function {
	return &ir.Function{
		Name:   name,
		Traits: f.Traits | ir.Stable,
		Go: &ir.GoFunc{
			Aggregate: f.Kind == Aggregate,
			Variadic:  f.Variadic,
			Params:    []ir.GoParam{{Role: ir.Context}},
			Result:    ir.GoPacked,
			MayFail:   true,
		},
	}
}
