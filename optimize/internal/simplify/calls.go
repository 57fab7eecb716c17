package simplify

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/fn/datetime"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// PickField takes a field from the call that makes its struct. As in Spark, the other fields are not computed.
func PickField(e *ir.GetField) ir.Expr {
	made, ok := e.Input.(*ir.Call)
	if !ok || made.Func.Name != "$struct" || !ir.Deterministic(made) || !made.Args[e.Index].Type().Equal(e.Type()) {
		return e
	}
	return made.Args[e.Index]
}

// ResolveTimeUnit puts the length of a unit such as 'hour' in place of its name. An unknown name is left for its NULL or its error.
func (s Simplifier) ResolveTimeUnit(call *ir.Call) ir.Expr {
	name := call.Func.Name
	lengthOf := datetime.CountingUnit
	switch {
	case name == "date_trunc":
		lengthOf = datetime.TruncationUnit
	case name != "timestampadd" && name != "timestampdiff":
		return call
	}
	overload := slices.Index(s.Functions.Overloads(name), call.Func)
	if overload < 0 || call.Func.Go.Closure != nil || !isConstant(call.Args[0]) {
		return call
	}
	length, known := lengthOf(string(call.Args[0].(*ir.Literal).V))
	if !known {
		return call
	}
	resolved := *call
	resolved.Func = s.Functions.Overloads("$" + name)[overload]
	resolved.Args = slices.Concat([]ir.Expr{ir.Constant(types.Calendar, length.Int128())}, call.Args[1:])
	return &resolved
}
