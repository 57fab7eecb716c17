package closure

import (
	"unsafe"

	"github.com/sqlc-go/sqlc-go/internal/base/udferr"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/gotype"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// overload converts a function's values for one list of argument types.
type overload struct {
	label  string
	params []param
	result *gotype.Codec
}

type param struct {
	*gotype.Codec
	offset    uintptr // in the struct of the arguments
	skipsNull bool
}

// maxArgs is the most parameters that any constructor of the root package gives a function.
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
func (o *overload) decode(cx *fn.Context, args *cells, to unsafe.Pointer) (ok bool, err error) {
	for i := range o.params {
		if args[i].Null && o.params[i].skipsNull {
			return false, nil
		}
	}
	for i, p := range o.params {
		if err := p.Decode(cx, args[i], unsafe.Add(to, p.offset)); err != nil {
			return false, gotype.Explain(err, "argument %d of function %s", i+1, o.label)
		}
	}
	return true, nil
}

func (o *overload) encode(cx *fn.Context, from unsafe.Pointer) (value.Cell, error) {
	cell, err := o.result.Encode(cx, from)
	if err != nil {
		return value.Null, gotype.Explain(err, "the result of function %s", o.label)
	}
	return cell, nil
}

// recoverPanic is deferred around the user's code.
func (o *overload) recoverPanic(err *error) {
	if cause := recover(); cause != nil {
		*err = udferr.Panicked(o.label, cause)
	}
}
