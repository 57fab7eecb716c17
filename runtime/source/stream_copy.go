package source

import (
	"context"
	"slices"
	"sync"

	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/internal/base/spill"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// streamCopy is the snapshot of a stream that several scans read. The first of them waits for the whole stream.
type streamCopy struct {
	Table
	request Request // for every column that a scan needs

	filled sync.Once
	err    error
	file   spill.File
	blocks []spill.Block
}

// unionOf returns a request for all the rows, with the columns of each of the planned ones.
func unionOf(planned []Request) (union Request, _ error) {
	for _, request := range planned {
		union.Zone = request.Zone
		union.Defaults = append(union.Defaults, request.Defaults...)
		for _, column := range request.Columns {
			at := indexOfColumn(union.Columns, column.Name)
			if at < 0 {
				union.Columns = append(union.Columns, column)
			} else if known := union.Columns[at]; !known.Type.Equal(column.Type) || known.Nullable != column.Nullable {
				return union, sqlerr.New("INCOMPATIBLE_DATA_FOR_TABLE",
					"one stream stands for two tables that disagree on the column %s", types.QuoteName(column.Name))
			}
		}
	}
	return union, nil
}

func indexOfColumn(columns []types.Field, name string) int {
	return slices.IndexFunc(columns, func(column types.Field) bool { return column.Name == name })
}

func (c *streamCopy) Scan(ctx context.Context, request Request) (Scan, error) {
	c.filled.Do(func() { c.err = c.fill(ctx) })
	if c.err != nil {
		return nil, c.err
	}
	columns, err := FitColumns(c.request.Columns, request.Columns, func(i int) bool { return c.request.Columns[i].Nullable })
	if err != nil {
		return nil, err
	}
	return &copyScan{c, columns}, nil
}

// copyBlockSize is about the most bytes of a copy that one worker holds.
const copyBlockSize = 1 << 20

// fill moves the rows to disk, but for those of the last block. So a short stream needs no file.
func (c *streamCopy) fill(ctx context.Context) error {
	c.file.Budget = memory.Of(ctx)
	blockSize := int(c.file.Budget.Cap(copyBlockSize))
	scan, err := c.Table.Scan(ctx, c.request)
	if err != nil {
		return err
	}
	defer scan.Close()
	rows := vector.TableOf(c.request.Columns)
	err = Drain(scan, c.request.Columns, func(columns []*vector.Vector, selected []vector.Row) error {
		rows.Append(columns, selected)
		if rows.Used() < blockSize {
			return nil
		}
		block, err := c.file.Write(rows)
		c.blocks = append(c.blocks, block)
		rows.Reset()
		return err
	})
	if err != nil {
		return err
	}
	last, err := spill.Keep(rows)
	c.blocks = append(c.blocks, last)
	return err
}

func (c *streamCopy) Close() error {
	c.file.Close()
	return nil
}

// copyScan has a split for each block.
type copyScan struct {
	from    *streamCopy
	columns []int // where the copy has each requested one
}

func (s *copyScan) Splits() int { return len(s.from.blocks) }
func (*copyScan) Close() error  { return nil }

func (s *copyScan) NewReader() Reader {
	return &copyReader{scan: s, rows: vector.TableOf(s.from.request.Columns)}
}

type copyReader struct {
	spill.Cursor
	scan *copyScan
	rows *vector.Table
}

func (r *copyReader) Open(split int) error {
	from := r.scan.from
	if err := from.file.Read(from.blocks[split], r.rows); err != nil {
		return err
	}
	r.Reset(r.rows, 0, r.rows.Len)
	return nil
}

func (r *copyReader) Load(column int, rows []vector.Row, into *vector.Vector) error {
	return r.Cursor.Load(r.scan.columns[column], rows, into)
}
