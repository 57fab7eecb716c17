// Package udferr has the errors with which a user's Go function ends a query, be it a closure or in a generated package.
package udferr

import "github.com/sqlc-go/sqlc-go/runtime/sqlerr"

const class sqlerr.Class = "FAILED_EXECUTE_UDF"

// Failed is the error for a function that has returned cause.
func Failed(function string, cause error) error {
	return sqlerr.Wrap(cause, class, "function %s failed", function)
}

// Panicked is the error for a function that has panicked with a value, as recover returns it.
func Panicked(function string, value any) error {
	if cause, isError := value.(error); isError {
		return sqlerr.Wrap(cause, class, "function %s panicked", function)
	}
	return sqlerr.New(class, "function %s panicked: %v", function, value)
}
