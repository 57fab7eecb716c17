package command

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// uncaught are the classes that end a script whatever its handlers say. A limit must hold. And what sqlc-go lacks, Spark may
// well do, so that a handler would hide the difference: that is UNSUPPORTED_FEATURE without a subclass.
var uncaught = []sqlerr.Class{
	memory.Exceeded, "SPILL_OUT_OF_MEMORY", "RESULT_TOO_LARGE", "QUERY_TIMEOUT", "FAILED_TO_PARSE_TOO_COMPLEX",
	sqlerr.Internal, "UNSUPPORTED_FEATURE",
}

// handle runs the handler that a block has for an error. If that fails in turn, a handler further out may take the new error.
// As in Spark, only the first block is then left, and the script goes on after it.
func (r *scriptRun) handle(ctx context.Context, scope *locals, err error) error {
	if _, isHidden := errors.AsType[unhandled](err); isHidden {
		return err
	}
	for scope != nil && handlerFor(ctx, scope, err) == nil {
		scope = scope.outer
	}
	if scope == nil {
		return unhandled{err}
	}
	handler, all := handlerFor(ctx, scope, err), scope.handlers
	scope.handlers = nil
	defer func() { scope.handlers = all }()
	if _, err := r.part(ctx, handler.Body, scope); err != nil { // it can jump no further than out of its block
		return r.handle(ctx, scope.outer, err)
	}
	return nil
}

// unhandled hides the error of a handler from all others, which have been asked already, on its way out of the script.
type unhandled struct{ error }

// handlerFor returns the handler of a block that is the most particular for an error, or nil. The error may be nil.
func handlerFor(ctx context.Context, block *locals, err error) *syntax.Handler {
	if err == nil || ctx.Err() != nil {
		return nil
	}
	fault, ok := errors.AsType[*sqlerr.Error](err)
	if !ok || slices.Contains(uncaught, fault.Class) {
		return nil
	}
	state := fault.Class.SQLState()
	general := syntax.SQLException
	switch {
	case strings.HasPrefix(state, "02"):
		general = syntax.NotFound
	case strings.HasPrefix(state, "XX"):
		general = "" // an internal error is caught only by name
	}
	for _, matches := range []func(*syntax.Handler) bool{
		func(h *syntax.Handler) bool { return slices.Contains(h.Conditions, string(fault.Class)) },
		func(h *syntax.Handler) bool { return slices.Contains(h.Conditions, string(fault.Class.Main())) },
		func(h *syntax.Handler) bool { return slices.Contains(h.States, state) },
		func(h *syntax.Handler) bool { return slices.Contains(h.Conditions, general) },
	} {
		if i := slices.IndexFunc(block.handlers, matches); i >= 0 {
			return block.handlers[i]
		}
	}
	return nil
}
