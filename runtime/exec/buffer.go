package exec

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/internal/base/spill"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/reuse"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// buffer keeps rows for later pipelines.
type buffer struct {
	*collected
	blocks [][]spill.Block // by worker
}

func newBuffer(r *run, columns []*types.Type) *buffer {
	return reuse.Copy(&r.store, buffer{newCollected(r, columns), reuse.Make[[]spill.Block](&r.store, len(r.workers))})
}

func (b *buffer) append(w *worker, columns []*vector.Vector, rows []vector.Row) error {
	b.open(w).Append(columns, rows)
	if b.fits(w, 0) {
		return nil
	}
	return b.spill(w)
}

func (b *buffer) spill(w *worker) error {
	some := vector.NewTable(b.columns)
	return b.drain(w, func(columns []*vector.Vector, rows []vector.Row) error {
		some.Reset()
		some.Append(columns, rows)
		block, err := b.file.Write(some)
		b.blocks[w.index] = append(b.blocks[w.index], block)
		return err
	})
}

func (b *buffer) isEmpty() bool {
	return !b.spilled() && !slices.ContainsFunc(b.piles, func(p pile) bool { return len(p.tables) > 0 })
}

func (b *buffer) read() (input, error) {
	if b.spilled() {
		err := b.spillRest(b.spill)
		return blockInput(&b.file, b.columns, slices.Concat(b.blocks...), nil), err
	}
	var splits []tableRows
	for _, p := range b.piles {
		for _, table := range p.tables {
			for start := 0; start < table.Len; start += rowsPerSplit {
				splits = append(splits, tableRows{table, span{start, min(start+rowsPerSplit, table.Len)}})
			}
		}
	}
	return input{splits: len(splits), newReader: func(*worker) source.Reader { return &tableReader{splits: splits} }}, nil
}

// tableRows is some rows of a table.
type tableRows struct {
	table *vector.Table
	span
}

type tableReader struct {
	splits []tableRows
	rest   tableRows
	first  int // of the batch
}

func (r *tableReader) Open(split int) error {
	r.rest = r.splits[split]
	return nil
}

func (r *tableReader) Next() (int, error) {
	r.first, r.rest.start = r.rest.start, min(r.rest.start+vector.Size, r.rest.end)
	return r.rest.start - r.first, nil
}

func (r *tableReader) Load(column int, rows []vector.Row, into *vector.Vector) error {
	r.rest.table.Columns[column].Load(into, rows, r.first)
	return nil
}

func (r *tableReader) Close() error { return nil }
