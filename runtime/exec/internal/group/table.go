// Package group is hash aggregation: each worker groups its own rows, and the parts are merged as they are read.
package group

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/buffer"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/join"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/keys"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/reuse"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/statecodec"
	"github.com/sqlc-go/sqlc-go/runtime/kernel"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Table is an aggregation: a partial one for each worker, which are merged as they are read.
type Table struct {
	program.GroupTable
	*buffer.Reservation
	partials  []partial // by worker
	codecs    []*statecodec.Codec
	deferrals *deferrals // nil if rows cannot be put off
	shared    sharedGroup
	joined    *join.IndexedRows // set in a group-join, whose only key is the number of one of these rows
}

// partial is one worker's aggregation.
type partial struct {
	open *groups
	// closed are earlier groups whose keys ascend. Starting anew is cheaper than growing, and they seldom need merging.
	closed      []*groups
	closedSize  int
	partitioner *buffer.Partitioner // once it has spilled
	heaviest    int                 // the most bytes that one group can have in its spills
	deferred
}

// closedGroups is how many ascending groups are kept together.
const closedGroups = 64 * vector.Size

// NewTable returns an empty aggregation. joined is the table of its Join, if it has one.
func NewTable(r *run.Run, declared program.GroupTable, joined *join.Table) *Table {
	t := reuse.New[Table](&r.Store)
	t.GroupTable = declared
	t.Reservation = buffer.NewReservation(r)
	t.partials = reuse.Make[partial](&r.Store, r.Threads())
	t.tryGroupJoin(joined)
	t.partials[0].open = t.newGroups()
	t.shared.account = r.NewAccount()
	t.codecs = reuse.Make[*statecodec.Codec](&r.Store, len(t.Calls))
	for i, call := range t.partials[0].open.calls {
		t.codecs[i] = reuse.New[statecodec.Codec](&r.Store)
		t.codecs[i].Init(call.States().Type().Elem(), t.Types, r.OnCheckpoint)
	}
	return t
}

// parts returns the groups that p holds, in the order in which their rows came.
func (p *partial) parts() []*groups {
	if p.open == nil || p.open.count == 0 {
		return p.closed
	}
	return append(slices.Clip(p.closed), p.open)
}

// ascends reports whether the open groups ascend, and go on from the closed ones. If they do not, keys may be coming again.
func (p *partial) ascends() bool {
	if len(p.closed) == 0 || !p.open.keys.Ascending() {
		return p.open.keys.Ascending()
	}
	before := p.closed[len(p.closed)-1]
	return before.whole().key(before.count-1) <= p.open.whole().key(0)
}

// ready returns the groups to which a worker adds that many rows next.
func (t *Table) ready(w *run.Worker, rows int) (*groups, error) {
	p := &t.partials[w.Index]
	if full := p.open; full == nil {
		p.open = t.newGroups()
	} else if full.count > closedGroups-vector.Size && p.ascends() {
		p.closed = append(p.closed, full)
		p.closedSize += full.size(t, 0)
		p.open = t.newGroups()
		p.open.keys = full.keys.Successor()
		for _, call := range p.open.calls {
			call.Reserve(closedGroups, nil)
		}
	}
	err := t.makeRoom(w, rows)
	return p.open, err
}

// groups is distinct keys with their aggregates' states.
type groups struct {
	keys   *keys.Groups // nil if there are no keys, and so one group
	calls  []kernel.Accumulators
	states []kernel.StateSlice
	count  int
	// scattered says that the keys are those of some hashes, which no array would hold.
	scattered bool

	heap       int // the bytes that the states referred to when they were last measured
	measured   int // groups at that time
	unmeasured int // rows since then
}

func (t *Table) allocateGroups() *groups {
	g := &groups{calls: t.Run.NewAccumulators(t.Calls), states: make([]kernel.StateSlice, len(t.Calls))}
	if len(t.Keys) > 0 {
		g.keys = keys.NewGroups(t.Keys)
	}
	return g
}

func (t *Table) newGroups() *groups {
	g := t.emptyGroups()
	if g.keys != nil {
		for _, column := range g.keys.Keys.Columns {
			column.Checkpoint = t.Run.OnCheckpoint
		}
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
func (g *groups) add(w *run.Worker, columns, determinants []*vector.Vector, rows []vector.Row, ids *keys.IDs) {
	if g.keys == nil {
		return
	}
	if g.scattered {
		g.keys.AddScattered(&w.Scratch, columns, rows, ids)
	} else {
		g.keys.Add(&w.Scratch, columns, determinants, rows, ids)
	}
	for _, call := range g.calls {
		call.Reserve(g.keys.Keys.Len, w.Scratch.Checkpoint)
	}
	g.resize(g.keys.Keys.Len)
}

// OnlyStates returns the states of an aggregation without keys, to be added to while the workers are idle.
func (t *Table) OnlyStates() ([]kernel.StateSlice, error) {
	only, err := t.ready(t.Run.Worker(0), 1)
	if err != nil {
		return nil, err
	}
	return only.states, nil
}
