package exec

import (
	"math/bits"
	"slices"
	"sort"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/keys"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/kernel"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// groupsPerSplit keeps the table that merges a split within a core's cache.
const groupsPerSplit = 1 << 14

// share is some of one worker's groups: those listed in ids, or else those from start up to end.
type share struct {
	*groups
	start, end int
	ids        []int32
}

// read is the final aggregation. Each split holds all shares of some keys, so workers merge splits independently.
func (t *groupTable) read() (input, error) {
	if slices.ContainsFunc(t.partitioners, func(p *partitioner) bool { return p != nil }) {
		return t.readSpilled()
	}
	splits, err := t.divide(slices.DeleteFunc(slices.Clone(t.parts), func(part *groups) bool { return part == nil || part.count == 0 }))
	return input{splits: len(splits), newReader: func(w *worker) source.Reader { return t.newReader(w, splits) }}, err
}

func (t *groupTable) newReader(w *worker, splits [][]share) *groupReader {
	r := &groupReader{table: t, worker: w, splits: splits, ids: &w.groupIDs[0], dst: &w.groupIDs[1]}
	if len(t.Keys) == 0 {
		clear(r.dst[:]) // nothing sets the number of the only group
	}
	t.run.begin(&r.context)
	return r
}

func (t *groupTable) divide(parts []*groups) (splits [][]share, _ error) {
	total, ascending := 0, true
	var whole []share
	for _, part := range parts {
		total, ascending = total+part.count, ascending && part.keys != nil && part.keys.Ascending()
		whole = append(whole, share{groups: part, end: part.count})
	}
	switch {
	case len(parts) <= 1:
		for start := 0; start < total; start += groupsPerSplit {
			splits = append(splits, []share{{groups: parts[0], start: start, end: min(start+groupsPerSplit, total)}})
		}
		return splits, nil
	case total <= groupsPerSplit:
		return [][]share{whole}, nil
	case ascending:
		return divideByRange(whole), nil
	default:
		return t.divideByHash(parts, uint(min(bits.Len(uint(total/groupsPerSplit)), 12)))
	}
}

// divideByRange cuts ascending keys wherever a part starts, or has had enough. Workers that read different rows of
// a sorted file hold different ranges, so most splits have one share and need no merging.
func divideByRange(rest []share) (splits [][]share) {
	keyAt := func(s share, i int) int64 { return s.keys.Keys.Columns[0].Cell(i).V.Int64() }
	for {
		if rest = slices.DeleteFunc(rest, func(s share) bool { return s.start == s.end }); len(rest) == 0 {
			return splits
		}
		sort.Slice(rest, func(i, j int) bool { return keyAt(rest[i], rest[i].start) < keyAt(rest[j], rest[j].start) })
		upTo := func(s share, last int64) int {
			return s.start + sort.Search(s.end-s.start, func(i int) bool { return keyAt(s, s.start+i) > last })
		}
		last := keyAt(rest[0], min(rest[0].start+groupsPerSplit, rest[0].end)-1)
		if len(rest) > 1 {
			// Stop short of the next part, or if that is near, soon after its start.
			if next := keyAt(rest[1], rest[1].start); upTo(rest[0], next) > rest[0].start+vector.Size {
				last = min(last, next-1)
			} else {
				last = min(last, keyAt(rest[1], min(rest[1].start+vector.Size, rest[1].end)-1))
			}
		}
		var split []share
		for i, s := range rest {
			if end := upTo(s, last); end > s.start {
				split, rest[i].start = append(split, share{groups: s.groups, start: s.start, end: end}), end
			}
		}
		splits = append(splits, split)
	}
}

func (t *groupTable) divideByHash(parts []*groups, log uint) ([][]share, error) {
	splits := make([][]share, 1<<log)
	for i := range splits {
		splits[i] = make([]share, len(parts))
	}
	return splits, t.run.workerTasks(len(parts), func(w *worker, p int) error {
		for i, ids := range parts[p].keys.Partition(&w.scratch, log) {
			splits[i][p] = share{groups: parts[p], end: len(ids), ids: ids}
		}
		return nil
	})
}

// numbers sets the first n of ids to the share's groups from its start on.
func (s share) numbers(ids *keys.IDs, n int) {
	if s.ids != nil {
		copy(ids[:n], s.ids[s.start:])
		return
	}
	for i := range ids[:n] {
		ids[i] = int32(s.start + i)
	}
}

// groupReader gives the keys and results of a split's groups.
type groupReader struct {
	table   *groupTable
	worker  *worker
	splits  [][]share
	context fn.Context

	merged   *groups
	columns  []*vector.Vector
	rest     share
	ids, dst *keys.IDs
}

func (r *groupReader) Open(split int) error {
	shares := r.splits[split]
	if r.rest = shares[0]; len(shares) == 1 {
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
	for _, s := range shares {
		for ; s.start < s.end; s.start += vector.Size {
			if err := r.merge(s, min(vector.Size, s.end-s.start)); err != nil {
				return err
			}
		}
	}
	r.rest = share{groups: r.merged, end: r.merged.count}
	return nil
}

// merge folds the first n groups of s into the merged ones.
func (r *groupReader) merge(s share, n int) error {
	s.numbers(r.ids, n)
	for k, column := range r.columns {
		s.keys.Keys.Columns[k].Gather(column, vector.First(n), r.ids, nil)
	}
	r.merged.add(r.worker, r.columns, r.columns, vector.First(n), r.dst)
	return r.mergeStates(s.groups, n)
}

// mergeStates folds the states that the first n of ids number into those that dst does.
func (r *groupReader) mergeStates(from *groups, n int) error {
	for i, call := range r.merged.calls {
		if err := call.Merge(r.dst[:n], from.calls[i], r.ids[:n]); err != nil {
			return r.table.run.errorAt(r.table.Calls[i].Site, err)
		}
	}
	return nil
}

func (r *groupReader) Next() (int, error) {
	n := min(vector.Size, r.rest.end-r.rest.start)
	r.rest.numbers(r.ids, n)
	r.rest.start += n
	r.context.Reset()
	return n, nil
}

func (r *groupReader) Load(column int, rows []vector.Row, into *vector.Vector) error {
	i := column - len(r.table.Keys)
	if i < 0 {
		r.rest.keys.Keys.Columns[column].Gather(into, rows, r.ids, nil)
		return nil
	}
	return r.table.run.results(r.table.Calls[i], r.rest.calls[i], &r.context, into, rows, r.ids)
}

func (r *groupReader) Close() error { return nil }

func (r *run) results(
	call program.Aggregate, states kernel.Accumulators, cx *fn.Context, into *vector.Vector, rows []vector.Row, ids *keys.IDs,
) error {
	if err := states.Results(cx, call.Type, call.Try, into, rows, ids); err != nil {
		return r.errorAt(call.Site, err)
	}
	return nil
}
