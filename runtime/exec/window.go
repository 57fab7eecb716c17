package exec

import (
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/order"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/kernel"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// rowsPerWindowSplit is the least size of a split, which holds whole partitions.
const rowsPerWindowSplit = 16 * vector.Size

func (f *flow) window(from program.Window) (input, error) {
	sorter := f.state(from.Sorter).(*sorter)
	rows, err := sorter.sort()
	if err != nil {
		return input{}, err
	}
	var leaves func(*worker) operator
	if len(from.Aggregates) > 0 {
		if leaves, err = f.fed(from.Leaves); err != nil {
			return input{}, err
		}
	}
	all := partitioned{sorted: rows, sorter: sorter.Sorter}
	starts := []int{0}
	for end := 0; end < len(rows.order); {
		end = all.partitionEnd(min(end+rowsPerWindowSplit, len(rows.order)) - 1)
		starts = append(starts, end)
	}
	return input{splits: len(starts) - 1, newReader: func(w *worker) source.Reader {
		r := &windowReader{Window: from, worker: w, all: all, starts: starts, leaves: leaves}
		r.context.Begin(f.settings)
		return r
	}}, nil
}

// partitioned is sorted rows, whose leading keys divide them into partitions.
type partitioned struct {
	sorted
	sorter program.Sorter
	prefix []byte
}

func (p *partitioned) cell(column, i int) value.Cell { return p.Columns[column].Cell(int(p.order[i])) }

func (p *partitioned) key(i int) string {
	return p.Columns[len(p.sorter.Columns)].String(int(p.order[i]))
}

// partitionEnd returns the end of the partition that row i is in.
func (p *partitioned) partitionEnd(i int) int {
	p.prefix = p.prefix[:0]
	for _, key := range p.sorter.Keys[:p.sorter.Partitions] {
		p.prefix = order.AppendKey(p.prefix, p.cell(key.Column, i), p.sorter.Columns[key.Column], key)
	}
	return gallop(i, len(p.order), func(j int) bool {
		key := p.key(j)
		return len(key) < len(p.prefix) || key[:len(p.prefix)] != string(p.prefix)
	})
}

// gallop returns the first index from start up to end at which beyond holds, which it then does for good, or end.
// It takes time in the logarithm of the distance.
func gallop(start, end int, beyond func(int) bool) int {
	for step := 1; start < end; step *= 2 {
		probe := min(start+step, end) - 1
		if beyond(probe) {
			end = probe
			break
		}
		start = probe + 1
	}
	for start < end {
		if middle := (start + end) / 2; beyond(middle) {
			end = middle
		} else {
			start = middle + 1
		}
	}
	return start
}

// span is the rows of a split from start up to end.
type span struct{ start, end int32 }

// windowReader computes every call for a whole split, and then gives its rows.
type windowReader struct {
	program.Window
	worker  *worker
	all     partitioned
	starts  []int
	leaves  func(*worker) operator
	context fn.Context

	partitioned // the split
	partitions  []span
	peers       []span // for each row
	frames      []span // for each row, of the call being computed
	states      []kernel.Accumulators
	results     []*vector.Column
	start, next int
}

func (r *windowReader) Open(split int) error {
	r.partitioned = r.all
	r.order, r.prefix = r.order[r.starts[split]:r.starts[split+1]], nil
	r.partitions, r.peers, r.results, r.next = r.partitions[:0], r.peers[:0], r.results[:0], 0
	for start := 0; start < len(r.order); {
		end := r.partitionEnd(start)
		r.partitions, start = append(r.partitions, span{int32(start), int32(end)}), end
	}
	for start := 0; start < len(r.order); {
		key := r.key(start)
		end := gallop(start+1, len(r.order), func(i int) bool { return r.key(i) != key })
		for range end - start {
			r.peers = append(r.peers, span{int32(start), int32(end)})
		}
		start = end
	}
	if err := r.accumulateLeaves(); err != nil {
		return err
	}
	for _, call := range r.Calls {
		result, err := r.compute(call)
		if err != nil {
			return err
		}
		r.results = append(r.results, result)
	}
	return nil
}

func (r *windowReader) Next() (int, error) {
	r.start, r.next = r.next, min(r.next+vector.Size, len(r.order))
	return r.next - r.start, nil
}

func (r *windowReader) Load(column int, rows []vector.Row, into *vector.Vector) error {
	if call := column - len(r.sorter.Columns); call >= 0 {
		r.results[call].Load(into, rows, r.start)
		return nil
	}
	return r.load(column, r.start, rows, into)
}

func (r *windowReader) Close() error { return nil }
