package files

import (
	"container/heap"
	"context"

	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// A merge holds a block of each time that its bucket has spilled, so a block is a small part of what spills at once.
const (
	blocksPerSpill = 1024
	leastBlock     = 4 << 10
)

// bucketReader goes through the rows of one bucket after another, for one goroutine.
type bucketReader struct {
	*partitioner
	blockSize               int
	loaded, merged, written *vector.Table
	encoded                 []byte
}

func (p *partitioner) newBucketReader() *bucketReader {
	return &bucketReader{
		partitioner: p, blockSize: max(p.limit/blocksPerSpill, leastBlock),
		loaded: vector.NewTable(p.runTypes), merged: vector.NewTable(p.runTypes), written: vector.NewTable(p.runTypes),
	}
}

// each passes on a bucket's rows in the order of their file. A piece is valid during the call.
func (r *bucketReader) each(b bucket, visit func(piece) error) error {
	if r.sorts() && len(b.spilled)+len(b.pieces) > 1 {
		return r.merge(b, visit)
	}
	for _, blocks := range b.spilled {
		for _, block := range blocks {
			if err := r.load(block, r.loaded); err != nil {
				return err
			}
			if err := visit(whole(r.loaded)); err != nil {
				return err
			}
		}
	}
	for _, some := range b.pieces {
		if err := visit(some); err != nil {
			return err
		}
	}
	return nil
}

func whole(rows *vector.Table) piece { return piece{rows, 0, rows.Len} }

func (r *bucketReader) load(block extent, into *vector.Table) (err error) {
	if r.writer.ctx.Err() != nil {
		return context.Cause(r.writer.ctx)
	}
	if r.encoded, err = r.scratch.read(block, r.encoded); err != nil {
		return err
	}
	return into.UnmarshalBinary(r.encoded)
}

// spill moves a bucket's pieces to the scratch file.
func (r *bucketReader) spill(b *bucket) error {
	var blocks []extent
	flush := func() (err error) {
		if r.encoded, err = r.written.AppendBinary(r.encoded[:0]); err != nil {
			return err
		}
		r.written.Reset()
		block, err := r.scratch.append(r.encoded)
		blocks = append(blocks, block)
		return err
	}
	err := r.each(bucket{pieces: b.pieces}, func(some piece) error {
		step := max(r.blockSize/(some.rows.Used()/some.rows.Len+1), 1)
		for start := some.start; start < some.end; start += step {
			r.written.AppendRange(some.rows, start, min(start+step, some.end))
			if r.written.Used() < r.blockSize {
				continue
			}
			if err := flush(); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil && r.written.Len > 0 {
		err = flush()
	}
	b.spilled = append(b.spilled, blocks)
	b.pieces = nil
	return err
}

// merge is each for a bucket that is sorted. Rows with equal keys keep the order in which they came.
func (r *bucketReader) merge(b bucket, visit func(piece) error) error {
	var waiting cursors
	for _, blocks := range b.spilled {
		c := &cursor{number: len(waiting), piece: piece{rows: vector.NewTable(r.runTypes)}, rest: blocks}
		if err := r.refill(c); err != nil {
			return err
		}
		waiting = append(waiting, c)
	}
	for _, some := range b.pieces {
		waiting = append(waiting, &cursor{number: len(waiting), piece: some})
	}
	heap.Init(&waiting)
	for len(waiting) > 0 {
		first := waiting[0]
		r.merged.AppendRange(first.rows, first.start, first.start+1)
		first.start++
		if err := r.refill(first); err != nil {
			return err
		}
		if first.start == first.end {
			heap.Pop(&waiting)
		} else {
			heap.Fix(&waiting, 0)
		}
		if len(waiting) == 0 || r.merged.Used() >= r.blockSize {
			if err := visit(whole(r.merged)); err != nil {
				return err
			}
			r.merged.Reset()
		}
	}
	return nil
}

// refill loads the next block of a cursor that has no row left, if there is one.
func (r *bucketReader) refill(c *cursor) error {
	if c.start < c.end || len(c.rest) == 0 {
		return nil
	}
	err := r.load(c.rest[0], c.rows)
	c.piece = whole(c.rows)
	c.rest = c.rest[1:]
	return err
}

// cursor is what is left of some sorted rows.
type cursor struct {
	piece
	rest   []extent
	number int
}

func (c *cursor) key() string { return c.rows.Columns[len(c.rows.Columns)-1].String(c.start) }

// cursors is a [heap.Interface] with the least key on top.
type cursors []*cursor

func (h *cursors) Len() int      { return len(*h) }
func (h *cursors) Swap(i, j int) { (*h)[i], (*h)[j] = (*h)[j], (*h)[i] }
func (h *cursors) Push(c any)    { *h = append(*h, c.(*cursor)) }

func (h *cursors) Less(i, j int) bool {
	a, b := (*h)[i], (*h)[j]
	if keyOfA, keyOfB := a.key(), b.key(); keyOfA != keyOfB {
		return keyOfA < keyOfB
	}
	return a.number < b.number
}

func (h *cursors) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
