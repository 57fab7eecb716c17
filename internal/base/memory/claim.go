package memory

import (
	"context"
	"sync/atomic"
)

// Use is a way in which a statement holds memory.
type Use uint8

// The uses, each of which has half of a budget.
const (
	Tables Use = iota // what operators hold in an [Account]
	Values            // the large values that workers have in hand
)

// Claim is what one statement holds of a budget, where statements of several users share it. It is safe for concurrent use.
type Claim struct {
	// Reclaim, if set, is called when the statement would fail for what others hold. It reports whether it has had some given back.
	Reclaim func(context.Context, Use) bool

	held [Values + 1]atomic.Int64
	peak atomic.Int64
}

// Held returns the bytes of one use. Those of values are as of the last time that the budget ran short.
func (c *Claim) Held(use Use) int64 { return c.held[use].Load() }

// add does nothing on a nil claim.
func (c *Claim) add(use Use, bytes int64) {
	if c == nil {
		return
	}
	held := c.held[use].Add(bytes)
	for peak := c.peak.Load(); use == Tables && held > peak; peak = c.peak.Load() {
		c.peak.CompareAndSwap(peak, held)
	}
}

// Peak returns the most bytes that it has held in tables.
func (c *Claim) Peak() int64 { return c.peak.Load() }

type claimKey struct{}

// WithClaim returns a context whose work is charged to c.
func WithClaim(ctx context.Context, c *Claim) context.Context {
	return context.WithValue(ctx, claimKey{}, c)
}

// ClaimOf returns the claim of the statement that ctx belongs to, or nil.
func ClaimOf(ctx context.Context) *Claim {
	c, _ := ctx.Value(claimKey{}).(*Claim)
	return c
}

// Reclaim asks for memory back from other statements, unless this one alone holds more than most.
// It reports whether any was given.
func Reclaim(ctx context.Context, use Use, most int64) bool {
	c := ClaimOf(ctx)
	return c != nil && c.Reclaim != nil && c.Held(use) <= most && c.Reclaim(ctx, use)
}
