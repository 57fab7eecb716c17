// Package columnar keeps rows as compressed blocks that are quick to scan. Each column of each block has the encoding
// that suits it, and bounds by which a scan skips the block. What does not fit in memory goes to a temporary file.
package columnar

import (
	"context"
	"sync/atomic"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Table is a [source.Table] whose rows never change.
type Table struct {
	schema  []types.Field
	blocks  []*block
	rows    int64
	columns []source.ColumnStatistics
	store   *store
	users   atomic.Int64
}

// block is consecutive rows, and one split of a scan.
type block struct {
	rows   int
	chunks []chunk
}

// Fields returns the columns.
func (t *Table) Fields() []types.Field { return t.schema }

// Schema is [Table.Fields].
func (t *Table) Schema(context.Context) ([]types.Field, error) { return t.schema, nil }

// Summary returns the statistics. Only the numbers of distinct values are estimates, and long strings are cut short.
func (t *Table) Summary() source.Statistics {
	statistics := source.Statistics{Rows: t.rows, Columns: make(map[string]source.ColumnStatistics, len(t.schema))}
	for i, field := range t.schema {
		statistics.Columns[field.Name] = t.columns[i]
	}
	return statistics
}

// Statistics is [Table.Summary].
func (t *Table) Statistics(context.Context) (source.Statistics, error) { return t.Summary(), nil }

// HoldsNothing implements source.Independent.
func (*Table) HoldsNothing() {}

// Size returns the bytes that the rows take in memory and on disk.
func (t *Table) Size() (inMemory, onDisk int64) { return int64(t.store.inMemory), t.store.file.Size() }

// Retain adds a user, who must call Close too, and returns t.
func (t *Table) Retain() *Table {
	t.users.Add(1)
	return t
}

// Close frees the memory and the file once every user has called it. Their scans must have ended.
func (t *Table) Close() {
	if t.users.Add(-1) == 0 {
		t.store.close()
	}
}
