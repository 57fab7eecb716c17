package catalog

import (
	"context"
	"fmt"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// ForWriting returns the source that takes the table's writes.
func (t *Table) ForWriting() source.Table {
	if t.writer == nil {
		return t.Source()
	}
	return memoryWriter{t.Source(), t}
}

// memoryWriter writes a table that lives in memory. A write's batches have the table's own columns.
type memoryWriter struct {
	source.Table
	table *Table
}

// Begin waits for the write before it to end, since this one may read the rows that it replaces.
func (w memoryWriter) Begin(ctx context.Context, write source.Write) (source.Transaction, error) {
	select {
	case w.table.writer <- struct{}{}:
		return &memoryTransaction{table: w.table, write: write, added: vector.TableOf(w.table.table.Schema)}, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

type memoryTransaction struct {
	table *Table
	write source.Write
	added *vector.Table
}

func (x *memoryTransaction) Write(columns []*vector.Vector, rows []vector.Row) error {
	x.added.Append(columns, rows)
	return nil
}

func (x *memoryTransaction) Abort() { <-x.table.writer }

// Commit makes a new set of rows, so that queries under way keep those that they saw.
func (x *memoryTransaction) Commit() error {
	t := x.table
	t.mu.Lock()
	defer t.mu.Unlock()
	rows := x.kept(t.rows)
	if rows.Len == 0 {
		rows = x.added
	} else {
		rows.AppendRange(x.added, 0, x.added.Len)
	}
	t.setRows(rows)
	return nil
}

// kept returns a copy of the old rows that the write leaves alone.
func (x *memoryTransaction) kept(old *vector.Table) *vector.Table {
	schema := x.table.table.Schema
	kept := vector.TableOf(schema)
	if x.write.Mode != source.Overwrite {
		kept.AppendRange(old, 0, old.Len)
		return kept
	}
	if !x.write.Dynamic && len(x.write.Partition) == 0 {
		return kept
	}
	filled := map[string]bool{}
	for row := range x.added.Len {
		filled[x.partitionKey(x.added, row)] = true
	}
	for row := range old.Len {
		if !x.isInStaticPartition(old, row, schema) || x.write.Dynamic && !filled[x.partitionKey(old, row)] {
			kept.AppendRange(old, row, row+1)
		}
	}
	return kept
}

func (x *memoryTransaction) partitionKey(rows *vector.Table, row int) string {
	var key strings.Builder
	for _, column := range rows.Columns[len(rows.Columns)-len(x.write.PartitionBy):] {
		cell := column.Cell(row)
		if cell.Null {
			cell = value.Null
		}
		fmt.Fprintf(&key, "%t%q", cell.Null, cell.V)
	}
	return key.String()
}

func (x *memoryTransaction) isInStaticPartition(rows *vector.Table, row int, schema []types.Field) bool {
	for name, static := range x.write.Partition {
		i := source.FindColumn(schema, name)
		if value.CompareCells(rows.Columns[i].Cell(row), static, schema[i].Type) != 0 {
			return false
		}
	}
	return true
}
