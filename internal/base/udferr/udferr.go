// Package udferr has the errors with which a user's Go function ends a query, be it a closure or in a generated package.
package udferr

import "github.com/sqlc-go/sqlc-go/runtime/sqlerr"

// Class is that of each.
const Class sqlerr.Class = "FAILED_EXECUTE_UDF"

// Failed is the error for a function that has returned cause.
func Failed(function string, cause error) error {
	return sqlerr.Wrap(cause, Class, "function %s failed", function)
}

// Panicked is the error for a function that has panicked with a value, as recover returns it.
func Panicked(function string, value any) error {
	if cause, isError := value.(error); isError {
		return sqlerr.Wrap(cause, Class, "function %s panicked", function)
	}
	return sqlerr.New(Class, "function %s panicked: %v", function, value)
}
