package group

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/internal/base/spill"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/buffer"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/join"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/keys"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// slice is the groups of a partition whose hashes leave a remainder when divided by a count of slices.
// A partition that is too large to merge at once is read once for each of several.
type slice struct {
	blocks           []spill.Block
	remainder, count uint64
}

// sliceHashes is how many different hashes a slice tells its groups by.
const sliceHashes = 1 << 16

func (s slice) has(hash uint64) bool { return hash>>8%sliceHashes%s.count == s.remainder }

func (s slice) halves() []slice {
	return []slice{{s.blocks, s.remainder, 2 * s.count}, {s.blocks, s.remainder + s.count, 2 * s.count}}
}

// readSpilled is the final aggregation of groups that have been to disk.
func (t *Table) readSpilled() (run.Input, error) {
	partitioners := make([]*buffer.Partitioner, len(t.partials))
	heaviest := make([]int, len(t.partials))
	err := t.Run.OnWorkers(len(t.partials), func(w *run.Worker) error {
		if err := t.addDeferred(w); err != nil {
			return err
		}
		p := &t.partials[w.Index]
		err := t.spill(w)
		partitioners[w.Index] = p.partitioner
		heaviest[w.Index] = p.heaviest
		*p = partial{}
		return err
	})
	if err != nil {
		return run.Input{}, err
	}
	all, err := buffer.GatherPartitions(partitioners)
	splits, room := t.slice(all[:], heaviest)
	return run.Input{Splits: len(splits), NewReader: func(w *run.Worker) source.Reader {
		return &spilledReader{reader: t.newReader(w, nil), splits: splits, room: room}
	}}, err
}

// slice returns the slices of each split, and the bytes that one may take. If a single group may be too large for a
// worker's share of the memory, there is just one split.
func (t *Table) slice(partitions [][]spill.Block, heaviest []int) (splits [][]slice, room int) {
	const growth = 4 // of a state that is decoded and merged
	room = t.largestGroup() / len(t.partials)
	bound := 0
	for _, bytes := range heaviest {
		bound += growth * bytes
	}
	var whole []slice
	for _, blocks := range partitions {
		size, rows := 0, 0
		for _, block := range blocks {
			size = size + 2*block.Size + join.IndexBytesPerRow*block.Rows
			rows += block.Rows
		}
		count := min(size/max(t.Run.Memory.Working()/len(t.partials), 4*buffer.BlockSize)+1, rows)
		for i := range count {
			splits = append(splits, []slice{{blocks, uint64(i), uint64(count)}})
		}
		whole = append(whole, slice{blocks, 0, 1})
	}
	if bound > room {
		return [][]slice{whole}, t.largestGroup()
	}
	return splits, room
}

type spilledReader struct {
	*reader
	splits [][]slice
	room   int
	unread []slice
	hashes keys.Hashes
}

func (r *spilledReader) Open(split int) error {
	r.unread = r.splits[split]
	r.rest = share{}
	return nil
}

func (r *spilledReader) Next() (int, error) {
	for r.rest.start == r.rest.end && len(r.unread) > 0 {
		next := r.unread[0]
		r.unread = r.unread[1:]
		r.rest = share{}
		fits, err := r.mergeSlice(next)
		switch {
		case err != nil:
			return 0, err
		case fits:
			r.rest = r.merged.whole()
		case r.merged.count == 1 || next.count >= sliceHashes:
			return 0, r.table.tooLarge()
		default:
			r.unread = append(next.halves(), r.unread...)
		}
	}
	return r.reader.Next()
}

// mergeSlice gives up as soon as the slice takes too much.
func (r *spilledReader) mergeSlice(s slice) (fits bool, _ error) {
	t := r.table
	decoder := r.table.newDecoder()
	stored := vector.NewTable(r.table.spilledColumns())
	r.merged = t.newGroups()
	r.merged.scattered = true
	for _, block := range s.blocks {
		if err := run.FirstError(t.Run.Err(), t.File.Read(block, stored)); err != nil {
			return false, err
		}
		err := stored.Each(func(columns []*vector.Vector, rows []vector.Row) error {
			return r.mergeStored(s, columns, rows, decoder)
		})
		if err != nil {
			return false, err
		}
		// A large block holds large states, so it counts as many rows.
		size := r.merged.size(t, block.Size/16)
		t.Hold(r.worker, size)
		if size > r.room && (r.merged.count > 1 || size > t.largestGroup()) {
			return false, nil
		}
	}
	return true, nil
}

func (r *spilledReader) mergeStored(s slice, columns []*vector.Vector, all []vector.Row, decoder *stateDecoder) error {
	by := columns[:len(columns)-1]
	encoded := columns[len(columns)-1]
	keys.Hash(&r.hashes, by, all)
	rows := slices.DeleteFunc(slices.Clone(all), func(i vector.Row) bool { return !s.has(r.hashes[i]) })
	if len(rows) == 0 {
		return nil
	}
	r.merged.add(r.worker, by, nil, rows, r.dst)
	return decoder.merge(&r.context, r.merged.calls, r.dst, encoded, rows)
}
