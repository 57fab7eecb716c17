package arrowio

import (
	"context"
	"slices"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Records is a table of records in memory, which any number of queries read in place.
type Records struct {
	schema *arrow.Schema

	mutex    sync.Mutex
	records  []arrow.RecordBatch
	released bool
}

// Table returns the table of records that all have the schema's types. It retains them until [Records.Release].
func Table(schema *arrow.Schema, records ...arrow.RecordBatch) *Records {
	for _, record := range records {
		record.Retain()
	}
	return &Records{schema: schema, records: slices.Clone(records)}
}

// Release gives the records up, once the scans that are under way have ended. Any later scan fails.
func (t *Records) Release() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for _, record := range t.records {
		record.Release()
	}
	t.records = nil
	t.released = true
}

// Schema returns the columns in SQL's types.
func (t *Records) Schema(context.Context) ([]types.Field, error) { return columnsOf(t.schema) }

// Statistics counts the rows.
func (t *Records) Statistics(context.Context) (statistics source.Statistics, _ error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for _, record := range t.records {
		statistics.Rows += record.NumRows()
	}
	return statistics, nil
}

// Scan starts one reading of the records.
func (t *Records) Scan(_ context.Context, request source.Request) (source.Scan, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.released {
		return nil, sqlerr.New("TABLE_OR_VIEW_NOT_FOUND", "the table's Arrow records have been released")
	}
	columns, err := bind(t.schema, request.Columns)
	if err != nil {
		return nil, err
	}
	return newScan(columns, t.records, 0)
}

// Stream returns the table of the records that a reader gives, each of which a query gets as soon as it has arrived.
// Only one statement may read it. The caller still releases the reader, after that statement.
func Stream(reader array.RecordReader) source.Table {
	schema := reader.Schema()
	own, err := columnsOf(schema)
	if err != nil {
		return source.Failed(err)
	}
	var guard source.OneShot
	return source.Stream(own, func(ctx context.Context, request source.Request, sink source.Sink) error {
		columns, err := bind(schema, request.Columns)
		if err != nil {
			return err
		}
		if err := guard.Take(); err != nil {
			return err
		}
		reader.Retain() // a statement that ends early does not wait for a Next that is blocked
		defer reader.Release()
		for rows := int64(0); ctx.Err() == nil && reader.Next(); rows += reader.RecordBatch().NumRows() {
			if err := drain(columns, reader.RecordBatch(), rows, sink); err != nil {
				return err
			}
		}
		return reader.Err()
	})
}

func drain(columns binding, record arrow.RecordBatch, rowsBefore int64, sink source.Sink) error {
	scan, err := newScan(columns, []arrow.RecordBatch{record}, rowsBefore)
	if err != nil {
		return err
	}
	defer scan.Close()
	return source.Drain(scan, columns.wanted, sink)
}
