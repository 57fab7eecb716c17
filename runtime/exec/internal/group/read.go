package group

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/batch"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/bucket"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/keys"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/reuse"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/kernel"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// addDeferred adds the rows of some buckets to the merged groups.
func (r *reader) addDeferred(buckets bucket.Range) error {
	for _, p := range r.table.partials {
		if p.rows == nil {
			continue
		}
		if r.late == nil {
			r.late = r.table.newLateRows(r.worker)
		}
		if err := p.rows.Each(r.late.staged, buckets, func() error { return r.late.add(r.late.staged, 0, r.merged) }); err != nil {
			return err
		}
	}
	return nil
}

// Read gives each group's keys, and then the results of its calls.
func (t *Table) Read() (run.Input, error) {
	if t.IsGroupJoin() {
		return t.readGroupJoin()
	}
	return t.readGroups()
}

// readGroups is the final aggregation.
func (t *Table) readGroups() (run.Input, error) {
	if slices.ContainsFunc(t.partials, func(p partial) bool { return p.partitioner != nil }) {
		return t.readSpilled()
	}
	if err := t.takeShared(); err != nil {
		return run.Input{}, err
	}
	if err := t.foldOnlyGroup(); err != nil {
		return run.Input{}, err
	}
	splits, err := t.divide()
	return run.Input{Splits: len(splits), NewReader: func(w *run.Worker) source.Reader { return t.newReader(w, splits) }}, err
}

// foldOnlyGroup merges a heavy aggregation without keys into the first worker's, which saves a copy of that.
func (t *Table) foldOnlyGroup() error {
	first := t.partials[0].open
	if len(t.Keys) > 0 || first == nil || first.heap < heavyGroups {
		return nil
	}
	for i := 1; i < len(t.partials); i++ {
		if later := t.partials[i].open; later != nil {
			if err := t.mergeStates(t.Run.NewContext(), first.calls, []int32{0}, later.calls, []int32{0}); err != nil {
				return err
			}
			t.partials[i].open = nil
		}
	}
	return nil
}

func (t *Table) newReader(w *run.Worker, splits []groupSplit) *reader {
	r := reuse.Copy(&t.Run.Store, reader{table: t, worker: w, splits: splits, ids: &w.GroupIDs[0], dst: &w.GroupIDs[1]})
	if len(t.Keys) == 0 {
		clear(r.dst[:]) // nothing sets the number of the only group
	}
	t.Run.BeginContext(&r.context)
	return r
}

// reader gives the keys and results of a split's groups.
type reader struct {
	table   *Table
	worker  *run.Worker
	splits  []groupSplit
	context fn.Context

	merged   *groups
	late     *lateRows
	columns  []*vector.Vector
	rest     share
	ids, dst *keys.IDs
}

func (r *reader) Open(split int) error {
	shares, buckets := r.splits[split].shares, r.splits[split].buckets
	if len(shares) == 1 && buckets.End == 0 {
		r.rest = shares[0]
		return nil
	}
	if r.merged == nil {
		r.merged = r.table.newGroups()
		for _, t := range r.table.Keys {
			r.columns = append(r.columns, vector.New(t))
		}
	} else {
		r.merged.keys.Reset()
		r.merged.resize(0)
	}
	r.merged.scattered = buckets.End > 0
	for _, s := range shares {
		for ; s.start < s.end; s.start += vector.Size {
			if err := r.merge(s, min(vector.Size, s.end-s.start)); err != nil {
				return err
			}
		}
	}
	err := r.addDeferred(buckets)
	r.rest = r.merged.whole()
	return err
}

// merge folds the first n groups of s into the merged ones.
func (r *reader) merge(s share, n int) error {
	s.numbers(r.ids, n)
	for k, column := range r.columns {
		s.keys.Keys.Columns[k].Gather(column, vector.First(n), r.ids, nil)
	}
	r.merged.add(r.worker, r.columns, nil, vector.First(n), r.dst)
	return r.table.mergeStates(&r.context, r.merged.calls, r.dst[:n], s.calls, r.ids[:n])
}

// mergeStates folds the states that src numbers into those that dst does.
func (t *Table) mergeStates(cx *fn.Context, into []kernel.Accumulators, dst []int32, from []kernel.Accumulators, src []int32) error {
	for i, call := range into {
		if err := call.Merge(cx, dst, from[i], src); err != nil {
			return t.Run.ErrorAt(t.Calls[i].Site, err)
		}
	}
	return nil
}

func (r *reader) Next() (int, error) {
	n := min(vector.Size, r.rest.end-r.rest.start)
	r.rest.numbers(r.ids, n)
	if r.table.ownsMemory() {
		n = r.rest.within(batch.PieceSize, r.ids[:n])
	}
	r.rest.start += n
	r.context.Reset()
	return n, nil
}

// within returns how many of some groups it takes for their states, and so their results, to come to that many bytes.
func (g *groups) within(bytes int, ids []int32) int {
	for n, id := range ids {
		for _, call := range g.calls {
			bytes -= max(call.Owned(id), 0)
		}
		if bytes <= 0 {
			return n + 1
		}
	}
	return len(ids)
}

func (r *reader) Load(column int, rows []vector.Row, into *vector.Vector) error {
	i := column - len(r.table.Keys)
	if i < 0 {
		r.rest.keys.Keys.Columns[column].Gather(into, rows, r.ids, nil)
		return nil
	}
	if r.table.Partial {
		return r.table.export(&r.context.Arena, into, rows, r.rest.groups, r.ids)
	}
	return r.table.Run.Results(r.table.Calls[i], r.rest.calls[i], &r.context, into, rows, r.ids)
}

func (r *reader) Close() error { return nil }
