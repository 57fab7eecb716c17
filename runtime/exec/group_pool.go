package exec

import (
	"sync"

	"github.com/sqlc-go/sqlc-go/internal/base/memory"
)

// pool is where workers merge the only group of an aggregation without keys, once it grows large. It cannot spill,
// and this way the values that several workers have seen are held once, and one limit holds for all.
type pool struct {
	mutex   sync.Mutex
	group   *groups
	account memory.Account
}

// checkOnlyGroup is makeRoom for an aggregation without keys.
func (t *groupTable) checkOnlyGroup(w *worker, size int, fits bool) error {
	switch {
	case size < 1<<20:
		return nil // not worth reading the cgroup's files for
	case !fits && !t.fitsBesideOthers():
		return t.tooLarge()
	case size > t.largestGroup()/2/len(t.partials):
		return t.pour(w)
	default:
		return nil
	}
}

// fitsBesideOthers reports whether the budget holds this query and the others, once those that must give way have.
func (t *groupTable) fitsBesideOthers() bool {
	budget := t.run.memory
	most := max(budget.Limit(), 2*int64(t.largestGroup()))
	for budget.Used() > most {
		if !memory.Reclaim(t.run.ctx, memory.Tables, most) {
			return budget.Used() <= most
		}
	}
	return true
}

// pour moves a worker's group to the pool.
func (t *groupTable) pour(w *worker) error {
	t.pool.mutex.Lock()
	defer t.pool.mutex.Unlock()
	own := t.partials[w.index].open
	t.partials[w.index].open = t.newGroups()
	if t.pool.group == nil {
		t.pool.group = own
	} else if err := t.mergeStates(t.run.newContext(), t.pool.group.calls, []int32{0}, own.calls, []int32{0}); err != nil {
		return err
	}
	t.hold(w, 0)
	size := t.pool.group.size(t, measureInterval)
	t.pool.account.Hold(size)
	if size > t.largestGroup() {
		return t.tooLarge()
	}
	return nil
}

// emptyPool leaves all that is known in the first worker's group, if the pool was used.
func (t *groupTable) emptyPool() error {
	if t.pool.group == nil {
		return nil
	}
	for i, p := range t.partials {
		if p.open == nil {
			continue
		}
		if err := t.pour(t.run.worker(i)); err != nil {
			return err
		}
		t.partials[i].open = nil
	}
	t.partials[0].open, t.pool.group = t.pool.group, nil
	return nil
}

func (t *groupTable) release() {
	t.holding.release()
	t.pool.account.Release()
}
