// Package cursor lets a caller pull the rows of a query, which pushes them from any of its goroutines.
package cursor

import "context"

// Cursor is the rows of a query. It is for one goroutine at a time.
type Cursor[T any] struct {
	batches chan []T
	stop    context.CancelFunc
	rest    []T
	failure error
	pending func() // runs the query, if it is yet to run in place
}

// Query passes on its rows by calling emit.
type Query[T any] func(ctx context.Context, emit func([]T)) error

// InPlace runs a query of few rows within the first call of Next. That spares it a goroutine, whose waking takes
// as long as a small query does.
func InPlace[T any](ctx context.Context, query Query[T]) *Cursor[T] {
	c := &Cursor[T]{batches: make(chan []T), stop: func() {}}
	close(c.batches)
	c.pending = func() { c.failure = query(ctx, func(rows []T) { c.rest = append(c.rest, rows...) }) }
	return c
}

// Start runs a query aside. The caller must Close the cursor.
func Start[T any](ctx context.Context, query Query[T]) *Cursor[T] {
	running, stop := context.WithCancel(ctx)
	// The room for one batch lets a small query end before the caller wakes.
	c := &Cursor[T]{batches: make(chan []T, 1), stop: stop}
	go func() {
		defer close(c.batches)
		growStack(0)
		c.failure = query(running, func(rows []T) { c.batches <- rows })
	}()
	return c
}

// Next returns the next row, or false if the query has ended.
func (c *Cursor[T]) Next() (row T, ok bool) {
	if run := c.pending; run != nil {
		c.pending = nil
		run()
	}
	for len(c.rest) == 0 {
		c.rest, ok = <-c.batches
		if !ok {
			return row, false
		}
	}
	row = c.rest[0]
	c.rest = c.rest[1:]
	return row, true
}

// Err returns the query's error, once Next has returned false.
func (c *Cursor[T]) Err() error { return c.failure }

// Close stops the query, and waits until its workers have ended.
func (c *Cursor[T]) Close() {
	c.stop()
	for range c.batches {
	}
}

// growStack gives a new goroutine in one cheap step the stack that a query needs. Growing it as the calls deepen
// copies it several times, which takes a small query as long as its rows do.
//
//go:noinline
func growStack(at int) byte {
	var frame [12 << 10]byte
	frame[at] = 1
	return frame[len(frame)-1-at]
}
