// Package closure makes SQL functions of Go func values.
//
// A function's arguments are the fields of one struct, so that one piece of generic code serves every arity. They and
// the result cross as packed cells, through the codecs of package gotype.
package closure

import (
	"fmt"
	"reflect"
	"strings"
	"sync"
	"unsafe"

	"github.com/sqlc-go/sqlc-go/internal/registry"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/gotype"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Definition is a Go function that has no name in SQL yet.
type Definition struct {
	Traits ir.Trait
	// Label is what errors call the function, if not by its name.
	Label string
	// Step marks the function of a Map or a FlatMap, for which an argument that its parameter cannot hold is an error.
	// For any other, a NULL skips the call, and a DOUBLE is rounded for a float32.
	Step bool

	args, result      reflect.Type
	yields, aggregate bool
	instance          func(*form) *registry.Instance
}

// form is a function for one list of argument types.
type form struct {
	label  string
	params []param
	result *gotype.Codec
}

type param struct {
	*gotype.Codec
	offset uintptr
	strict bool
}

// declared is a definition under a name, with the forms that queries have needed.
type declared struct {
	Definition
	name   string
	shapes []*gotype.Shape
	sql    *types.Type // of the result

	mutex sync.Mutex
	forms map[string]*ir.Function
}

// Declare returns the SQL function, or what is wrong with the Go types.
func (d Definition) Declare(name string) (*ir.Function, error) {
	if d.instance == nil {
		return nil, fmt.Errorf("function %s is empty", name)
	}
	f := &declared{Definition: d, name: name, forms: map[string]*ir.Function{}}
	var defaults []*types.Type
	for field := range d.args.Fields() {
		shape, err := gotype.Describe(gotype.Reflect(field.Type), "")
		if err != nil {
			return nil, gotype.Explain(err, "parameter %d of %s", len(defaults)+1, f.label())
		}
		f.shapes, defaults = append(f.shapes, shape), append(defaults, shape.SQL)
	}
	result, err := gotype.Describe(gotype.Reflect(d.result), "")
	if err != nil {
		return nil, gotype.Explain(err, "the result of %s", f.label())
	}
	f.sql = result.SQL
	if d.yields {
		f.sql = types.Array(result.SQL, result.Nullable())
	}
	return f.formFor(defaults)
}

func (d *declared) label() string {
	if d.Label != "" {
		return d.Label
	}
	return "function " + d.name
}

// formFor takes a decimal, a date and the like as it is, since a cast to the Go type's default could round it.
func (d *declared) formFor(given []*types.Type) (*ir.Function, error) {
	params, spelled := make([]*types.Type, len(given)), make([]string, len(given))
	for i, shape := range d.shapes {
		untyped := given[i].Contains(func(t *types.Type) bool { return t.Kind == types.NullKind })
		params[i] = shape.SQL
		if shape.Holds(given[i]) && !untyped && (d.Step || !shape.SQL.IsFloating()) {
			params[i] = given[i]
		}
		spelled[i] = fmt.Sprintf("arg%d %s", i+1, params[i])
	}
	signature := "(" + strings.Join(spelled, ", ") + ") " + d.sql.String()
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if known := d.forms[signature]; known != nil {
		return known, nil
	}
	g, err := d.goFunc(params)
	if err != nil {
		return nil, err
	}
	// A closure may read what the program changes, so it is never folded.
	d.forms[signature] = &ir.Function{Name: d.name, Signature: signature, Traits: d.Traits | ir.Stable, Go: g}
	return d.forms[signature], nil
}

func (d *declared) goFunc(params []*types.Type) (_ *ir.GoFunc, err error) {
	g := &ir.GoFunc{
		Name: "result", Doc: "A Go function of this program.", Aggregate: d.aggregate,
		Params: []ir.GoParam{{Role: ir.Context}}, Result: ir.GoPacked, MayBeNull: true, MayFail: true,
	}
	f := &form{label: d.label()}
	if f.result, err = gotype.NewCodec(d.result, nil); err != nil {
		return nil, err
	}
	for i, t := range params {
		codec, err := gotype.NewCodec(d.args.Field(i).Type, t)
		if err != nil {
			return nil, err
		}
		f.params = append(f.params, param{codec, d.args.Field(i).Offset, !d.Step && !d.shapes[i].Nullable()})
		g.Params = append(g.Params, ir.GoParam{Type: ir.GoPacked, Optional: true})
	}
	g.Closure = &ir.Closure{Params: params, Result: d.sql, Yields: d.yields, Step: d.Step, For: d.formFor, Instance: d.instance(f)}
	return g, nil
}

// maxArgs is the most parameters that a function may have.
const maxArgs = 4

// cells are the arguments of one call.
type cells = [maxArgs]value.Cell

// frame holds a call's values, which would otherwise be allocated for each row. Each worker has its own.
type frame[A, R any] struct {
	args   A
	result R
	gathering[R]
}

func newFrames[A, R any]() *fn.Cache[*frame[A, R]] {
	return &fn.Cache[*frame[A, R]]{Prepare: func(string) (*frame[A, R], error) { return new(frame[A, R]), nil }}
}

// decode sets the zero struct at to, unless the call is to be skipped for a NULL.
func (f *form) decode(cx *fn.Context, args *cells, to unsafe.Pointer) (ok bool, err error) {
	for i := range f.params {
		if args[i].Null && f.params[i].strict {
			return false, nil
		}
	}
	for i, p := range f.params {
		if err := p.Decode(cx, args[i], unsafe.Add(to, p.offset)); err != nil {
			return false, gotype.Explain(err, "argument %d of %s", i+1, f.label)
		}
	}
	return true, nil
}

func (f *form) encode(cx *fn.Context, from unsafe.Pointer) (value.Cell, error) {
	cell, err := f.result.Encode(cx, from)
	if err != nil {
		return value.Null, gotype.Explain(err, "the result of %s", f.label)
	}
	return cell, nil
}

const failed sqlerr.Class = "FAILED_EXECUTE_UDF"

func (f *form) errFailed(cause error) error { return sqlerr.Wrap(cause, failed, "%s failed", f.label) }

// blame is deferred around the user's code.
func (f *form) blame(err *error) {
	switch cause := recover().(type) {
	case nil:
	case error:
		*err = sqlerr.Wrap(cause, failed, "%s panicked", f.label)
	default:
		*err = sqlerr.New(failed, "%s panicked: %v", f.label, cause)
	}
}
