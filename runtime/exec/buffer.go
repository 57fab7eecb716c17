package exec

import (
	"math"
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/spill"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// collected is the rows that workers have added and still hold.
type collected struct {
	*holding
	columns []*types.Type
	parts   []*vector.Table // by worker
	sealed  *vector.Table
}

func newCollected(r *run, columns []*types.Type) *collected {
	return &collected{holding: newHolding(r), columns: columns, parts: make([]*vector.Table, len(r.workers))}
}

func (c *collected) part(w *worker) *vector.Table {
	if c.parts[w.index] == nil {
		c.parts[w.index] = vector.NewTable(c.columns)
	}
	return c.parts[w.index]
}

// fits reports whether a worker may keep its rows, each of which will later need that many bytes more.
// All the rows together must also have numbers that fit 32 bits.
func (c *collected) fits(w *worker, perRow int) bool {
	part := c.part(w)
	return c.hold(w, part.Size()+perRow*part.Len) && part.Len < (math.MaxInt32-vector.Size)/len(c.parts)-vector.Size
}

// take removes a worker's rows.
func (c *collected) take(w *worker) *vector.Table {
	part := c.part(w)
	c.parts[w.index] = nil
	c.hold(w, 0)
	return part
}

// spillRest calls spill on each worker that still holds rows.
func (c *collected) spillRest(spill func(w *worker) error) error {
	return c.run.onWorkers(len(c.parts), func(w *worker) error {
		if c.parts[w.index] == nil {
			return nil
		}
		return spill(w)
	})
}

// seal returns all rows as one table, in the order of the workers that added them.
func (c *collected) seal() (*vector.Table, error) {
	if c.sealed != nil {
		return c.sealed, nil
	}
	parts := slices.DeleteFunc(c.parts, func(part *vector.Table) bool { return part == nil })
	c.parts = nil
	if len(parts) == 0 {
		parts = append(parts, vector.NewTable(c.columns))
	}
	if c.sealed, parts = parts[0], parts[1:]; len(parts) == 0 {
		return c.sealed, nil
	}
	for _, part := range parts {
		c.sealed.Len += part.Len
	}
	return c.sealed, c.run.tasks(len(c.columns), func(column int) error {
		others := make([]*vector.Column, len(parts))
		for i, part := range parts {
			others[i], part.Columns[column] = part.Columns[column], nil
		}
		c.sealed.Columns[column].Reserve(others...)
		for _, other := range others {
			c.sealed.Columns[column].AppendRange(other, 0, other.Len())
		}
		return nil
	})
}

// buffer keeps rows for later pipelines.
type buffer struct {
	*collected
	blocks [][]spill.Block // by worker
}

func newBuffer(r *run, columns []*types.Type) *buffer {
	return &buffer{newCollected(r, columns), make([][]spill.Block, len(r.workers))}
}

func (b *buffer) append(w *worker, columns []*vector.Vector, rows []vector.Row) error {
	if b.part(w).Append(columns, rows); b.fits(w, 0) {
		return nil
	}
	return b.spill(w)
}

func (b *buffer) spill(w *worker) error {
	part, some := b.take(w), vector.NewTable(b.columns)
	for start := 0; start < part.Len; start += vector.Size {
		some.Reset()
		some.AppendRange(part, start, min(start+vector.Size, part.Len))
		block, err := b.file.Write(some)
		if b.blocks[w.index] = append(b.blocks[w.index], block); err != nil {
			return err
		}
	}
	return nil
}

func (b *buffer) isEmpty() bool {
	return !b.spilled() && !slices.ContainsFunc(b.parts, func(part *vector.Table) bool { return part != nil })
}

func (b *buffer) read() (input, error) {
	if b.spilled() {
		err := b.spillRest(b.spill)
		return blockInput(&b.file, b.columns, slices.Concat(b.blocks...), nil), err
	}
	table, err := b.seal()
	if err != nil {
		return input{}, err
	}
	return inputOf(source.Indexed(table.Len, func(column, start int, rows []vector.Row, into *vector.Vector) error {
		table.Columns[column].Load(into, rows, start)
		return nil
	})), nil
}
