package simplify

import (
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/fn/regex"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// onSplit names, for a function of an array, the one that does the same to the parts of a string.
var onSplit = map[string]string{
	"$index":          "$split_index",
	"$get":            "$split_get",
	"$element_at":     "$split_element_at",
	"$try_element_at": "$split_try_element_at",
	"$array_size":     "$split_size",
}

// FuseSplit takes one element of a split, or its size, without making the array.
// The pattern must be a valid constant, because its error would point at the wrong call.
func (s Simplifier) FuseSplit(call *ir.Call) ir.Expr {
	fused, ok := onSplit[call.Func.Name]
	if !ok {
		return call
	}
	split, ok := call.Args[0].(*ir.Call)
	if !ok || split.Func.Name != "split" {
		return call
	}
	if limit, known := intConstant(split.Args[2]); !known || limit > 0 {
		return call
	}
	args := []ir.Expr{split.Args[0], split.Args[1]}
	for _, index := range call.Args[1:] {
		// Only the functions that count from 1 take an INT, and they refuse 0.
		if position, isInt := intConstant(index); !isConstant(index) || isInt && position == 0 {
			return call
		}
		args = append(args, index)
	}
	if !isValidPattern(split.Args[1]) {
		return call
	}
	return &ir.Call{Span: call.Span, Func: s.Functions.Overloads(fused)[0], Args: args, T: call.T}
}

func isConstant(e ir.Expr) bool {
	literal, ok := e.(*ir.Literal)
	return ok && !literal.Null
}

func intConstant(e ir.Expr) (int32, bool) {
	literal, ok := e.(*ir.Literal)
	if !ok || literal.Null || literal.T.Kind != types.IntKind {
		return 0, false
	}
	return value.Unpack[int32](literal.V), true
}

func isValidPattern(e ir.Expr) bool {
	pattern, known := text(e)
	return known && regex.IsValid(pattern)
}
