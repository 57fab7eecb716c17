package closure

import (
	"reflect"
	"unsafe"

	"github.com/sqlc-go/sqlc-go/internal/registry"
	"github.com/sqlc-go/sqlc-go/internal/udf"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/kernel"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Aggregate defines an aggregate whose parameters are the one or two fields of A. The zero S is the empty group.
func Aggregate[S, A, R any](add func(*S, *A), merge func(state, later *S), result func(*S) R) Definition {
	instance := func(o *overload) *registry.Instance {
		a := &aggregate[S, A, R]{o, newFrames[A, R](), add, merge, result}
		return &registry.Instance{Loop: a.loop, Func: a.function(), Accumulators: func() kernel.Accumulators {
			return &accumulators[S, A, R]{Accumulators: kernel.NewAccumulators[state[S, A, R], value.Packed](), of: a}
		}}
	}
	return Definition{
		Traits: ir.OrderSensitive, kind: udf.Aggregate, args: reflect.TypeFor[A](), result: reflect.TypeFor[R](), instance: instance,
	}
}

type aggregate[S, A, R any] struct {
	*overload
	frames *fn.Cache[*frame[A, R]]
	add    func(*S, *A)
	merge  func(state, later *S)
	result func(*S) R
}

func (a *aggregate[S, A, R]) one(states kernel.StateSlice, group int32, cx *fn.Context, args cells) (err error) {
	defer a.recoverPanic(&err)
	in, _ := a.frames.Get(cx, "")
	in.args = *new(A)
	ok, err := a.decode(cx, &args, unsafe.Pointer(&in.args))
	if ok {
		a.add(&kernel.StatesIn[state[S, A, R]](states)[group].value, &in.args)
	}
	return err
}

// loop serves the interpreter.
func (a *aggregate[S, A, R]) loop(c *registry.Call) error {
	var args cells
	groups := vector.Values[int32](c.Out)
	for _, i := range c.Rows {
		if c.Batch.Stopped() {
			break
		}
		for n, arg := range c.Args {
			args[n] = arg.Cell(i)
		}
		if err := a.one(c.Batch.States[c.State], groups[i], &c.Batch.Context, args); err != nil {
			return err
		}
	}
	return nil
}

// function returns what a plugin calls for each row.
func (a *aggregate[S, A, R]) function() any {
	if len(a.params) == 1 {
		return func(states kernel.StateSlice, group int32, cx *fn.Context, x value.Cell) error {
			return a.one(states, group, cx, cells{x})
		}
	}
	return func(states kernel.StateSlice, group int32, cx *fn.Context, x, y value.Cell) error {
		return a.one(states, group, cx, cells{x, y})
	}
}

// state is a group's value, with the closures that the runtime's methods on it need.
type state[S, A, R any] struct {
	value S
	of    *aggregate[S, A, R]
}

func (s *state[S, A, R]) Merge(_ *fn.Context, later *state[S, A, R]) (err error) {
	defer s.of.recoverPanic(&err)
	s.of.merge(&s.value, &later.value)
	return nil
}

func (s *state[S, A, R]) Result(cx *fn.Context, _ *types.Type) (_ value.Packed, ok bool, err error) {
	defer s.of.recoverPanic(&err)
	result := s.of.result(&s.value)
	cell, err := s.of.encode(cx, unsafe.Pointer(&result))
	return cell.V, !cell.Null, err
}

// accumulators gives each new state its closures.
type accumulators[S, A, R any] struct {
	kernel.Accumulators
	of    *aggregate[S, A, R]
	count int
}

func (a *accumulators[S, A, R]) Resize(n int) kernel.StateSlice {
	resized := a.Accumulators.Resize(n)
	states := kernel.StatesIn[state[S, A, R]](resized)
	for i := a.count; i < n; i++ {
		states[i].of = a.of
	}
	a.count = n
	return resized
}

func (a *accumulators[S, A, R]) Merge(cx *fn.Context, dst []int32, from kernel.Accumulators, src []int32) error {
	return a.Accumulators.Merge(cx, dst, from.(*accumulators[S, A, R]).Accumulators, src)
}
