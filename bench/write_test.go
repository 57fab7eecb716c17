package main

import (
	"os"
	"slices"
	"testing"
	"time"

	sqlcgo "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/bench/internal/answer"
)

// TestPartitionedParquetPassesThroughDuckDB leaves out intervals, which only Spark's own marks tell from integers.
func TestPartitionedParquetPassesThroughDuckDB(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	views, err := os.ReadFile("../golden/testdata/spark/rows.sql")
	must(err)
	s, err := sqlcgo.Open(sqlcgo.WithEngine(sqlcgo.Interpret), sqlcgo.WithTimeZone(time.UTC))
	must(err)
	defer s.Close()
	db, err := openDuckDB(1)
	must(err)
	defer db.Close()
	rowsOf := func(df *sqlcgo.DataFrame) (rows []answer.Row) {
		must(df.OrderBy("id").EachBatch(t.Context(), func(b sqlcgo.Batch) error {
			for _, i := range b.Rows {
				var row answer.Row
				for _, column := range b.Columns {
					row = append(row, answer.Of(column.Cell(i), column.Type))
				}
				rows = append(rows, row)
			}
			return nil
		}))
		return rows
	}
	must(s.Exec(t.Context(), string(views)))
	dir, df := t.TempDir(), s.SQL("SELECT * EXCEPT (months, span, place, batch), place, batch FROM nested")
	want := rowsOf(df)
	expect := func(reader string, got []answer.Row) {
		if len(got) != len(want) {
			t.Fatalf("%s read %d rows of %d", reader, len(got), len(want))
		}
		for i := range want {
			if !slices.Equal(got[i], want[i]) {
				t.Fatalf("%s read %v for %v", reader, got[i], want[i])
			}
		}
	}

	must(df.Write().PartitionBy("place", "batch").Parquet(t.Context(), dir+"/ours"))
	ours := "SELECT * EXCLUDE (place, batch), place, batch FROM read_parquet(" + quoteString(dir+"/ours/*/*/*.parquet") + ")"
	got, err := duckAnswer(db, ours+" ORDER BY id")
	must(err)
	expect("DuckDB", got)
	_, err = db.Exec("COPY (" + ours + ") TO " + quoteString(dir+"/theirs") + " (FORMAT parquet, PARTITION_BY (place, batch))")
	must(err)
	expect("sqlc-go", rowsOf(s.Read().Parquet(dir+"/theirs")))
}
