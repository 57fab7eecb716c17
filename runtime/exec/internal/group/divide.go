package group

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/bucket"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/keys"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/reuse"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/internal/order"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// groupsPerSplit keeps the table that merges a split within a core's cache.
const groupsPerSplit = 1 << 14

// heavyGroups is the bytes of states, such as those of percentiles, from which even a few groups are shared out among workers.
const heavyGroups = 1 << 20

// share is some of one worker's groups: those listed in ids, or else those from start up to end.
type share struct {
	*groups
	start, end int
	ids        []int32
}

func (g *groups) whole() share { return share{groups: g, end: g.count} }

// groupSplit is all that is known of some keys, so workers merge splits independently.
type groupSplit struct {
	shares  []share
	buckets bucket.Range // if the keys are those of some hashes
}

func (t *Table) divide() (splits []groupSplit, _ error) {
	total := 0
	waiting := 0
	heap := 0
	ascending := true
	whole := reuse.Make[share](&t.Run.Store, 1)[:0]
	for _, p := range t.partials {
		for _, part := range p.parts() {
			total += part.count
			ascending = ascending && part.keys != nil && part.keys.Ascending()
			whole = append(whole, part.whole())
			heap += part.heap
		}
		if p.rows != nil {
			p.rows.Flush()
			waiting += p.rows.Len(bucket.All)
		}
	}
	switch {
	case waiting > 0:
	case len(whole) <= 1 && total > groupsPerSplit || total == 0:
		for start := 0; start < total; start += groupsPerSplit {
			splits = append(splits, groupSplit{shares: []share{{groups: whole[0].groups, start: start, end: min(start+groupsPerSplit, total)}}})
		}
		return splits, nil
	case total <= groupsPerSplit && heap >= heavyGroups && len(whole) > 1 && len(t.Keys) > 0:
		return t.divideByHash(whole, uint(min(bits.Len(uint(8*len(t.partials)-1)), bucket.Log)))
	case total <= groupsPerSplit:
		splits = reuse.Make[groupSplit](&t.Run.Store, 1)
		splits[0].shares = whole
		return splits, nil
	case ascending:
		return t.divideByRange(whole), nil
	default:
		if least, span, ok := denseKeys(whole, total); ok {
			return t.divideByValue(whole, least, span)
		}
	}
	return t.divideByHash(whole, uint(min(bits.Len(uint((total+waiting)/groupsPerSplit)), bucket.Log)))
}

// key returns the first integer key of the i-th group that is left of s, or of its last.
func (s share) key(i int) int64 {
	return s.keys.Lead(min(s.start+i, s.end-1))
}

// upTo returns how many of the groups that are left of s have keys up to last.
func (s share) upTo(last int64) int {
	return order.Gallop(0, s.end-s.start, func(i int) bool { return s.key(i) > last })
}

// divideByRange cuts ascending keys wherever a part starts, or has had enough. Workers that read different rows of
// a sorted file hold different ranges, so most splits have one share and need no merging.
func (t *Table) divideByRange(rest []share) (splits []groupSplit) {
	byStart := func(a, b share) int { return cmp.Compare(a.key(0), b.key(0)) }
	for len(rest) > 0 {
		t.Run.Checkpoint()
		first := slices.MinFunc(rest, byStart)
		last := first.key(groupsPerSplit - 1)
		if others := slices.DeleteFunc(slices.Clone(rest), func(s share) bool { return s.groups == first.groups }); len(others) > 0 {
			// Stop short of the next part, or if that is near, soon after its start.
			if next := slices.MinFunc(others, byStart); first.upTo(next.key(0)) > vector.Size {
				last = min(last, next.key(0)-1)
			} else {
				last = min(last, next.key(vector.Size-1))
			}
		}
		var split groupSplit
		for i, s := range rest {
			if n := s.upTo(last); n > 0 {
				split.shares = append(split.shares, share{groups: s.groups, start: s.start, end: s.start + n})
				rest[i].start = s.start + n
			}
		}
		splits = append(splits, split)
		rest = slices.DeleteFunc(rest, func(s share) bool { return s.start == s.end })
	}
	return splits
}

// logValuesPerSplit keeps the array that merges a split of dense keys within a core's cache.
const logValuesPerSplit = 13

// denseKeys returns the range of the only key, if that is an integer and the groups fill a good part of it.
// It takes no more splits than hashing could.
func denseKeys(whole []share, total int) (least int64, span uint64, ok bool) {
	const mostValuesPerGroup = 8
	least, greatest := int64(math.MaxInt64), int64(math.MinInt64)
	for _, s := range whole {
		from, to, ok := s.keys.Range()
		if !ok {
			return 0, 0, false
		}
		least, greatest = min(least, from), max(greatest, to)
	}
	span = uint64(greatest - least)
	return least, span + 1, span < min(mostValuesPerGroup*uint64(total), bucket.Count<<logValuesPerSplit)
}

// divideByValue gives each split a narrow range of such keys, in which an array finds the groups.
func (t *Table) divideByValue(whole []share, least int64, span uint64) ([]groupSplit, error) {
	splits := make([]groupSplit, (span-1)>>logValuesPerSplit+1)
	for i := range splits {
		splits[i].shares = make([]share, len(whole))
	}
	return splits, t.Run.WorkerTasks(len(whole), func(w *run.Worker, p int) error {
		for i, ids := range whole[p].keys.PartitionByValue(&w.Scratch, least, logValuesPerSplit, len(splits)) {
			splits[i].shares[p] = share{groups: whole[p].groups, end: len(ids), ids: ids}
		}
		return nil
	})
}

func (t *Table) divideByHash(whole []share, log uint) ([]groupSplit, error) {
	splits := make([]groupSplit, 1<<log)
	width := bucket.Count >> log
	for i := range splits {
		splits[i] = groupSplit{make([]share, len(whole)), bucket.Range{Start: i * width, End: (i + 1) * width}}
	}
	return splits, t.Run.WorkerTasks(len(whole), func(w *run.Worker, p int) error {
		for i, ids := range whole[p].keys.Partition(&w.Scratch, log) {
			splits[i].shares[p] = share{groups: whole[p].groups, end: len(ids), ids: ids}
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
