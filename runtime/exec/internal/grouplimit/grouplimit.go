// Package grouplimit turns away, before a sort, the rows that cannot be among the first few of their partition.
package grouplimit

import (
	"math"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/keys"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Filter remembers the least keys of each partition. When it is full it starts afresh or, if it has dropped few rows, gives up.
type Filter struct {
	partitionBy []program.SortKey

	partitions *keys.Groups // nil if there is just one
	heaps      heaps
	seen, kept int
	givenUp    bool

	by   []*vector.Vector
	ids  keys.IDs
	rows []vector.Row
}

const maxBytes = 4 << 20

// New returns the filter for one worker of a sorter that has Leaders.
func New(sorter program.Sorter) *Filter {
	f := &Filter{partitionBy: sorter.Keys[:sorter.Partitions], heaps: newHeaps(sorter), rows: make([]vector.Row, 0, vector.Size)}
	var keyTypes []*types.Type
	for _, key := range f.partitionBy {
		keyTypes = append(keyTypes, sorter.Columns[key.Column])
	}
	if keyTypes != nil {
		f.partitions = keys.NewGroups(keyTypes)
	}
	return f
}

// Keep returns the rows that may be among the first of their partition, or tie with the last of those.
func (f *Filter) Keep(s *keys.Scratch, columns []*vector.Vector, rows []vector.Row) []vector.Row {
	if f.givenUp {
		return rows
	}
	f.findPartitions(s, columns, rows)
	f.rows = f.heaps.admit(f.rows[:0], columns, rows, &f.ids)
	f.seen += len(rows)
	f.kept += len(f.rows)
	if f.partitions != nil && f.partitions.Keys.Len*f.heaps.width()+f.partitions.Keys.Size() > maxBytes {
		f.restart()
	}
	return f.rows
}

func (f *Filter) findPartitions(s *keys.Scratch, columns []*vector.Vector, rows []vector.Row) {
	if f.partitions == nil {
		f.heaps.grow(1)
		return
	}
	f.by = f.by[:0]
	for _, key := range f.partitionBy {
		f.by = append(f.by, columns[key.Column])
	}
	f.partitions.Add(s, f.by, nil, rows, &f.ids)
	f.heaps.grow(min(f.partitions.Keys.Len, maxBytes/f.heaps.width()))
}

func (f *Filter) restart() {
	if f.kept > f.seen/2 {
		f.givenUp = true
		f.partitions = nil
		f.heaps = nil
		return
	}
	f.partitions.Reset()
	f.heaps.reset()
	f.seen, f.kept = 0, 0
}

// Picker is for rows that are all at hand. It goes through them twice, and so keeps none that a later one overtakes.
type Picker struct {
	top    int
	heaps  heaps
	heapOf []int32 // by partition
	ids    keys.IDs
	rows   []vector.Row
	picked []int32
}

// NewPicker returns a picker for a sorter that has Leaders.
func NewPicker(sorter program.Sorter) *Picker {
	return &Picker{top: sorter.Leaders, heaps: newHeaps(sorter), rows: make([]vector.Row, 0, vector.Size)}
}

// Pick returns the numbers of the rows that Keep must keep, and of few others. They are valid until the next call.
// It is given each row's partition, and each partition's size.
func (p *Picker) Pick(rows *vector.Table, partitions, sizes []int32, checkpoint func()) []int32 {
	// Only a partition that can lose rows gets a heap, so the heaps have fewer places than there are rows.
	count := 0
	p.heapOf = p.heapOf[:0]
	for _, size := range sizes {
		if int(size) > p.top {
			p.heapOf = append(p.heapOf, int32(count))
			count++
		} else {
			p.heapOf = append(p.heapOf, int32(math.MaxInt32/p.top))
		}
	}
	p.heaps.reset()
	p.heaps.grow(count)
	for start, columns := range rows.Batches() {
		checkpoint()
		p.heaps.admit(p.rows, columns, p.findHeaps(partitions[start:]), &p.ids)
	}
	p.picked = p.picked[:0]
	for start, columns := range rows.Batches() {
		checkpoint()
		for _, row := range p.heaps.test(p.rows, columns, p.findHeaps(partitions[start:]), &p.ids) {
			p.picked = append(p.picked, int32(start)+int32(row))
		}
	}
	return p.picked
}

// findHeaps returns the rows of the batch that partitions start with.
func (p *Picker) findHeaps(partitions []int32) []vector.Row {
	rows := vector.First(min(len(partitions), vector.Size))
	for i := range rows {
		p.ids[i] = p.heapOf[partitions[i]]
	}
	return rows
}
