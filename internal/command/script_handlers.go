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

// handlerFor returns the handler of a block that is the most particular for an error, or nil. The error may be nil.
func handlerFor(ctx context.Context, block *syntax.Block, err error) *syntax.Handler {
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
		if i := slices.IndexFunc(block.Handlers, matches); i >= 0 {
			return block.Handlers[i]
		}
	}
	return nil
}
