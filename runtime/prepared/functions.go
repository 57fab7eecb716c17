package prepared

import (
	"errors"
	"path"
	"runtime"
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/base/udferr"
	"github.com/sqlc-go/sqlc-go/runtime/exec"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/gotype"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Adapters says, for the name of each generated function or type that calls a user's function, what that is called.
type Adapters map[string]string

// Blame names the user's function in the error of a query that panicked beneath its adapter.
func (a Adapters) Blame(err error) error {
	p, ok := errors.AsType[*exec.Panic](err)
	if !ok {
		return err
	}
	separates := func(r rune) bool { return strings.ContainsRune(".(*)-", r) }
	for frames, more := runtime.CallersFrames(p.Callers), true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		// An adapter shows as shop.callDomain, as shop.(*medianState).Add, or in the name of a closure.
		for _, part := range strings.FieldsFunc(path.Base(frame.Function), separates) {
			if name, ok := a[part]; ok {
				return udferr.Panicked(name, p)
			}
		}
	}
	return err
}

// Failed returns the error of a query whose function has failed, or nil if err is.
func Failed(function string, err error) error {
	if err == nil {
		return nil
	}
	return udferr.Failed(function, err)
}

// Stream passes on the rows of a table function. Unless they are structs, each becomes the one field of a struct.
func Stream[T any](
	function string, codec gotype.Typed[T], isStruct bool, rows func(func(T, error) bool), yield func(value.Cell) bool,
) error {
	var cx fn.Context
	held := new(T)
	for row, err := range rows {
		if err != nil {
			return Failed(function, err)
		}
		cx.Reset()
		*held = row
		cell, err := codec.Encode(&cx, held)
		if err != nil {
			return Failed(function, err)
		}
		if !isStruct {
			fields := cx.NewList()
			fields.Add(cell)
			cell = value.Some(cx.KeepList(&fields))
		}
		if !yield(cell) {
			break
		}
	}
	return nil
}

// Infallible returns rows as an iterator that could give errors.
func Infallible[T any](rows func(func(T) bool)) func(func(T, error) bool) {
	return func(yield func(T, error) bool) { rows(func(row T) bool { return yield(row, nil) }) }
}
