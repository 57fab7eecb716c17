// Package gosyntax spells the runtime's packages, types and data in Go, for everything that generates code.
package gosyntax

import (
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Import paths.
const (
	Module  = "github.com/sqlc-go/sqlc-go"
	Runtime = Module + "/runtime"
	Decimal = Runtime + "/decimal"
	Exec    = Runtime + "/exec"
	Fn      = Runtime + "/fn"
	Kernel  = Runtime + "/kernel"
	Source  = Runtime + "/source"
	Types   = Runtime + "/types"
	Value   = Runtime + "/value"
	Vector  = Runtime + "/vector"
)

// GoTypes gives the package and name of each concrete ir.GoType.
var GoTypes = [...]struct{ Package, Name string }{
	types.BoolLayout:    {"", "bool"},
	types.Int8Layout:    {"", "int8"},
	types.Int16Layout:   {"", "int16"},
	types.Int32Layout:   {"", "int32"},
	types.Int64Layout:   {"", "int64"},
	types.Float32Layout: {"", "float32"},
	types.Float64Layout: {"", "float64"},
	types.Int128Layout:  {Decimal, "Int128"},
	types.StringLayout:  {"", "string"},
	ir.GoList:           {Value, "List"},
	ir.GoPacked:         {Value, "Packed"},
}

// Type spells a concrete Go type.
func Type(t ir.GoType) *jen.Statement {
	if GoTypes[t].Package == "" {
		return jen.Id(GoTypes[t].Name)
	}
	return jen.Qual(GoTypes[t].Package, GoTypes[t].Name)
}

// Instance spells a function or a state type with its type arguments.
func Instance(g *ir.GoFunc, args ir.TypeArgs) *jen.Statement {
	name := jen.Qual(g.Package, g.Name)
	if g.TypeParams == 0 {
		return name
	}
	return name.TypesFunc(func(list *jen.Group) {
		for _, arg := range args[:g.TypeParams] {
			list.Add(Type(arg))
		}
	})
}

// Accumulators spells the function that makes an aggregate's kernel.Accumulators.
func Accumulators(g *ir.GoFunc, args ir.TypeArgs) *jen.Statement {
	return jen.Qual(Kernel, "NewAccumulators").Types(Instance(g, args), Type(args.Resolve(g.Result)))
}

// Opt spells a value.Opt of type t.
func Opt(t ir.GoType, v, null jen.Code) *jen.Statement {
	return jen.Qual(Value, "Opt").Types(Type(t)).Values(jen.Id("V").Op(":").Add(v), jen.Id("Null").Op(":").Add(null))
}

// Lines spells a composite literal's braces with one item to a line.
func Lines(items ...jen.Code) *jen.Statement {
	return jen.Custom(jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}, items...)
}

// IsBuiltin reports whether a function is the runtime's, and not a user's.
func IsBuiltin(g *ir.GoFunc) bool { return strings.HasPrefix(g.Package, Fn+"/") }
