package exec

import (
	"context"
	"sync/atomic"
)

// Gate pauses the runs of one statement between batches. The zero value is open. One goroutine at a time may open or close it.
type Gate struct {
	opened atomic.Pointer[chan struct{}] // nil while it is open
}

type gateKey struct{}

// WithGate returns a context whose runs wait while g is closed.
func WithGate(ctx context.Context, g *Gate) context.Context {
	return context.WithValue(ctx, gateKey{}, g)
}

func gateOf(ctx context.Context) *Gate {
	g, _ := ctx.Value(gateKey{}).(*Gate)
	return g
}

// Close makes each worker wait once it has finished its batch.
func (g *Gate) Close() {
	g.opened.CompareAndSwap(nil, new(make(chan struct{})))
}

// Open lets the workers go on.
func (g *Gate) Open() {
	if opened := g.opened.Swap(nil); opened != nil {
		close(*opened)
	}
}

// Wait returns once the gate is open or ctx is done.
func (g *Gate) Wait(ctx context.Context) {
	if opened := g.opened.Load(); opened != nil {
		select {
		case <-*opened:
		case <-ctx.Done():
		}
	}
}
