package buffer

import (
	"github.com/sqlc-go/sqlc-go/internal/base/spill"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// RowsPerSplit is about how many spilled rows a worker takes at once.
const RowsPerSplit = 32 * vector.Size

// NumberedBlock is a block, and the number of its first row among those that are read with it.
type NumberedBlock struct {
	spill.Block
	First int
}

// BlockReader reads spilled rows.
type BlockReader struct {
	spill.Cursor // over the current block
	file         *spill.File
	splits       [][]NumberedBlock

	rest  []NumberedBlock
	rows  *vector.Table
	first int // the number of the current block's first row
}

// NewBlockReader returns a reader that has no blocks yet.
func NewBlockReader(file *spill.File, columns []*types.Type) *BlockReader {
	return &BlockReader{file: file, rows: vector.NewTable(columns)}
}

// SetBlocks starts on other blocks.
func (r *BlockReader) SetBlocks(blocks []NumberedBlock) {
	r.rest = blocks
	r.Cursor = spill.Cursor{}
}

// BlockInput returns the rows of blocks. If wrap is not nil, it makes the reader that is really used.
func BlockInput(file *spill.File, columns []*types.Type, blocks []spill.Block, wrap func(*run.Worker, *BlockReader) source.Reader) run.Input {
	var splits [][]NumberedBlock
	rows, room := 0, 0
	for _, block := range blocks {
		if room <= 0 {
			splits = append(splits, nil)
			room = RowsPerSplit
		}
		splits[len(splits)-1] = append(splits[len(splits)-1], NumberedBlock{block, rows})
		rows += block.Rows
		room -= block.Rows
	}
	return run.Input{Splits: len(splits), NewReader: func(w *run.Worker) source.Reader {
		r := NewBlockReader(file, columns)
		r.splits = splits
		if wrap != nil {
			return wrap(w, r)
		}
		return r
	}}
}

func (r *BlockReader) Open(split int) error {
	r.SetBlocks(r.splits[split])
	return nil
}

// Next moves to the next batch, which may be in a later block.
func (r *BlockReader) Next() (int, error) {
	for r.Done() && len(r.rest) > 0 {
		block := r.rest[0]
		if err := r.file.Read(block.Block, r.rows); err != nil {
			return 0, err
		}
		r.rest = r.rest[1:]
		r.first = block.First
		r.Reset(r.rows, 0, r.rows.Len)
	}
	return r.Cursor.Next()
}

// Position returns the number of the batch's first row.
func (r *BlockReader) Position() int { return r.first + r.Start() }
