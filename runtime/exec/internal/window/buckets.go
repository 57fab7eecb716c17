package window

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/bucket"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/grouplimit"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/keys"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/sorting"
	"github.com/sqlc-go/sqlc-go/runtime/internal/order"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// bucketSplits returns a split for each range of buckets, which its reader sorts.
func bucketSplits(s *sorting.Sorter, ranges []bucket.Range) (splits []split) {
	for _, some := range ranges {
		splits = append(splits, func(r *reader) (*pagedRows, span, error) {
			if r.buckets == nil {
				r.buckets = newBucketSorter(s)
			}
			return r.buckets.sort(r.worker, some)
		})
	}
	return splits
}

// bucketSorter is the memory in which a worker sorts one split after another.
type bucketSorter struct {
	sorter  *sorting.Sorter
	rows    *vector.Table
	keys    *vector.Column
	by      []program.SortKey // a partition's number stands for its keys, as a column after the others
	numbers *keys.Groups
	number  *vector.Vector
	paged   pagedRows
	// byNumbers is set if the order needs no normalized keys.
	byNumbers *order.NumberSorter
	// If the sorter has Leaders, the picker moves them to picked.
	picker *grouplimit.Picker
	picked *vector.Table
}

func newBucketSorter(s *sorting.Sorter) *bucketSorter {
	var partitionTypes []*types.Type
	for _, key := range s.Keys[:s.Partitions] {
		partitionTypes = append(partitionTypes, s.Columns[key.Column])
	}
	b := &bucketSorter{
		sorter: s, rows: vector.NewCodedTable(s.Columns), keys: vector.NewColumn(types.Binary), paged: pagedRows{sorter: s, pageLog: maxPageLog},
		by:      append([]program.SortKey{{Column: len(s.Columns)}}, s.Keys[s.Partitions:]...),
		numbers: keys.NewGroups(partitionTypes), number: vector.New(types.Int),
	}
	if order.AllFitWords(s.Columns, s.Keys[s.Partitions:]) {
		b.byNumbers = new(order.NumberSorter)
	}
	return b
}

func (b *bucketSorter) sort(w *run.Worker, some bucket.Range) (_ *pagedRows, _ span, err error) {
	s := b.sorter
	out := &b.paged
	rows := b.rows
	rows.Reset()
	s.AppendBuckets(rows, some)
	b.numberPartitions(w)
	if s.Leaders > 0 {
		rows = b.pickFirstRows()
	}
	for i := 1; i < len(out.ends); i++ {
		out.ends[i] += out.ends[i-1]
	}
	out.count = rows.Len
	if b.byNumbers != nil {
		all := b.byNumbers.Sort(rows, out.partitions, s.Keys[s.Partitions:], s.Run.Checkpoint)
		out.memory = sorting.Sorted{Table: rows, Order: all.Rows, Ties: all.Ties}
		return out, span{0, out.count}, nil
	}
	b.keys.Reset()
	for start, columns := range rows.Batches() {
		s.Run.Checkpoint()
		n := copy(vector.Values[int32](b.number)[:], out.partitions[start:])
		order.AppendKeys(b.keys, append(slices.Clip(columns), b.number), vector.First(n), b.by)
	}
	out.memory, err = s.Sort(&vector.Table{Columns: append(slices.Clip(rows.Columns), b.keys), Len: out.count}, s.Run.InTurn)
	return out, span{0, out.count}, err
}

// numberPartitions finds the partition of each row, and the size of each partition.
func (b *bucketSorter) numberPartitions(w *run.Worker) {
	s := b.sorter
	out := &b.paged
	b.numbers.Reset()
	out.partitions = out.partitions[:0]
	for start, columns := range b.rows.Batches() {
		s.Run.Checkpoint()
		rows := vector.First(min(vector.Size, b.rows.Len-start))
		numbers := vector.Values[int32](b.number)
		b.numbers.AddScattered(&w.Scratch, s.PartitionKeys(columns), rows, numbers)
		out.partitions = append(out.partitions, numbers[:len(rows)]...)
	}
	b.measurePartitions()
}

// measurePartitions leaves the sizes in ends, which adding them up then makes true to its name.
func (b *bucketSorter) measurePartitions() {
	out := &b.paged
	out.ends = append(out.ends[:0], make([]int32, b.numbers.Keys.Len)...)
	for _, partition := range out.partitions {
		out.ends[partition]++
	}
}

// pickFirstRows returns the rows that are still wanted, and brings the partitions into line with them.
func (b *bucketSorter) pickFirstRows() *vector.Table {
	s := b.sorter
	out := &b.paged
	if b.picker == nil {
		b.picker = grouplimit.NewPicker(s.Sorter)
		b.picked = vector.NewCodedTable(s.Columns)
	}
	picked := b.picker.Pick(b.rows, out.partitions, out.ends, s.Run.Checkpoint)
	b.picked.Reset()
	b.picked.AppendRows(b.rows, picked)
	for n, row := range picked {
		out.partitions[n] = out.partitions[row]
	}
	out.partitions = out.partitions[:len(picked)]
	b.measurePartitions()
	return b.picked
}
