// Package closure makes SQL functions of Go func values.
//
// A function's arguments are the fields of one struct, so that one piece of generic code serves every arity. They and
// the result cross as packed cells, through the codecs of package gotype.
package closure

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"
	"sync"

	"github.com/sqlc-go/sqlc-go/internal/registry"
	"github.com/sqlc-go/sqlc-go/internal/udf"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/gotype"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Definition is a Go function that has no name in SQL yet.
type Definition struct {
	Traits ir.Trait
	// Label is what errors call the function, if not by its name.
	Label string
	// Step marks the function of a Map or a FlatMap, for which an argument that its parameter cannot hold is an error.
	// For any other, a NULL skips the call, and a DOUBLE is rounded for a float32.
	Step bool

	kind         udf.Kind
	args, result reflect.Type
	instance     func(*overload) *registry.Instance
}

// declared is a definition under a name, with the overloads that queries have needed.
type declared struct {
	Definition
	name     string
	function *udf.Function

	mutex     sync.Mutex
	overloads map[string]*ir.Function // by signature
}

// Declare returns the SQL function, or what is wrong with the Go types.
func (d Definition) Declare(name string) (*ir.Function, error) {
	if d.instance == nil {
		return nil, fmt.Errorf("function %s is empty", name)
	}
	d.Label = cmp.Or(d.Label, name)
	function, err := udf.Describe(d.signature(), d.Traits)
	if err != nil {
		return nil, gotype.Explain(err, "function %s", d.Label)
	}
	var defaults []*types.Type
	for _, param := range function.Params {
		defaults = append(defaults, param.Type())
	}
	f := &declared{Definition: d, name: name, function: function, overloads: map[string]*ir.Function{}}
	return f.overloadFor(defaults)
}

func (d Definition) signature() udf.Signature {
	signature := udf.Signature{Kind: d.kind, Result: udf.Variable{Go: gotype.Reflect(d.result)}}
	for field := range d.args.Fields() {
		signature.Params = append(signature.Params, udf.Variable{Go: gotype.Reflect(field.Type)})
	}
	return signature
}

// overloadFor returns the function for arguments of the given types.
func (d *declared) overloadFor(given []*types.Type) (*ir.Function, error) {
	params := make([]*types.Type, len(given))
	spelled := make([]string, len(given))
	for i, param := range d.function.Params {
		params[i] = d.typeFor(param, given[i])
		spelled[i] = param.Name + " " + params[i].String()
	}
	signature := "(" + strings.Join(spelled, ", ") + ") " + d.function.ResultType().String()

	d.mutex.Lock()
	defer d.mutex.Unlock()
	if known := d.overloads[signature]; known != nil {
		return known, nil
	}
	function, err := d.newOverload(params)
	if err != nil {
		return nil, err
	}
	function.Signature = signature
	d.overloads[signature] = function
	return function, nil
}

// typeFor takes a decimal, a date and the like as it is, since a cast to the Go type's default could round it.
func (d *declared) typeFor(param udf.Param, given *types.Type) *types.Type {
	untyped := given.Contains(func(t *types.Type) bool { return t.Kind == types.NullKind })
	rounds := param.SQL.IsFloating() && !d.Step
	if untyped || rounds || !param.Holds(given) {
		return param.Type()
	}
	return given
}

func (d *declared) newOverload(params []*types.Type) (*ir.Function, error) {
	result, err := gotype.NewCodec(d.result, nil)
	if err != nil {
		return nil, err
	}
	o := &overload{label: d.Label, result: result}
	function := d.function.Declare(d.name)
	g := function.Go
	for i, t := range params {
		field := d.args.Field(i)
		codec, err := gotype.NewCodec(field.Type, t)
		if err != nil {
			return nil, err
		}
		skipsNull := d.function.Params[i].SkipsNull() && !d.Step
		o.params = append(o.params, param{Codec: codec, offset: field.Offset, skipsNull: skipsNull})
		g.Params = append(g.Params, ir.GoParam{Type: ir.GoPacked, Optional: true})
	}
	g.Name = "result"
	g.Doc = "A Go function of this program."
	g.MayBeNull = true
	g.Closure = &ir.Closure{
		Params:   params,
		Result:   d.function.ResultType(),
		Yields:   d.kind == udf.Table,
		Step:     d.Step,
		For:      d.overloadFor,
		Instance: d.instance(o),
	}
	return function, nil
}
