package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/jackc/pgx/v5/pgconn"
)

// timeWays times the ways in and out other than local Parquet, CSV and JSON files. DuckDB reads Avro, PostgreSQL and S3
// through extensions that duckdb-go does not hold, so those jobs time sqlc-go alone.
func timeWays(args []string) error {
	return withTrials("ways", args, func(t *trials) error {
		all := slices.Concat(t.cacheTrials(), t.rowTrials(), []trial{t.jdbcTrial()}, t.pipeTrials(), t.avroTrials())
		if url := os.Getenv("SQLC_GO_TEST_POSTGRES"); url != "" {
			all = append(all, t.storeTrials(postgresStore(url))...)
		} else {
			fmt.Println("PostgreSQL is left out: run start_databases of .ci/databases.sh.")
		}
		if endpoint := os.Getenv("SQLC_GO_TEST_S3"); endpoint != "" {
			bucket, err := openSlowBucket(endpoint)
			if err != nil {
				return err
			}
			defer bucket.close()
			all = append(all, t.s3Trials(bucket)...)
		} else {
			fmt.Println("S3 is left out: run start_seaweedfs of .ci/services.sh.")
		}
		return t.report(all)
	})
}

func (t *trials) pipeTrials() []trial {
	piped := func(name, input, duckReader string) trial {
		path := t.input(input)
		ours := t.query(actionTotals, "--table=t=-", "--format=csv")
		theirs := t.duckPrint("WITH t AS (FROM " + duckReader + "('/dev/stdin')) " + actionTotals)
		return trial{
			name: name, want: over(actionTotals, path),
			ours:   t.attemptOf(wholeCommand{args: ours, piped: path, check: allRows}),
			duckDB: t.attemptOf(wholeCommand{args: theirs, piped: path, check: allRows}),
		}
	}
	return []trial{piped("stdin_csv", "flat.csv", "read_csv"), piped("stdin_json", "nested.json", "read_json")}
}

func (t *trials) avroTrials() []trial {
	folder := filepath.Join(t.scratch, "avro")
	return t.storeTrials(store{
		name: "avro", path: folder,
		write: "INSERT OVERWRITE DIRECTORY " + quoteString(folder) + " USING avro " + allRows,
		clear: func() error { return os.RemoveAll(folder) },
	})
}

func postgresStore(url string) store {
	const table = "sqlc_go_bench"
	drop := func() error {
		ctx := context.Background()
		server, err := pgconn.Connect(ctx, url)
		if err != nil {
			return err
		}
		return errors.Join(server.Exec(ctx, "DROP TABLE IF EXISTS "+table).Close(), server.Close(ctx))
	}
	return store{
		name: "postgres", path: "jdbc:" + url + "?dbtable=" + table,
		write: fmt.Sprintf("CREATE TABLE sink USING jdbc OPTIONS (url %s, dbtable '%s') AS %s", quoteString(url), table, allRows),
		clear: drop,
	}
}

// store is a place for the rows of the flat input.
type store struct {
	name  string
	path  string // as --table takes it
	write string // the statement that copies the table t there
	clear func() error
}

// storeTrials time a command that fills a store, and two that read it: a few of its columns, and all.
func (t *trials) storeTrials(s store) []trial {
	flat := t.input("flat.parquet")
	write := t.query(s.write, "--table=t="+flat, "--warehouse=.")
	totals := t.query(actionTotals, "--table=t="+s.path, "--format=csv")
	copyBack := t.query(allRows, "--table=t="+s.path, "--output=out.parquet")
	timeWrite := func(dir string) (sample, error) {
		if err := s.clear(); err != nil {
			return sample{}, err
		}
		return t.attemptOf(wholeCommand{args: write, fetch: copyBack, output: "out.parquet", check: anyOrderDigest})(dir)
	}
	fill := func(dir string) error {
		if err := s.clear(); err != nil {
			return err
		}
		_, err := runCommand(dir, write, "")
		return err
	}
	return []trial{
		{name: s.name + "_write", want: over(anyOrderDigest, flat), ours: timeWrite},
		{
			name: s.name + "_totals", want: over(actionTotals, flat),
			ours: after(fill, t.attemptOf(wholeCommand{args: totals, check: allRows})),
		},
		{
			name: s.name + "_to_parquet", want: over(anyOrderDigest, flat),
			ours: after(fill, t.attemptOf(wholeCommand{args: copyBack, output: "out.parquet", check: anyOrderDigest})),
		},
	}
}

// after puts a step that is not timed before the first run of an attempt.
func after(prepare func(dir string) error, try attempt) attempt {
	prepared := false
	return func(dir string) (sample, error) {
		if !prepared {
			if err := prepare(dir); err != nil {
				return sample{}, err
			}
			prepared = true
		}
		return try(dir)
	}
}
