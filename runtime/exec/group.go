package exec

import (
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/keys"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/statecodec"
	"github.com/sqlc-go/sqlc-go/runtime/kernel"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// groupTable is an aggregation: a partial one for each worker, which are merged as they are read.
type groupTable struct {
	program.GroupTable
	*holding
	parts        []*groups      // by worker
	partitioners []*partitioner // by worker, once it has spilled
	codecs       []*statecodec.Codec
}

func newGroupTable(r *run, declared program.GroupTable) *groupTable {
	t := &groupTable{GroupTable: declared, holding: newHolding(r)}
	t.parts, t.partitioners = make([]*groups, len(r.workers)), make([]*partitioner, len(r.workers))
	t.parts[0] = t.newGroups()
	for _, call := range t.parts[0].calls {
		t.codecs = append(t.codecs, statecodec.New(call.States().Type().Elem()))
	}
	return t
}

// groups is distinct keys with their aggregates' states.
type groups struct {
	keys   *keys.Groups // nil if there are no keys, and so one group
	calls  []kernel.Accumulators
	states []kernel.StateSlice
	count  int

	heap       int // the bytes that the states referred to when they were last measured
	unmeasured int // rows since then
}

func (r *run) newAccumulators(calls []program.Aggregate) []kernel.Accumulators {
	accumulators := make([]kernel.Accumulators, len(calls))
	for i, call := range calls {
		accumulators[i] = r.aggregates[call.ID]()
	}
	return accumulators
}

func (t *groupTable) newGroups() *groups {
	g := &groups{calls: t.run.newAccumulators(t.Calls), states: make([]kernel.StateSlice, len(t.Calls))}
	if len(t.Keys) > 0 {
		g.keys = keys.NewGroups(t.Keys)
	} else {
		g.resize(1)
	}
	return g
}

func (g *groups) resize(count int) {
	if count == g.count {
		return
	}
	g.count = count
	for i, call := range g.calls {
		g.states[i] = call.Resize(count)
	}
}

// add sets the group of each row. With no keys, ids must be zeros already.
func (g *groups) add(w *worker, columns, determinants []*vector.Vector, rows []vector.Row, ids *keys.IDs) {
	if g.keys != nil {
		g.keys.Add(&w.scratch, columns, determinants, rows, ids)
		g.resize(g.keys.Keys.Len)
	}
}

func (f *flow) group(step program.Group) recipe {
	table := f.state(step.Table).(*groupTable)
	return func(w *worker, next operator) operator {
		columns := make([]*vector.Vector, len(step.Keys))
		determinants := columns
		if len(step.Determinants) > 0 {
			determinants = make([]*vector.Vector, len(step.Determinants))
		}
		return func(b *batch) error {
			if err := firstOf(b.loadInto(columns, step.Keys), b.loadInto(determinants, step.Determinants)); err != nil {
				return err
			}
			if table.parts[w.index] == nil {
				table.parts[w.index] = table.newGroups()
			}
			if err := table.makeRoom(w, len(b.Rows)); err != nil {
				return err
			}
			part := table.parts[w.index]
			b.admitKeys(columns)
			part.add(w, columns, determinants, b.Rows, vector.Values[int32](b.write(step.Out)))
			b.States = part.states
			retained := b.Context.Retained
			err := next.then(b)
			part.heap += b.Context.Retained - retained
			return err
		}
	}
}
