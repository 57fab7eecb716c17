package random

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/internal/columnar"
	"github.com/sqlc-go/sqlc-go/internal/command"
	"github.com/sqlc-go/sqlc-go/internal/engine"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// world is what one seed stands for: three tables, and queries over them.
type world struct {
	t    *testing.T
	seed uint64
	zone *time.Location
	// nonANSI is the mode of the queries. The tables are made in ANSI mode.
	nonANSI bool
	tables  []*table
	twins   []*table // the same columns with other rows
	queries []query

	dir    string
	stored map[string]*storedTable // by definition
	// expectations are the answers to queries with literals, by their scripts.
	expectations map[string]answer
}

const queriesPerWorld = 50

func newWorld(t *testing.T, seed uint64) *world {
	g, w := newGenerator(seed), &world{t: t, seed: seed, dir: t.TempDir(), stored: map[string]*storedTable{}}
	w.expectations = map[string]answer{}
	g.zone = zones[seed%uint64(len(zones))]
	g.focus = pick(g, "", "", "", text, timestamp, timeOfDay, caseless, accentless)
	var err error
	if w.zone, err = time.LoadLocation(g.zone.name); err != nil {
		t.Fatal(err)
	}
	large := g.chance(15)
	for i := range 3 {
		w.tables = append(w.tables, g.newTable(fmt.Sprint("t", i), large && i < 2 && (i == 0 || g.chance(50))))
		w.twins = append(w.twins, g.filled(w.tables[i], g.chance(30)))
	}
	w.nonANSI = isNonANSI(seed)
	g.tables, g.nonANSI = w.tables, w.nonANSI
	for range queriesPerWorld {
		w.queries = append(w.queries, g.newQuery())
	}
	return w
}

func (w *world) isLarge() bool { return w.tables[0].isLarge() }

// script returns the statements that set the time zone, make the tables which a query names, and set the mode.
func (w *world) script(query string) (statements []string) {
	statements = []string{"SET TIME ZONE '" + w.zone.String() + "'"}
	for _, t := range w.tables {
		switch {
		case !strings.Contains(query, t.name+" r"):
		case t.hasLengths():
			statements = append(statements, "CREATE TABLE "+t.declaration()+" USING parquet", "INSERT INTO "+t.name+" "+t.definition())
		default:
			statements = append(statements, "CREATE OR REPLACE TEMP VIEW "+t.name+" AS "+t.definition())
		}
	}
	return append(statements, w.setMode())
}

// storedTable is a table's rows, in each of the places that a mode may read them from.
type storedTable struct {
	memory, awkward, cached, parquet source.Table
	path                             string // of the Parquet file
}

func (w *world) store(t *table) *storedTable {
	definition := t.definition()
	if w.stored[definition] == nil {
		stored, err := storeTable(w.t.Context(), t, w.zone, filepath.Join(w.dir, fmt.Sprint(len(w.stored), ".parquet")))
		if err != nil {
			w.t.Fatalf("seed %d: %s: %v", w.seed, definition, err)
		}
		w.stored[definition] = stored
	}
	return w.stored[definition]
}

func storeTable(ctx context.Context, t *table, zone *time.Location, path string) (*storedTable, error) {
	result, err := engine.New(new(mode).configured(zone)).Run(ctx, span(t.definition()), command.Params{})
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
	declared := slices.Clone(schema)
	for i, c := range t.columns {
		if c.length > 0 {
			declared[i].Type = &types.Type{Kind: types.StringKind, Length: c.length, Padded: c.padded}
		}
	}
	stored := &storedTable{memory: source.Memory(declared, rows), parquet: parquet.Table(path), path: path}
	stored.awkward = awkwardTable{stored.memory, declared, rows}
	if stored.cached, err = columnar.Build(declared, columnar.Options{Memory: memory.NewBudget(1 << 30)}, rows.Each); err != nil {
		return nil, err
	}
	if t.hasLengths() {
		stored.parquet = parquet.Provider.Open(source.Definition{Path: path, Schema: declared})
	}
	return stored, encoder.Finish()
}

// A storage gives a mode the i-th table.
type storage func(w *world, i int) source.Table

func inMemory(w *world, i int) source.Table  { return w.store(w.tables[i]).memory }
func awkwardly(w *world, i int) source.Table { return w.store(w.tables[i]).awkward }
func cached(w *world, i int) source.Table    { return w.store(w.tables[i]).cached }
func inParquet(w *world, i int) source.Table { return w.store(w.tables[i]).parquet }

func misdescribed(w *world, i int) source.Table {
	return misdescribedTable{awkwardly(w, i), w.store(w.twins[i]).parquet.(source.Measured)}
}

func inflated(w *world, i int) source.Table {
	return misdescribedTable{inMemory(w, i), inflatedStatistics{inParquet(w, i).(source.Measured)}}
}

func undescribed(w *world, i int) source.Table { return struct{ source.Table }{inMemory(w, i)} }
