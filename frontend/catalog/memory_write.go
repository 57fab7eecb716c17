package catalog

import (
	"context"
	"fmt"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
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
	if err := w.table.takeTurn(ctx); err != nil {
		return nil, err
	}
	return &memoryTransaction{table: w.table, write: write, added: vector.TableOf(w.table.table.Schema)}, nil
}

func (t *Table) takeTurn(ctx context.Context) error {
	select {
	case t.writer <- struct{}{}:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if t.retired.Load() {
		<-t.writer
		return errRetired()
	}
	return nil
}

func errRetired() error {
	return sqlerr.New("CONCURRENT_WRITE", "the table has been given other columns").Suggest("run the statement again")
}

// Retire calls handOver while nothing writes a table that lives in memory. If that succeeds, nothing can write it again.
func (t *Table) Retire(ctx context.Context, handOver func() error) error {
	if err := t.takeTurn(ctx); err != nil {
		return err
	}
	defer func() { <-t.writer }()
	err := handOver()
	t.retired.Store(err == nil)
	return err
}

// PartitionValues returns the values of each partition that has rows, for a table that lives in memory.
func (t *Table) PartitionValues() (partitions [][]value.Cell) {
	t.mu.Lock()
	defer t.mu.Unlock()
	seen := map[string]bool{}
	for row := range t.rows.Len {
		cells := partitionOf(t.rows, row, t.Partitions)
		if key := keyOf(cells); !seen[key] {
			seen[key] = true
			partitions = append(partitions, cells)
		}
	}
	return partitions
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
	return keyOf(partitionOf(rows, row, len(x.write.PartitionBy)))
}

// partitionOf returns a row's values in the last so many columns.
func partitionOf(rows *vector.Table, row, columns int) (cells []value.Cell) {
	for _, column := range rows.Columns[len(rows.Columns)-columns:] {
		cell := column.Cell(row)
		if cell.Null {
			cell = value.Null
		}
		cells = append(cells, cell)
	}
	return cells
}

func keyOf(cells []value.Cell) string {
	var key strings.Builder
	for _, cell := range cells {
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
