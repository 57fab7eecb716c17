package closure

import (
	"reflect"
	"unsafe"

	"github.com/sqlc-go/sqlc-go/internal/base/udferr"
	"github.com/sqlc-go/sqlc-go/internal/registry"
	"github.com/sqlc-go/sqlc-go/internal/udf"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Scalar defines a function whose parameters are the fields of A.
func Scalar[A, R any](call func(*A) (R, error)) Definition {
	return define(udf.Scalar, func(o *overload, cx *fn.Context, in *frame[A, R]) (cell value.Cell, err error) {
		in.result, err = call(&in.args)
		if err != nil {
			return value.Null, udferr.Failed(o.label, err)
		}
		return o.encode(cx, unsafe.Pointer(&in.result))
	})
}

// Table defines a function that yields rows. Those of one call are gathered into an array.
func Table[A, R any](call func(args *A, yield func(R) bool) error) Definition {
	return define(udf.Table, func(o *overload, cx *fn.Context, in *frame[A, R]) (value.Cell, error) {
		if in.yield == nil {
			in.yield = func(row R) bool { return in.gather(o, row) }
		}
		in.cx = cx
		in.rows = cx.NewList()
		in.err = nil
		if err := call(&in.args, in.yield); err != nil {
			return value.Null, udferr.Failed(o.label, err)
		}
		if in.err != nil {
			return value.Null, in.err
		}
		return value.Some(cx.KeepList(&in.rows)), nil
	})
}

// gathering is the state of a table function's call.
type gathering[R any] struct {
	yield func(R) bool
	cx    *fn.Context
	rows  value.ArenaList
	err   error
}

func (in *frame[A, R]) gather(o *overload, row R) bool {
	in.result = row
	if in.err != nil {
		return false
	}
	in.err = sqlerr.Guard(func() error { // the user's code need not expect yield to panic
		in.cx.Checkpoint()
		cell, err := o.encode(in.cx, unsafe.Pointer(&in.result))
		in.rows.Add(cell)
		return err
	})
	return in.err == nil
}

func define[A, R any](kind udf.Kind, body func(*overload, *fn.Context, *frame[A, R]) (value.Cell, error)) Definition {
	instance := func(o *overload) *registry.Instance {
		s := &scalar[A, R]{o, newFrames[A, R](), body}
		return &registry.Instance{Loop: s.loop, Func: s.function()}
	}
	return Definition{kind: kind, args: reflect.TypeFor[A](), result: reflect.TypeFor[R](), instance: instance}
}

type scalar[A, R any] struct {
	*overload
	frames *fn.Cache[*frame[A, R]]
	body   func(*overload, *fn.Context, *frame[A, R]) (value.Cell, error)
}

func (s *scalar[A, R]) apply(cx *fn.Context, in *frame[A, R], args *cells) (value.Cell, error) {
	in.args = *new(A)
	if ok, err := s.decode(cx, args, unsafe.Pointer(&in.args)); !ok {
		return value.Null, err
	}
	return s.body(s.overload, cx, in)
}

// loop serves the interpreter.
func (s *scalar[A, R]) loop(c *registry.Call) (err error) {
	defer s.recoverPanic(&err)
	cx := &c.Batch.Context
	out := vector.Values[value.Packed](c.Out)
	in, _ := s.frames.Get(cx, "")
	var args cells
	for _, i := range c.Rows {
		if c.Batch.Stopped() {
			break
		}
		for n, arg := range c.Args {
			args[n] = arg.Cell(i)
		}
		result, err := s.apply(cx, in, &args)
		if err != nil {
			return err
		}
		out[i] = result.V
		if result.Null {
			c.Out.WriteNulls()[i] = true
		}
	}
	return nil
}

func (s *scalar[A, R]) one(cx *fn.Context, args cells) (_ value.Packed, ok bool, err error) {
	defer s.recoverPanic(&err)
	in, _ := s.frames.Get(cx, "")
	result, err := s.apply(cx, in, &args)
	return result.V, !result.Null, err
}

// function returns what a plugin calls for each row.
func (s *scalar[A, R]) function() any {
	type cell = value.Cell
	return []any{
		func(cx *fn.Context) (value.Packed, bool, error) { return s.one(cx, cells{}) },
		func(cx *fn.Context, a cell) (value.Packed, bool, error) { return s.one(cx, cells{a}) },
		func(cx *fn.Context, a, b cell) (value.Packed, bool, error) { return s.one(cx, cells{a, b}) },
		func(cx *fn.Context, a, b, c cell) (value.Packed, bool, error) { return s.one(cx, cells{a, b, c}) },
		func(cx *fn.Context, a, b, c, d cell) (value.Packed, bool, error) { return s.one(cx, cells{a, b, c, d}) },
	}[len(s.params)]
}
