// Package buffer keeps rows within the memory budget, and spills those that exceed it.
package buffer

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/internal/base/spill"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/reuse"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Buffer keeps rows for later pipelines.
type Buffer struct {
	*Rows
	blocks [][]spill.Block // by worker
}

// New returns an empty buffer.
func New(r *run.Run, columns []*types.Type) *Buffer {
	return reuse.Copy(&r.Store, Buffer{NewRows(r, columns), reuse.Make[[]spill.Block](&r.Store, r.Threads())})
}

// Append implements [run.Appender].
func (b *Buffer) Append(w *run.Worker, columns []*vector.Vector, rows []vector.Row) error {
	b.Open(w).Append(columns, rows)
	if b.Fits(w, 0) {
		return nil
	}
	return b.spill(w)
}

func (b *Buffer) spill(w *run.Worker) error {
	some := vector.NewTable(b.Types)
	return b.Drain(w, func(columns []*vector.Vector, rows []vector.Row) error {
		some.Reset()
		some.Append(columns, rows)
		block, err := b.File.Write(some)
		b.blocks[w.Index] = append(b.blocks[w.Index], block)
		return err
	})
}

// IsEmpty reports whether no row has been added.
func (b *Buffer) IsEmpty() bool {
	return !b.Spilled() && !slices.ContainsFunc(b.workers, func(p workerRows) bool { return len(p.tables) > 0 })
}

// Read gives the rows of one worker after another.
func (b *Buffer) Read() (run.Input, error) {
	if b.Spilled() {
		err := b.SpillRest(b.spill)
		return BlockInput(&b.File, b.Types, slices.Concat(b.blocks...), nil), err
	}
	var splits []tableRows
	for _, p := range b.workers {
		for _, table := range p.tables {
			for start := 0; start < table.Len; start += RowsPerSplit {
				splits = append(splits, tableRows{table, start, min(start+RowsPerSplit, table.Len)})
			}
		}
	}
	return run.Input{Splits: len(splits), NewReader: func(*run.Worker) source.Reader { return &tableReader{splits: splits} }}, nil
}

// tableRows is some rows of a table.
type tableRows struct {
	table      *vector.Table
	start, end int
}

type tableReader struct {
	spill.Cursor
	splits []tableRows
}

func (r *tableReader) Open(split int) error {
	rows := r.splits[split]
	r.Reset(rows.table, rows.start, rows.end)
	return nil
}
