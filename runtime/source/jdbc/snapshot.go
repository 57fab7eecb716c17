package jdbc

import (
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Snapshot implements source.Snapshotter. What several scans need is fetched by one statement, into a temporary file.
// Unlike a transaction that stays open, that serves every database and engine, and takes no connection from a small pool.
func (t *table) Snapshot(ctx context.Context, planned []source.Request) (source.Snapshot, error) {
	if len(planned) == 1 {
		return &scannedOnce{Table: t}, nil
	}
	c := &tableCopy{Table: t, table: t}
	c.fetched = sync.OnceValue(func() error { return c.fetch(ctx, planned) })
	return c, nil
}

// scannedOnce leaves its one scan to the table.
type scannedOnce struct {
	source.Table
	scanned atomic.Bool
}

func (s *scannedOnce) Scan(ctx context.Context, request source.Request) (source.Scan, error) {
	if s.scanned.Swap(true) {
		return nil, errors.New("a database table was scanned more often than planned")
	}
	return s.Table.Scan(ctx, request)
}

func (*scannedOnce) Close() error { return nil }

// tableCopy keeps values as the driver gave them, so that one which does not fit fails only a scan that loads it.
type tableCopy struct {
	source.Table
	table   *table
	fetched func() error
	columns []column
	rows    *spool
}

func (c *tableCopy) fetch(ctx context.Context, planned []source.Request) error {
	s, err := c.table.newScan(ctx, source.Request{}, func(s *session, all []column) (selection, error) { return s.planAll(all, planned) })
	if err != nil {
		return err
	}
	defer s.Close()
	c.columns = s.columns
	if c.rows, err = newSpool(); err != nil {
		return err
	}
	r := s.newReader()
	defer r.Close()
	if err := r.Open(0); err != nil {
		return err
	}
	var row value.ListBuilder
	var packed []byte
	for {
		n, err := r.Next()
		if err != nil {
			return err
		}
		if n == 0 {
			return c.rows.flush()
		}
		for i := range n {
			row.Reset()
			for column := range r.values {
				row.Add(packRaw(r.values[column][i]))
			}
			packed = row.AppendTo(packed[:0])
			if err := c.rows.add(packed); err != nil {
				return err
			}
		}
	}
}

func (c *tableCopy) Scan(ctx context.Context, request source.Request) (source.Scan, error) {
	if err := c.fetched(); err != nil {
		return nil, err
	}
	positions, err := c.table.positions(c.columns, request.Columns)
	return &copyScan{c, request, positions}, err
}

func (c *tableCopy) Close() error {
	if c.rows != nil {
		c.rows.Abort()
	}
	return nil
}

type copyScan struct {
	from      *tableCopy
	request   source.Request
	positions []int // of the requested columns in a row of the copy
}

func (*copyScan) Splits() int  { return 1 }
func (*copyScan) Close() error { return nil }

func (s *copyScan) NewReader() source.Reader {
	return &copyReader{batch: newBatch(s.from.table, pick(s.from.columns, s.positions), s.request), scan: s}
}

type copyReader struct {
	*batch
	scan *copyScan
	rows *spoolReader
}

func (r *copyReader) Open(int) error {
	r.rows = r.scan.from.rows.newReader()
	return nil
}

func (r *copyReader) Next() (int, error) {
	r.cx.Reset()
	for n := range vector.Size {
		row, err := r.rows.next()
		if errors.Is(err, io.EOF) {
			return n, nil
		}
		if err != nil {
			return 0, err
		}
		for column, at := range r.scan.positions {
			r.values[column][n] = unpackRaw(row.At(at))
		}
	}
	return vector.Size, nil
}

func (*copyReader) Close() error { return nil }

// The first byte of a packed value says which of the types that decode tells apart it has.
const (
	integerTag = "i"
	floatTag   = "f"
	timeTag    = "t"
	textTag    = "s"
)

func packRaw(raw any) value.Cell {
	switch raw := raw.(type) {
	case nil:
		return value.Null
	case int64:
		return value.Some(integerTag + value.Pack(raw))
	case float64:
		return value.Some(floatTag + value.Pack(raw))
	case time.Time:
		_, offset := raw.Zone()
		return value.Some(timeTag + value.Pack(raw.Unix()) + value.Pack(int32(raw.Nanosecond())) + value.Pack(int32(offset)))
	default:
		return value.Some(value.Packed(textTag + textOf(raw)))
	}
}

func unpackRaw(cell value.Cell) any {
	if cell.Null {
		return nil
	}
	switch tag, v := cell.V[:1], cell.V[1:]; tag {
	case integerTag:
		return v.Int64()
	case floatTag:
		return v.Float64()
	case timeTag:
		return time.Unix(v[:8].Int64(), v[8:12].Int64()).In(time.FixedZone("", int(v[12:].Int64())))
	default:
		return string(v)
	}
}
