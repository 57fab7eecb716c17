package ir

import "github.com/sqlc-go/sqlc-go/runtime/types"

// Closure describes a function that a running program has supplied. It has no name in Go, so generated code is handed
// it for each run, and all closures of one shape share that code.
type Closure struct {
	Params []*types.Type
	Result *types.Type
	// Yields says that Result is an array, each element of which is a row.
	Yields bool
	// Step marks the function of one step of a DataFrame. Any plan that calls it was made from that very step.
	Step bool
	// For returns the form of the function that takes arguments of these types as they are, wherever it can.
	For func(args []*types.Type) (*Function, error)
	// Instance runs the function.
	Instance Instance
}

// Instance is a *registry.Instance, which this package cannot name.
type Instance interface{ IsInstance() }
