// Package planning lets a table answer the planner's several questions, about its version, columns and statistics,
// from one look at its data.
package planning

import (
	"context"
	"sync"
)

type key struct{}

// Begin returns the context for one round of such questions.
func Begin(ctx context.Context) context.Context { return context.WithValue(ctx, key{}, new(sync.Map)) }

// Memo returns where tables keep what they have seen in this round, or nil outside one.
func Memo(ctx context.Context) *sync.Map {
	memo, _ := ctx.Value(key{}).(*sync.Map)
	return memo
}
