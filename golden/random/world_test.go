package random

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sqlc-go/sqlc-go/internal/engine"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// world is what one seed stands for: three tables, and queries over them.
type world struct {
	t       *testing.T
	seed    uint64
	tables  []*table
	twins   []*table // the same columns with other rows
	queries []query

	dir    string
	stored map[string]*storedTable // by definition
}

const queriesPerWorld = 50

func newWorld(t *testing.T, seed uint64) *world {
	g, w := newGenerator(seed), &world{t: t, seed: seed, dir: t.TempDir(), stored: map[string]*storedTable{}}
	large := g.chance(15)
	for i := range 3 {
		w.tables = append(w.tables, g.newTable(fmt.Sprint("t", i), large && i < 2 && (i == 0 || g.chance(50))))
		w.twins = append(w.twins, g.filled(w.tables[i], g.chance(30)))
	}
	g.tables = w.tables
	for range queriesPerWorld {
		w.queries = append(w.queries, g.newQuery())
	}
	return w
}

func (w *world) isLarge() bool { return w.tables[0].isLarge() }

// script returns the statements that make the tables which a query names.
func (w *world) script(query string) (statements []string) {
	for _, t := range w.tables {
		if strings.Contains(query, t.name+" r") {
			statements = append(statements, "CREATE OR REPLACE TEMP VIEW "+t.name+" AS "+t.definition())
		}
	}
	return statements
}

// storedTable is a table's rows, in each of the places that a mode may read them from.
type storedTable struct {
	memory, awkward, parquet source.Table
}

func (w *world) store(t *table) *storedTable {
	definition := t.definition()
	if w.stored[definition] == nil {
		stored, err := storeTable(w.t.Context(), t, filepath.Join(w.dir, fmt.Sprint(len(w.stored), ".parquet")))
		if err != nil {
			w.t.Fatalf("seed %d: %s: %v", w.seed, definition, err)
		}
		w.stored[definition] = stored
	}
	return w.stored[definition]
}

func storeTable(ctx context.Context, t *table, path string) (*storedTable, error) {
	result, err := engine.New(new(mode).configured()).Run(ctx, span(t.definition()), engine.Params{})
	if err != nil {
		return nil, err
	}
	schema := result.Schema()
	for i, c := range t.columns {
		schema[i].Nullable = c.nullable
	}
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	encoder, err := parquet.Provider.Encode(context.Background(), file, schema, result.Zone)
	if err != nil {
		return nil, err
	}
	rows := vector.TableOf(schema)
	err = result.Each(ctx, func(columns []*vector.Vector, selected []vector.Row) error {
		rows.Append(columns, selected)
		return encoder.Write(columns, selected)
	})
	if err != nil {
		return nil, err
	}
	memory := source.Memory(schema, rows)
	return &storedTable{memory, awkwardTable{memory, schema, rows}, parquet.Table(path)}, encoder.Finish()
}

// A storage gives a mode the i-th table.
type storage func(w *world, i int) source.Table

func inMemory(w *world, i int) source.Table  { return w.store(w.tables[i]).memory }
func awkwardly(w *world, i int) source.Table { return w.store(w.tables[i]).awkward }
func inParquet(w *world, i int) source.Table { return w.store(w.tables[i]).parquet }

func misdescribed(w *world, i int) source.Table {
	return misdescribedTable{awkwardly(w, i), w.store(w.twins[i]).parquet.(source.Measured)}
}

func inflated(w *world, i int) source.Table {
	return misdescribedTable{inMemory(w, i), inflatedStatistics{inParquet(w, i).(source.Measured)}}
}

func undescribed(w *world, i int) source.Table { return struct{ source.Table }{inMemory(w, i)} }
