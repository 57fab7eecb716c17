package group

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/reuse"
	"github.com/sqlc-go/sqlc-go/runtime/program"
)

// keptGroups is groups in a store.
type keptGroups struct {
	*groups
	declared program.GroupTable
}

// emptyGroups returns groups of t that have no keys and no states.
func (t *Table) emptyGroups() *groups {
	t.Run.Store.Weigh()
	fits := func(k *keptGroups) bool {
		return slices.Equal(k.declared.Keys, t.Keys) && slices.Equal(k.declared.Calls, t.Calls)
	}
	return reuse.Get(&t.Run.Store, fits, func() *keptGroups { return &keptGroups{t.allocateGroups(), t.GroupTable} }).groups
}

func (k *keptGroups) Size() (bytes int) {
	for _, call := range k.calls {
		states := call.States()
		bytes += states.Cap() * int(states.Type().Elem().Size())
	}
	if k.keys != nil {
		bytes += k.keys.Size()
	}
	return bytes + k.heap
}

func (k *keptGroups) Recycle() {
	for _, call := range k.calls {
		call.Resize(0)
	}
	if k.keys != nil {
		k.keys.Recycle()
	}
	clear(k.states)
	*k.groups = groups{keys: k.keys, calls: k.calls, states: k.states}
}
