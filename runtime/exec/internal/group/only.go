package group

import (
	"sync"

	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
)

// sharedGroup is where workers merge the only group of an aggregation without keys, once it grows large. It cannot spill,
// and this way the values that several workers have seen are held once, and one limit holds for all.
type sharedGroup struct {
	mutex   sync.Mutex
	group   *groups
	account memory.Account
}

// checkOnlyGroup is makeRoom for an aggregation without keys.
func (t *Table) checkOnlyGroup(w *run.Worker, size int, fits bool) error {
	switch {
	case size < 1<<20:
		return nil // not worth reading the cgroup's files for
	case !fits && !t.fitsBesideOthers():
		return t.tooLarge()
	case size > t.largestGroup()/2/len(t.partials):
		return t.mergeIntoShared(w)
	default:
		return nil
	}
}

// fitsBesideOthers reports whether the budget holds this query and the others, once those that must give way have.
func (t *Table) fitsBesideOthers() bool {
	budget := t.Run.Memory
	most := max(budget.Limit(), 2*int64(t.largestGroup()))
	for budget.Used() > most {
		if !memory.Reclaim(t.Run.Context, memory.Tables, most) {
			return budget.Used() <= most
		}
	}
	return true
}

// mergeIntoShared moves a worker's group into the shared one.
func (t *Table) mergeIntoShared(w *run.Worker) error {
	t.shared.mutex.Lock()
	defer t.shared.mutex.Unlock()
	own := t.partials[w.Index].open
	t.partials[w.Index].open = t.newGroups()
	if t.shared.group == nil {
		t.shared.group = own
	} else if err := t.mergeStates(t.Run.NewContext(), t.shared.group.calls, []int32{0}, own.calls, []int32{0}); err != nil {
		return err
	}
	t.Hold(w, 0)
	size := t.shared.group.size(t, measureInterval)
	t.shared.account.Hold(size)
	if size > t.largestGroup() {
		return t.tooLarge()
	}
	return nil
}

// takeShared leaves all that is known in the first worker's group, if there is a shared one.
func (t *Table) takeShared() error {
	if t.shared.group == nil {
		return nil
	}
	for i, p := range t.partials {
		if p.open == nil {
			continue
		}
		if err := t.mergeIntoShared(t.Run.Worker(i)); err != nil {
			return err
		}
		t.partials[i].open = nil
	}
	t.partials[0].open = t.shared.group
	t.shared.group = nil
	return nil
}

// Release implements [run.State].
func (t *Table) Release() {
	t.Reservation.Release()
	t.shared.account.Release()
}
