package main

import (
	"cmp"
	"context"
	"database/sql"
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/bench/internal/answer"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// densities are the shares of rows that are loaded, since the reader treats dense and sparse selections differently.
var densities = []float64{1, 0.5, 0.1, 0.01, 0.0005}

func checkParquet(args []string) error {
	flags := flag.NewFlagSet("parquet", flag.ExitOnError)
	dir := flags.String("data", "../../shared/corpus/parquet", "the folder of files")
	if err := flags.Parse(args); err != nil {
		return err
	}
	paths, _ := filepath.Glob(filepath.Join(*dir, "*.parquet"))
	if len(paths) == 0 {
		return fmt.Errorf("%s holds no Parquet files", *dir)
	}
	db, err := openDuckDB(1)
	if err != nil {
		return err
	}
	defer db.Close()
	wrong := 0
	for _, path := range paths {
		if err := checkFile(db, path); err != nil {
			fmt.Printf("%s: %v\n", filepath.Base(path), err)
			wrong++
		}
	}
	if wrong > 0 {
		return fmt.Errorf("%d of %d files differ", wrong, len(paths))
	}
	fmt.Printf("all %d files agree\n", len(paths))
	return nil
}

func checkFile(db *sql.DB, path string) error {
	table := parquet.Table(path)
	schema, err := table.Schema(context.Background())
	if err != nil {
		return err
	}
	for _, column := range schema {
		want, err := duckAnswer(db, referenceQuery(path, column.Name))
		if err == nil {
			err = checkColumn(table, column, want)
		}
		if err != nil {
			return fmt.Errorf("column %s: %w", column.Name, err)
		}
	}
	return checkNames(db, path, schema)
}

// checkNames makes sure that no column has gone unchecked.
func checkNames(db *sql.DB, path string, schema []types.Field) error {
	want, err := duckRows(db, "DESCRIBE FROM "+reference(path))
	if err != nil {
		return err
	}
	if !slices.EqualFunc(schema, want, func(f types.Field, described []any) bool { return f.Name == described[0] }) {
		return fmt.Errorf("its columns are %v, but %v in DuckDB", schema, want)
	}
	return nil
}

// recorded holds the contents of the public test files that DuckDB refuses or misreads. Those of map_no_value are
// pyarrow's. Those of int96_from_spark are Spark's, whose last one overflowed when it was written.
var recorded = map[string]string{
	"map_no_value.parquet": `(SELECT map(keys, [NULL, NULL, NULL]) AS my_map, keys AS my_map_no_v, keys AS my_list
		FROM (VALUES ([1, 2, 3]), ([4, 5, 6]), ([7, 8, 9])) t(keys))`,
	"int96_from_spark.parquet": `(SELECT make_timestamp(micros) AS a FROM (VALUES (1704141296123456), (1704070800000000),
		(253402225200000000), (1735599600000000), (NULL), (9089380393200000000)) t(micros))`,
}

// reference returns the table in which DuckDB finds a file's contents.
func reference(path string) string {
	return cmp.Or(recorded[filepath.Base(path)], "read_parquet("+quoteString(path)+")")
}

// referenceQuery returns the query that makes DuckDB give a column's values.
func referenceQuery(path, column string) string {
	// DuckDB lacks this encoding for byte arrays, but the file has a plain twin of each column.
	if filepath.Base(path) == "byte_stream_split_extended.gzip.parquet" {
		column = strings.Replace(column, "_byte_stream_split", "_plain", 1)
	}
	return "SELECT " + quoteName(column) + " FROM " + reference(path)
}

func checkColumn(table source.Table, column types.Field, want []answer.Row) error {
	for _, density := range densities {
		var difference error
		rows, err := scanColumn(table, column, density, func(first int, rows []vector.Row, values *vector.Vector) {
			for _, i := range rows {
				row := first + int(i)
				if row >= len(want) || difference != nil {
					return
				}
				if got, want := answer.Of(values.Cell(i), column.Type), want[row][0]; got != want {
					difference = fmt.Errorf("row %d is %v, but %v in DuckDB", row, got, want)
				}
			}
		})
		switch {
		case err != nil:
			return err
		case difference != nil:
			return difference
		case rows != len(want):
			return fmt.Errorf("it has %d rows, but %d in DuckDB", rows, len(want))
		}
	}
	return nil
}

// scanColumn loads a random share of a column's rows, and returns how many rows there are.
// visit is given the number of each batch's first row.
func scanColumn(table source.Table, column types.Field, density float64, visit func(int, []vector.Row, *vector.Vector)) (int, error) {
	scan, err := table.Scan(context.Background(), source.Request{Columns: []types.Field{column}})
	if err != nil {
		return 0, err
	}
	defer scan.Close()
	reader, values, selections := scan.NewReader(), vector.New(column.Type), randomSelections(density)
	defer reader.Close()
	first, batch := 0, 0
	for split := range scan.Splits() {
		if err := reader.Open(split); err != nil {
			return 0, err
		}
		for {
			n, err := reader.Next()
			if err != nil {
				return 0, err
			}
			if n == 0 {
				break
			}
			rows := selections[batch%len(selections)]
			if count, _ := slices.BinarySearch(rows, vector.Row(n)); count > 0 {
				if err := reader.Load(0, rows[:count], values); err != nil {
					return 0, err
				}
				visit(first, rows[:count], values)
			}
			first, batch = first+n, batch+1
		}
	}
	return first, nil
}

func randomSelections(density float64) (selections [31][]vector.Row) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range selections {
		for _, row := range vector.First(vector.Size) {
			if random.Float64() < density {
				selections[i] = append(selections[i], row)
			}
		}
	}
	return selections
}
