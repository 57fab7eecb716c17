// Package coerce is Spark's rules for mixing types: which type several values meet in, which conversions happen
// unasked, which may be asked for, and how many digits decimal arithmetic keeps.
//
// A rule whose answer depends on the dialect in Spark is a method of [Rules]. The others are plain functions.
// One that looks for a type returns nil if there is none.
package coerce

import "github.com/sqlc-go/sqlc-go/ir"

// Rules are the rules of one dialect. The zero value has those of ANSI mode.
type Rules struct {
	dialect ir.Dialect
}

// For returns the rules of a dialect.
func For(dialect ir.Dialect) Rules { return Rules{dialect: dialect} }
