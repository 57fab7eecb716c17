package main

import (
	"cmp"
	"database/sql"
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/duckdb/duckdb-go/v2"

	"github.com/sqlc-go/sqlc-go/bench/internal/answer"
	"github.com/sqlc-go/sqlc-go/bench/internal/job"
)

// openDuckDB returns an empty database that orders NULLs as Spark does. Like sqlc-go, it may keep footers.
func openDuckDB(threads int) (*sql.DB, error) {
	db, err := sql.Open("duckdb", "?autoinstall_known_extensions=false")
	if err != nil {
		return nil, err
	}
	_, err = db.Exec(fmt.Sprintf(`SET threads = %d; SET GLOBAL parquet_metadata_cache = true;
		SET GLOBAL default_null_order = 'nulls_first_on_asc_last_on_desc'`, threads))
	if err != nil {
		db.Close()
		return nil, err
	}
	return db, nil
}

// addTables makes each file a view, of the file itself or of a compressed copy in memory.
func addTables(db *sql.DB, files map[string]string, cached bool) error {
	for name, path := range files {
		load, rows := "", quoteString(path)
		if cached {
			table := "m." + quoteName(name)
			load, rows = "ATTACH IF NOT EXISTS ':memory:' AS m (COMPRESS); CREATE TABLE "+table+" AS FROM "+rows+"; CHECKPOINT m; ", table
		}
		if _, err := db.Exec(load + "CREATE OR REPLACE VIEW " + quoteName(name) + " AS FROM " + rows); err != nil {
			return err
		}
	}
	return nil
}

// duckDBWorker is the argument that makes this program a worker that runs DuckDB.
const duckDBWorker = "duckdb-worker"

// duckEngine is DuckDB in a worker.
type duckEngine struct {
	*sql.DB
	rows [][]any
}

func openDuckEngine(setup job.Setup) (job.Engine, error) {
	db, err := openDuckDB(setup.Threads)
	if err != nil {
		return nil, err
	}
	return &duckEngine{DB: db}, addTables(db, setup.Tables, setup.Cached)
}

func (e *duckEngine) Run(q job.Query) (err error) {
	e.rows, err = duckRows(e.DB, duckSQL(q))
	return err
}

func (e *duckEngine) Answer() ([]answer.Row, error) { return duckCells(e.rows), nil }

// duckSQL returns a query in DuckDB's dialect.
func duckSQL(q job.Query) string {
	text := cmp.Or(q.InDuckDB, duckDialect(q.SQL))
	if q.Every > 1 {
		return fmt.Sprintf("FROM (%s) QUALIFY (row_number() OVER () - 1) %% %d = 0", text, q.Every)
	}
	return text
}

// duckRows runs a query and returns its rows as the driver gives them.
func duckRows(db *sql.DB, query string) (all [][]any, err error) {
	rows, err := db.Query(query)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	names, err := rows.Columns()
	if err != nil {
		return nil, err
	}
	targets := make([]any, len(names))
	for rows.Next() {
		row := make([]any, len(names))
		for i := range row {
			targets[i] = &row[i]
		}
		if err := rows.Scan(targets...); err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, rows.Err()
}

// duckAnswer runs a query and returns its answer.
func duckAnswer(db *sql.DB, query string) ([]answer.Row, error) {
	rows, err := duckRows(db, query)
	return duckCells(rows), err
}

func duckCells(rows [][]any) []answer.Row {
	converted := make([]answer.Row, len(rows))
	for i, row := range rows {
		for _, v := range row {
			converted[i] = append(converted[i], duckCell(v))
		}
	}
	return converted
}

// duckCell converts a value from DuckDB's driver.
func duckCell(v any) answer.Cell {
	var members []string
	switch v := v.(type) {
	case nil:
		return answer.Cell{}
	case bool:
		return answer.Bool(v)
	case float32, float64:
		return answer.Float(reflect.ValueOf(v).Float())
	case string, []byte:
		return answer.Text(fmt.Sprintf("%s", v))
	case time.Time:
		return answer.Time(v)
	case duckdb.Decimal:
		return answer.Decimal(v.Value, int(v.Scale))
	case map[string]any:
		fields := map[string]answer.Cell{}
		for name, member := range v {
			fields[name] = duckCell(member)
		}
		return answer.Struct(fields)
	case []any:
		for _, member := range v {
			members = append(members, duckCell(member).String())
		}
		return answer.List(members)
	case duckdb.OrderedMap:
		values := v.Values()
		for i, key := range v.Keys() {
			members = append(members, duckCell(key).String(), duckCell(values[i]).String())
		}
		return answer.List(members)
	default:
		return answer.Cell{Kind: answer.Exact, Text: fmt.Sprint(v)}
	}
}

func duckDialect(query string) string { return strings.ReplaceAll(query, "`", `"`) }

func quoteString(s string) string { return "'" + strings.ReplaceAll(s, "'", "''") + "'" }

func quoteName(s string) string { return `"` + strings.ReplaceAll(s, `"`, `""`) + `"` }
