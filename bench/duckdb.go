package main

import (
	"database/sql"
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/duckdb/duckdb-go/v2"

	"github.com/sqlc-go/sqlc-go/bench/internal/answer"
)

// openDuckDB returns an empty database that orders NULLs as Spark does. Like sqlc-go, it may keep footers.
func openDuckDB(threads int) (*sql.DB, error) {
	db, err := sql.Open("duckdb", "")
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
	converted := make([]answer.Row, len(rows))
	for i, row := range rows {
		for _, v := range row {
			converted[i] = append(converted[i], duckCell(v))
		}
	}
	return converted, err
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

func quoteString(s string) string { return "'" + strings.ReplaceAll(s, "'", "''") + "'" }

func quoteName(s string) string { return `"` + strings.ReplaceAll(s, `"`, `""`) + `"` }
