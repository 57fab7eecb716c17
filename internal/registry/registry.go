// Package registry lists the built-in functions, each with the interpreter's loop over it.
// The entries are generated from the //sql: directives in runtime/fn.
package registry

//go:generate go run ./generate

import (
	"maps"
	"reflect"
	"slices"
	"sync"
	"unsafe"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/kernel"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Instance is a Go function, or an aggregate's state type, for one choice of type arguments.
type Instance struct {
	TypeArgs ir.TypeArgs
	Loop     func(c *Call) error
	// Func is the function itself, which is how a plugin gets those that stay in the host.
	Func any
	// Accumulators is set for an aggregate, in place of Func.
	Accumulators func() kernel.Accumulators
}

type entry struct {
	Go        ir.GoFunc
	SQL       []ir.Function
	Instances []Instance
}

// families is filled by each generated file.
var families [][]entry

type index struct {
	byName    map[string][]*ir.Function
	instances map[*ir.GoFunc][]Instance
}

var indexed = sync.OnceValue(func() index {
	all := index{map[string][]*ir.Function{}, map[*ir.GoFunc][]Instance{}}
	for _, family := range families {
		for i := range family {
			e := &family[i]
			all.instances[&e.Go] = e.Instances
			for _, f := range e.SQL {
				f.Go = &e.Go
				all.byName[f.Name] = append(all.byName[f.Name], &f)
			}
		}
	}
	return all
})

// Builtins is every built-in function.
var Builtins ir.Functions = builtins{}

type builtins struct{}

func (builtins) Overloads(name string) []*ir.Function { return indexed().byName[name] }

func (builtins) Names() []string { return slices.Sorted(maps.Keys(indexed().byName)) }

// Overload returns the built-in function of that name that takes and gives values in the layouts of these types,
// or else the last, or nil.
func Overload(name string, args []*types.Type, result *types.Type) (f *ir.Function) {
	for _, f = range Builtins.Overloads(name) {
		if fitsExactly(f.Go, args, result) {
			break
		}
	}
	return f
}

func fitsExactly(g *ir.GoFunc, args []*types.Type, result *types.Type) bool {
	typeArgs := pipeline.TypeArgsOf(g, args, result)
	for i, t := range args {
		if typeArgs.Resolve(g.Argument(i).Type).Layout() != t.Layout() {
			return false
		}
	}
	return typeArgs.Resolve(g.Result).Layout() == result.Layout() && Find(g, typeArgs) != nil
}

// Instances returns the instances of a built-in function.
func Instances(g *ir.GoFunc) []Instance { return indexed().instances[g] }

// Address returns a pointer to a variable that holds Func, which a plugin reads as its own type of that shape.
func (i *Instance) Address() unsafe.Pointer {
	variable := reflect.New(reflect.TypeOf(i.Func))
	variable.Elem().Set(reflect.ValueOf(i.Func))
	return variable.UnsafePointer()
}

// IsInstance lets a closure carry its instance.
func (*Instance) IsInstance() {}

// Find returns the instance of a function with these type arguments, or nil.
func Find(g *ir.GoFunc, args ir.TypeArgs) *Instance {
	if g.Closure != nil {
		return g.Closure.Instance.(*Instance)
	}
	instances := Instances(g)
	for i := range instances {
		if instances[i].TypeArgs == args {
			return &instances[i]
		}
	}
	return nil
}

// FindByName is [Find] for the built-in function that a Go package declares under that name.
func FindByName(importPath, name string, args ir.TypeArgs) *Instance {
	for g := range indexed().instances {
		if g.Name == name && g.Package == importPath {
			return Find(g, args)
		}
	}
	return nil
}
