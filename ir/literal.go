package ir

import (
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Constant returns the literal of type t that holds v, whose Go type is t's layout.
func Constant[T value.Fixed](t *types.Type, v T) *Literal {
	return &Literal{T: t, Cell: value.Some(value.Pack(v))}
}

// Null returns the NULL of type t.
func Null(t *types.Type) *Literal { return &Literal{T: t, Cell: value.Null} }

// Bool returns TRUE or FALSE.
func Bool(v bool) *Literal { return Constant(types.Boolean, v) }

// Int returns an INT literal.
func Int(v int32) *Literal { return Constant(types.Int, v) }

// BigInt returns a BIGINT literal.
func BigInt(v int64) *Literal { return Constant(types.BigInt, v) }

// Double returns a DOUBLE literal.
func Double(v float64) *Literal { return Constant(types.Double, v) }

// String returns a STRING literal.
func String(v string) *Literal { return &Literal{T: types.String, Cell: value.Some(v)} }

// IsTrue reports whether e is the literal TRUE.
func IsTrue(e Expr) bool { return isBool(e, true) }

// IsFalse reports whether e is the literal FALSE.
func IsFalse(e Expr) bool { return isBool(e, false) }

func isBool(e Expr, want bool) bool {
	literal, ok := e.(*Literal)
	return ok && literal.T.Kind == types.BooleanKind && !literal.Null && value.Unpack[bool](literal.V) == want
}

// IsNullLiteral reports whether e is a literal NULL.
func IsNullLiteral(e Expr) bool {
	literal, ok := e.(*Literal)
	return ok && literal.Null
}

// Evaluator computes an expression that is [Foldable]. The interpreter is one, so folding cannot drift from running.
type Evaluator func(e Expr) (*Literal, error)
