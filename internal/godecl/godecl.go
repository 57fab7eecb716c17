// Package godecl reads what a Go package declares for SQL: the tables and functions that //sqlc: directives mark,
// in it and in the packages that it imports. The package need not compile, since it uses the code yet to be generated.
package godecl

import (
	"go/types"

	"golang.org/x/tools/go/packages"

	"github.com/sqlc-go/sqlc-go/internal/udf"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/gotype"
	"github.com/sqlc-go/sqlc-go/runtime/source"
)

// Package is the Go package into which queries are generated.
type Package struct {
	Path, Name string
	// Declared holds the package-level names of its own files, whatever their build constraints. A method is "Type.Name".
	Declared  map[string]ir.Span
	Tables    []*Table
	Functions []*Function

	types *types.Package // nil if there is no Go file yet
	// loaded has the packages that were asked for, by their paths, whether or not they exist.
	loaded map[string]*packages.Package
}

// Declaration is what a directive marks.
type Declaration struct {
	ir.Span
	// Name is the name in SQL.
	Name   string
	Object types.Object
	// Imported declarations give way to the package's own.
	Imported bool
}

// Table is a struct marked //sqlc:table.
type Table struct {
	Declaration
	Row        *gotype.Shape
	Statistics *source.Statistics
}

// Function is a function marked //sqlc:func, or a type marked //sqlc:aggregate.
type Function struct {
	Declaration
	*udf.Function

	// Fails says that the function, or Add, returns an error last. ResultFails says so of Result, or of the iterator.
	Fails, MergeFails, ResultFails bool
}
