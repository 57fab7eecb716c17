package golden

import (
	"context"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"
	"unsafe"
	"weak"

	"github.com/sqlc-go/sqlc-go/internal/backend/interp"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/exec"
	"github.com/sqlc-go/sqlc-go/runtime/prepared"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// outcome is the rows of a run, kept as a sink may keep them: with their dictionaries.
type outcome struct {
	rows *vector.Table
	err  error
}

func outcomeOf(ctx context.Context, query *exec.Query, tables []source.Table) outcome {
	var columns []*types.Type
	for _, field := range query.Program.Output {
		columns = append(columns, field.Type)
	}
	kept := vector.NewCodedTable(columns)
	options := exec.Options{Threads: 1, Zone: time.UTC, Now: time.Unix(1e9, 0)}
	err := query.Run(ctx, exec.Inputs{Tables: tables}, options, func(columns []*vector.Vector, rows []vector.Row) error {
		kept.Append(columns, rows)
		return nil
	})
	return outcome{kept, err}
}

func (o outcome) String() string {
	if o.err != nil {
		return o.err.Error()
	}
	var text strings.Builder
	for row := range o.rows.Len {
		for _, column := range o.rows.Columns {
			cell := column.Cell(row)
			fmt.Fprintf(&text, "%t %q ", cell.Null, cell.V)
		}
		text.WriteByte('\n')
	}
	return text.String()
}

var drawsAtRandom = regexp.MustCompile(`(?i)rand|uuid|shuffle|uniform|sample|encrypt`)

func TestARunThatRecyclesGivesWhatAFirstRunDoes(t *testing.T) {
	paths, _ := filepath.Glob("testdata/results/*.sql")
	var sql string
	compared := 0
	m := optimized
	m.options.Debug.OnLower = func(q *pipeline.Query) {
		var tables []source.Table
		for _, table := range q.Tables {
			tables = append(tables, table.Source)
		}
		query := interp.NewQuery(q)
		first := outcomeOf(t.Context(), query, tables).String()
		for range 2 {
			if again := outcomeOf(t.Context(), query, tables).String(); again != first && !drawsAtRandom.MatchString(sql) {
				t.Errorf("%s\ngave\n%.500s\nand then\n%.500s", sql, first, again)
			}
		}
		compared++
	}
	for _, path := range paths {
		session := m.open()
		for _, c := range readCases(t, path) {
			sql = c.sql
			runCase(t.Context(), session, sql)
		}
	}
	if compared < 500 {
		t.Errorf("only %d queries were compared", compared)
	}
}

type resident struct {
	ID   int64
	City string
	Age  int32
}

func newResidents(random *rand.Rand, n int) []resident {
	residents, cities := make([]resident, n), 1+random.IntN(100)
	for i := range residents {
		residents[i] = resident{int64(i), fmt.Sprint("a city with the number ", random.IntN(cities)), random.Int32N(100)}
	}
	return residents
}

var smallQueries = map[string]string{
	"top groups": "SELECT city, count(*), sum(id) AS total FROM residents WHERE age > 30 GROUP BY city ORDER BY total DESC LIMIT 5",
	"by string":  "SELECT city, sum(id) FROM residents WHERE age > 30 GROUP BY city",
	"by integer": "SELECT age, sum(id) FROM residents WHERE id > 30 GROUP BY age",
	"look-up":    "SELECT city FROM residents WHERE id = 7",
	"join":       "SELECT a.city, b.city FROM residents a JOIN residents b ON a.age = b.id",
	"lists":      "SELECT age % 3, collect_list(upper(city)), max(city), count(DISTINCT city) FROM residents GROUP BY 1",
	"window":     "SELECT city, rank() OVER (PARTITION BY city ORDER BY age), lag(city) OVER (ORDER BY id) FROM residents",
}

// lowerSmall returns a query over residents, and the function that makes its tables.
func lowerSmall(t *testing.T, sql string) (*pipeline.Query, func([]resident) []source.Table) {
	var q *pipeline.Query
	m := optimized
	m.options.Debug.OnLower = func(lowered *pipeline.Query) { q = lowered }
	session := m.open()
	if err := session.Session.Register("residents", source.Slice(newResidents(rand.New(rand.NewPCG(1, 2)), 100))); err != nil {
		t.Fatal(err)
	}
	if printed := runCase(t.Context(), session, sql); q == nil {
		t.Fatal(printed)
	}
	return q, func(residents []resident) (tables []source.Table) {
		for range q.Tables {
			tables = append(tables, source.Slice(residents))
		}
		return tables
	}
}

func TestRunsOverOtherRowsDoNotChangeEachOther(t *testing.T) {
	for name, sql := range smallQueries {
		q, tablesOf := lowerSmall(t, sql)
		shared := interp.NewQuery(q)
		var running sync.WaitGroup
		for seed := range uint64(3) {
			running.Go(func() {
				random := rand.New(rand.NewPCG(seed, 1))
				var got, want []outcome
				for range 40 {
					sizes := []int{0, 1, 20, 100, 100, 100, 300, 300, 9000}
					tables := tablesOf(newResidents(random, sizes[random.IntN(len(sizes))]))
					got = append(got, outcomeOf(t.Context(), shared, tables))
					want = append(want, outcomeOf(t.Context(), interp.NewQuery(q), tables))
				}
				for i := range got {
					if got[i].err != nil || got[i].String() != want[i].String() {
						t.Errorf("%s, run %d: got\n%.300s\nwant\n%.300s", name, i, got[i], want[i])
					}
				}
			})
		}
		running.Wait()
	}
}

func TestAQueryKeepsNothingOfItsLastRun(t *testing.T) {
	type key struct{}
	for name, sql := range smallQueries {
		q, tablesOf := lowerSmall(t, sql)
		query := interp.NewQuery(q)
		var given []weak.Pointer[byte]
		for range 3 {
			residents, inContext := newResidents(rand.New(rand.NewPCG(1, 2)), 100), new([64]byte)
			given = append(given, weak.Make(&inContext[0]), weak.Make((*byte)(unsafe.Pointer(&residents[0]))))
			for _, r := range residents {
				given = append(given, weak.Make(unsafe.StringData(r.City)))
			}
			if err := outcomeOf(context.WithValue(t.Context(), key{}, inContext), query, tablesOf(residents)).err; err != nil {
				t.Fatal(err)
			}
		}
		runtime.GC() // a second would free what the query has pooled
		for i, pointer := range given {
			if pointer.Value() != nil {
				t.Fatalf("%s keeps object %d of %d alive", name, i, len(given))
			}
		}
		runtime.KeepAlive(query)
	}
}

func TestASmallQueryAllocatesLittle(t *testing.T) {
	if raceDetector {
		t.Skip("the race detector makes pools drop what they are given")
	}
	for name, most := range map[string]float64{"top groups": 39, "by string": 39, "by integer": 39, "look-up": 25, "join": 80} {
		q, tablesOf := lowerSmall(t, smallQueries[name])
		query, tables := interp.NewQuery(q), tablesOf(newResidents(rand.New(rand.NewPCG(1, 2)), 100))
		isNull := func(from *prepared.Row, to *bool) { *to = from.IsNull(0) }
		call := func() {
			var err error
			if c := new(prepared.Runner).Call(name, query, tables...); name == "look-up" {
				_, err = prepared.One(context.Background(), c, isNull)
			} else {
				_, err = prepared.Many(context.Background(), c, isNull)
			}
			if err != nil {
				t.Fatal(err)
			}
		}
		call()
		if allocations := testing.AllocsPerRun(200, call); allocations > most {
			t.Errorf("%s allocates %v times, and not at most %v", name, allocations, most)
		}
	}
}
