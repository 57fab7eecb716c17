package task

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/sqlc-go/sqlc-go/internal/base/spill"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Inbox keeps a task's blocks on disk until its query reads them. Its zero value is empty.
type Inbox struct {
	file   spill.File
	blocks []storedBlock
}

type storedBlock struct {
	origin
	spill.Block
}

// Add keeps a copy of a block.
func (in *Inbox) Add(block []byte) error {
	from, err := originOf(block)
	if err != nil {
		return err
	}
	stored, err := in.file.WriteBytes(block)
	in.blocks = append(in.blocks, storedBlock{from, stored})
	return err
}

// Close gives the space back.
func (in *Inbox) Close() { in.file.Close() }

func (in *Inbox) table(step int, schema []types.Field) source.Table {
	blocks := slices.DeleteFunc(slices.Clone(in.blocks), func(b storedBlock) bool { return int(b.Step) != step })
	slices.SortFunc(blocks, func(a, b storedBlock) int {
		return cmp.Or(cmp.Compare(a.Task, b.Task), cmp.Compare(a.Serial, b.Serial))
	})
	return &received{file: &in.file, blocks: blocks, schema: schema}
}

// received is the rows that one step has sent. Its columns are named by their numbers, and each block is a split.
type received struct {
	file    *spill.File
	blocks  []storedBlock
	schema  []types.Field
	columns []int // of a scan
}

func (r *received) Schema(context.Context) ([]types.Field, error) { return r.schema, nil }

func (r *received) Scan(_ context.Context, request source.Request) (source.Scan, error) {
	scan := *r
	for _, column := range request.Columns {
		number, err := strconv.Atoi(column.Name)
		if err != nil {
			return nil, err
		}
		scan.columns = append(scan.columns, number)
	}
	return &scan, nil
}

func (r *received) Splits() int { return len(r.blocks) }

func (r *received) Close() error { return nil }

func (r *received) NewReader() source.Reader {
	return &blockReader{from: r, rows: vector.TableOf(r.schema)}
}

type blockReader struct {
	spill.Cursor
	from  *received
	block []byte
	rows  *vector.Table
}

func (r *blockReader) Open(split int) (err error) {
	r.block, err = r.from.file.ReadBytes(r.from.blocks[split].Block, r.block)
	if err != nil {
		return err
	}
	if err := Decode(r.block, r.rows); err != nil {
		return err
	}
	r.Reset(r.rows, 0, r.rows.Len)
	return nil
}

func (r *blockReader) Load(column int, rows []vector.Row, into *vector.Vector) error {
	return r.Cursor.Load(r.from.columns[column], rows, into)
}
