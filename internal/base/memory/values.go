package memory

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"weak"

	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// Operators may hold half of a budget. The other half is for the values that workers have in hand, which cannot go to disk.

// Exceeded is the class of the error for what does not fit a budget.
const Exceeded sqlerr.Class = "UNABLE_TO_ACQUIRE_MEMORY"

// leastLargest is a size that any budget allows a value, so that a tiny one only makes operators spill.
const leastLargest = 16 << 20

// Largest returns the most bytes that one value, record or page may take: a quarter of the limit, since it is copied on its way.
func (b *Budget) Largest() int64 { return max(b.Limit()/4, leastLargest) }

// Cap returns size, or [Budget.Largest] if that is less.
func (b *Budget) Cap(size int64) int64 {
	if size <= leastLargest {
		return size // not worth reading the cgroup's files for
	}
	return min(size, b.Largest())
}

// Admit returns the error for something of that size, if it is larger than [Budget.Largest].
func (b *Budget) Admit(what string, size int64) error {
	if size == b.Cap(size) {
		return nil
	}
	return b.refusal(what, b.Largest())
}

func (b *Budget) refusal(what string, most int64) *sqlerr.Error {
	return sqlerr.New(Exceeded, "%s would take more than the %s that the memory limit of %s leaves for it",
		what, FormatSize(most), FormatSize(b.Limit())).Suggest("raise the memory limit")
}

// ledger is the large allocations that hold values. Nothing says when a value is dead, as the steps of a fold soon are,
// so it asks the collector.
type ledger struct {
	mutex   sync.Mutex
	entries []allocation
	total   int64
	pruneAt int // entries
}

type allocation struct {
	first weak.Pointer[byte]
	size  int64
	claim *Claim
}

// prune forgets what has been collected, and returns the size of the rest.
func (l *ledger) prune() int64 {
	l.total = 0
	l.entries = slices.DeleteFunc(l.entries, func(a allocation) bool {
		live := a.first.Value() != nil
		if live {
			l.total += a.size
		} else {
			a.claim.add(Values, -a.size)
		}
		return !live
	})
	l.pruneAt = 2*len(l.entries) + 64
	return l.total
}

// add records an allocation, and reports whether those in use take no more than most.
func (l *ledger) add(a allocation, most int64) bool {
	l.mutex.Lock()
	l.entries = append(l.entries, a)
	l.total += a.size
	a.claim.add(Values, a.size)
	l.mutex.Unlock()
	return l.fits(most)
}

// fits reports whether the allocations in use take no more than most.
func (l *ledger) fits(most int64) bool {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	// The margin keeps a query that is just within the limit from collecting for each value.
	margin := most / 4
	if l.total <= most+margin && len(l.entries) < l.pruneAt || l.prune() <= most+margin {
		return true
	}
	for range 2 { // the first only ages the pooled workers of queries that have ended
		runtime.GC()
		if l.prune() <= most {
			return true
		}
	}
	return false
}

type budgetKey struct{}

// Govern returns a context in which [Of] finds b.
func (b *Budget) Govern(ctx context.Context) context.Context {
	if Of(ctx) == b {
		return ctx
	}
	return context.WithValue(ctx, budgetKey{}, b)
}

// Of returns the budget of the statement that ctx belongs to, or else [Default].
func Of(ctx context.Context) *Budget {
	if b, ok := ctx.Value(budgetKey{}).(*Budget); ok {
		return b
	}
	return Default
}

// Warden is the value.Warden of the work that is done under a context.
type Warden struct {
	context.Context
	Budget *Budget
}

// WardenOf returns the warden that enforces ctx and its budget.
func WardenOf(ctx context.Context) *Warden { return &Warden{ctx, Of(ctx)} }

// Admit returns the error for a value of size bytes, if it is too large. It panics if the context is done.
func (w *Warden) Admit(size int) error {
	sqlerr.Checkpoint(w.Context)
	return w.Budget.Admit("one value, with the room to work on it,", int64(size))
}

const batchOfRows = "a batch of up to 1,024 rows with large values"

// Hold panics if the values of one batch may not be copied to that many bytes, or if the context is done.
func (w *Warden) Hold(size int) {
	sqlerr.Checkpoint(w.Context)
	if most := 2 * w.Budget.Largest(); int64(size) > most {
		panic(w.Budget.refusal(batchOfRows, most))
	}
}

// Count charges an allocation to the budget until it is collected. It panics if there is no room.
func (w *Warden) Count(first *byte, size int) {
	counted := allocation{weak.Make(first), int64(size), ClaimOf(w.Context)}
	for b := w.Budget; b != nil; b = b.whole {
		b.count(w.Context, counted)
		counted.claim = nil // it has been charged
	}
	runtime.KeepAlive(first)
}

func (b *Budget) count(ctx context.Context, a allocation) {
	most := 2 * b.Largest()
	fits := b.values.add(a, most)
	for reclaimed := true; !fits && reclaimed; fits = b.values.fits(most) {
		reclaimed = Reclaim(ctx, Values, most)
	}
	if !fits {
		panic(b.refusal(batchOfRows, most))
	}
}
