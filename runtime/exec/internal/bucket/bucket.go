// Package bucket divides rows by the hash of their keys, so that work on more keys than a cache holds can be done a
// part at a time. Each write and each read is sequential.
package bucket

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/internal/base/bitpack"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/keys"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// There are Count buckets, which are those of keys.PartitionOf. A reader takes as many neighbours as suit it.
const (
	Log   = 10
	Count = 1 << Log
)

// A run is cut at this many rows or bytes, so that putting it in order stays within the cache.
const (
	runRows  = 64 * vector.Size
	runBytes = 4 << 20
)

// Range is the buckets from Start up to End.
type Range struct{ Start, End int }

// All is every bucket.
var All = Range{0, Count}

// Rows is what one worker has added. Within a bucket, rows keep their order.
type Rows struct {
	columns []*types.Type
	runs    []*run
	size    int // of the runs

	staged  *vector.Table
	buckets []uint16     // of the staged rows
	counts  [Count]int32 // of the staged rows in each bucket
	order   []int32
	hashes  keys.Hashes
}

// run is rows in the order of their buckets.
type run struct {
	*vector.Table
	starts [Count + 1]int32
}

// New returns no rows of these types.
func New(columns []*types.Type) *Rows {
	return &Rows{columns: columns, staged: vector.NewCodedTable(columns)}
}

// Size returns the bytes of memory that r holds.
func (r *Rows) Size() int { return r.size + r.staged.Size() }

// Add appends rows, whose keys are by.
func (r *Rows) Add(columns, by []*vector.Vector, rows []vector.Row) {
	keys.Hash(&r.hashes, by, rows)
	known := len(r.buckets)
	r.buckets = slices.Grow(r.buckets, len(rows))[:known+len(rows)]
	added := r.buckets[known:][:len(rows)]
	for n, i := range rows {
		bucket := keys.PartitionOf(r.hashes[i&vector.Mask], Log)
		added[n] = uint16(bucket)
		r.counts[bucket%Count]++
	}
	r.staged.Append(columns, rows)
	if r.staged.Len > runRows-vector.Size || r.staged.Used() >= runBytes {
		r.Flush()
	}
}

// Flush makes all that was added ready to be read.
func (r *Rows) Flush() {
	if r.staged.Len == 0 {
		return
	}
	made := &run{Table: vector.NewCodedTable(r.columns)}
	var next [Count]int32
	for n, count := range r.counts {
		next[n], made.starts[n+1] = made.starts[n], made.starts[n]+count
	}
	clear(r.counts[:])
	order := slices.Grow(r.order[:0], len(r.buckets))[:len(r.buckets)]
	for row, n := range r.buckets {
		order[next[n%Count]] = int32(row)
		next[n%Count]++
	}
	made.AppendRows(r.staged, order)
	r.staged.Reset()
	r.runs = append(r.runs, made)
	r.size += made.Size()
	r.buckets = r.buckets[:0]
	r.order = order
}

// Len returns the number of rows in some buckets.
func (r *Rows) Len(in Range) (rows int) {
	for _, run := range r.runs {
		rows += int(run.starts[in.End] - run.starts[in.Start])
	}
	return rows
}

// prefetch asks for the rows of some buckets in the n-th run, if there is one. They are too few for the processor to see them coming.
func (r *Rows) prefetch(n int, in Range) {
	const most = 8 << 10
	if n >= len(r.runs) {
		return
	}
	run := r.runs[n]
	for _, column := range run.Columns {
		data := column.Stored(int(run.starts[in.Start]), int(run.starts[in.End]))
		bitpack.Prefetch(data[:min(len(data), most)])
	}
}

// AppendTo copies the rows of some buckets to t.
func (r *Rows) AppendTo(t *vector.Table, in Range) {
	for n, run := range r.runs {
		r.prefetch(n+1, in)
		t.AppendRange(run.Table, int(run.starts[in.Start]), int(run.starts[in.End]))
	}
}

// Each calls visit whenever it has copied a batch of the rows of some buckets to t, or the last of them.
func (r *Rows) Each(t *vector.Table, in Range, visit func() error) error {
	t.Reset()
	for n, run := range r.runs {
		r.prefetch(n+1, in)
		for start, end := int(run.starts[in.Start]), int(run.starts[in.End]); start < end; {
			n := min(end-start, vector.Size-t.Len)
			t.AppendRange(run.Table, start, start+n)
			start += n
			if t.Len == vector.Size {
				if err := visit(); err != nil {
					return err
				}
				t.Reset()
			}
		}
	}
	if t.Len == 0 {
		return nil
	}
	return visit()
}

// Drain passes on all rows, and lets go of each run once it is passed.
func (r *Rows) Drain(visit func(*vector.Table) error) error {
	for r.Flush(); len(r.runs) > 0; {
		first := r.runs[0]
		r.runs[0], r.runs, r.size = nil, r.runs[1:], r.size-first.Size()
		if err := visit(first.Table); err != nil {
			return err
		}
	}
	return nil
}
