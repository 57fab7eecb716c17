package main

import (
	"context"
	"database/sql"
	"runtime"
	"time"

	sqlcgo "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/bench/internal/answer"
	"github.com/sqlc-go/sqlc-go/bench/internal/measure"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet"
	"github.com/sqlc-go/sqlc-go/sqldriver"
)

// visit is a row of the query someColumns.
type visit struct {
	VisitID  int64
	Seen     time.Time
	Action   string
	Latency  int32
	Link     string
	Keywords *string
	Risk     float64
}

const someColumns = "SELECT visit_id, seen, action, latency, link, keywords, risk FROM t"

// tally sums up visits, as the query tallyInSQL does.
type tally struct {
	visits, ids, seconds, latency, bytes int64
	risk                                 float64
}

const tallyInSQL = `SELECT count(*), bit_xor(visit_id), sum(epoch_ms(seen) // 1000), sum(latency),
	sum(strlen(action) + strlen(link) + coalesce(strlen(keywords), 0)), sum(risk) FROM t`

func (sum *tally) add(v *visit) {
	sum.visits++
	sum.ids ^= v.VisitID
	sum.seconds += v.Seen.Unix()
	sum.latency += int64(v.Latency)
	sum.bytes += int64(len(v.Action) + len(v.Link))
	if v.Keywords != nil {
		sum.bytes += int64(len(*v.Keywords))
	}
	sum.risk += v.Risk
}

// addRow takes the values that both engines give for a row of no declared type.
func (sum *tally) addRow(row []any) {
	v := visit{VisitID: row[0].(int64), Seen: row[1].(time.Time), Action: row[2].(string), Latency: row[3].(int32), Link: row[4].(string), Risk: row[6].(float64)}
	if keywords, ok := row[5].(string); ok {
		v.Keywords = &keywords
	}
	sum.add(&v)
}

func (sum *tally) answer() []answer.Row {
	return duckCells([][]any{{sum.visits, sum.ids, sum.seconds, sum.latency, sum.bytes, sum.risk}})
}

// timeTally times work in this process.
func timeTally(work func(*tally) error) (sample, error) {
	runtime.GC() // of what the last attempt left
	var sum tally
	took, err := measure.Once(func() error { return work(&sum) })
	return sample{took: took, answer: sum.answer()}, err
}

// inSession makes an attempt in a new session, which has the flat input as the table t.
func (t *trials) inSession(try func(context.Context, *sqlcgo.Session) (sample, error)) attempt {
	return func(dir string) (sample, error) {
		s, err := sqlcgo.Open(sqlcgo.WithThreads(t.threads), sqlcgo.WithTimeZone(time.UTC), sqlcgo.WithWarehouse(dir))
		if err != nil {
			return sample{}, err
		}
		defer s.Close()
		if err := s.Register("t", parquet.Table(t.input("flat.parquet"))); err != nil {
			return sample{}, err
		}
		return try(context.Background(), s)
	}
}

// inDuckDB is inSession for DuckDB.
func (t *trials) inDuckDB(try func(*sql.DB) (sample, error)) attempt {
	return func(string) (sample, error) {
		db, err := openDuckDB(t.threads)
		if err != nil {
			return sample{}, err
		}
		defer db.Close()
		if err := addTables(db, map[string]string{"t": t.input("flat.parquet")}, false); err != nil {
			return sample{}, err
		}
		return try(db)
	}
}

// cacheTrials time the filling of a cached table, against that of a plain and of a compressed table in DuckDB's memory.
func (t *trials) cacheTrials() []trial {
	ours := t.inSession(func(ctx context.Context, s *sqlcgo.Session) (sample, error) {
		runtime.GC()
		took, err := measure.Once(func() error { return s.Exec(ctx, "CACHE TABLE t") })
		if err != nil {
			return sample{}, err
		}
		inMemory, onDisk := s.CachedSize()
		read, err := timeTally(func(sum *tally) error { return scanVisits(sqldriver.Open(s), sum.add) })
		return sample{took: took, written: inMemory + onDisk, answer: read.answer}, err
	})
	theirs := func(fill string) attempt {
		return t.inDuckDB(func(db *sql.DB) (s sample, err error) {
			s.took, err = measure.Once(func() error {
				_, err := db.Exec(fill)
				return err
			})
			if err != nil {
				return s, err
			}
			const size = "SELECT sum(memory_usage_bytes)::BIGINT FROM duckdb_memory() WHERE tag IN ('BASE_TABLE', 'IN_MEMORY_TABLE')"
			if err := db.QueryRow(size).Scan(&s.written); err != nil {
				return s, err
			}
			s.answer, err = duckAnswer(db, "WITH t AS (FROM m.kept) "+tallyInSQL)
			return s, err
		})
	}
	want := over(tallyInSQL, t.input("flat.parquet"))
	return []trial{
		{name: "cache_plain", want: want, ours: ours, duckDB: theirs("ATTACH ':memory:' AS m (COMPRESS false); CREATE TABLE m.kept AS FROM t")},
		{name: "cache_compressed", want: want, ours: ours, duckDB: theirs("ATTACH ':memory:' AS m (COMPRESS); CREATE TABLE m.kept AS FROM t; CHECKPOINT m")},
	}
}

// rowTrials time the ways in which a Go program takes rows. With DuckDB, each is a loop over database/sql.
func (t *trials) rowTrials() []trial {
	want := over(tallyInSQL, t.input("flat.parquet"))
	pair := func(name string, ours func(context.Context, *sqlcgo.Session, *tally) error, theirs func(*sql.DB, *tally) error) trial {
		return trial{
			name: name, want: want,
			ours: t.inSession(func(ctx context.Context, s *sqlcgo.Session) (sample, error) {
				return timeTally(func(sum *tally) error { return ours(ctx, s, sum) })
			}),
			duckDB: t.inDuckDB(func(db *sql.DB) (sample, error) {
				return timeTally(func(sum *tally) error { return theirs(db, sum) })
			}),
		}
	}
	throughDriver := func(_ context.Context, s *sqlcgo.Session, sum *tally) error {
		return streamBySQL(sqldriver.Open(s), sum)
	}
	return []trial{
		pair("collect_structs", collectStructs, collectStructsBySQL),
		pair("collect_rows", collectRows, collectRowsBySQL),
		pair("rows_structs", streamStructs, streamBySQL),
		pair("database_sql", throughDriver, streamBySQL),
	}
}

func collectStructs(ctx context.Context, s *sqlcgo.Session, sum *tally) error {
	visits, err := sqlcgo.Collect[visit](ctx, s.SQL(someColumns))
	for i := range visits {
		sum.add(&visits[i])
	}
	return err
}

func collectStructsBySQL(db *sql.DB, sum *tally) error {
	var visits []visit
	err := scanVisits(db, func(v *visit) { visits = append(visits, *v) })
	for i := range visits {
		sum.add(&visits[i])
	}
	return err
}

func collectRows(ctx context.Context, s *sqlcgo.Session, sum *tally) error {
	rows, err := sqlcgo.Collect[sqlcgo.Row](ctx, s.SQL(someColumns))
	for _, row := range rows {
		sum.addRow(row)
	}
	return err
}

func collectRowsBySQL(db *sql.DB, sum *tally) error {
	rows, err := duckRows(db, someColumns)
	for _, row := range rows {
		sum.addRow(row)
	}
	return err
}

func streamStructs(ctx context.Context, s *sqlcgo.Session, sum *tally) error {
	for v, err := range sqlcgo.Rows[visit](ctx, s.SQL(someColumns)) {
		if err != nil {
			return err
		}
		sum.add(&v)
	}
	return nil
}

func streamBySQL(db *sql.DB, sum *tally) error { return scanVisits(db, sum.add) }

func scanVisits(db *sql.DB, take func(*visit)) error {
	rows, err := db.Query(someColumns)
	if err != nil {
		return err
	}
	defer rows.Close()
	var v visit
	for rows.Next() {
		if err := rows.Scan(&v.VisitID, &v.Seen, &v.Action, &v.Latency, &v.Link, &v.Keywords, &v.Risk); err != nil {
			return err
		}
		take(&v)
	}
	return rows.Err()
}
