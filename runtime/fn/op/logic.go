package op

import "github.com/sqlc-go/sqlc-go/runtime/value"

// Not returns NOT v.
//
//sql:func $not(v boolean) boolean +op=!
func Not(v bool) bool { return !v }

// Both returns a AND b for values that are never NULL.
//
//sql:func $both(a boolean, b boolean) boolean +op=&&
func Both(a, b bool) bool { return a && b }

// Either returns a OR b for values that are never NULL.
//
//sql:func $either(a boolean, b boolean) boolean +op=||
func Either(a, b bool) bool { return a || b }

// IsNull reports whether v is NULL.
//
//sql:func $is_null(v any) boolean +op=isnull
func IsNull[T value.Scalar](v value.Opt[T]) bool { return v.Null }

// IsTrue reports whether v is true, and so not NULL.
//
//sql:func $is_true(v boolean) boolean +op=istrue
func IsTrue(v value.Opt[bool]) bool { return v.V && !v.Null }
