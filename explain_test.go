package sqlcgo_test

import (
	"strings"
	"testing"

	sqlcgo "github.com/sqlc-go/sqlc-go"
)

func TestExplainShowsAWriteAndDoesNotCarryItOut(t *testing.T) {
	s, err := sqlcgo.Open(sqlcgo.WithWarehouse(t.TempDir()), sqlcgo.WithEngine(sqlcgo.Interpret))
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	if err := s.Exec(t.Context(), "CREATE TABLE sales (id INT, note STRING DEFAULT 'none', region STRING, day INT) PARTITIONED BY (region, day)"); err != nil {
		t.Fatal(err)
	}
	for statement, want := range map[string]string{
		"INSERT INTO sales (id, region, day) SELECT id, 'west', 1 FROM range(3)": "Write sales append partitioned by [region, day]\n" +
			"  Project [id AS id#2, 'none' AS note, 'west' AS region, 1 AS day]\n    Range [id] (0, 3, 1)\n",
		"INSERT OVERWRITE sales PARTITION (region = 'west', day) SELECT 1, DEFAULT, 2": "overwrite partitioned by [region, day] where [region = 'west']\n",
		"CREATE TABLE copy PARTITIONED BY (id) AS SELECT id, note FROM sales":          "Write copy create partitioned by [id]\n",
		"EXTENDED INSERT OVERWRITE DIRECTORY 'out' USING csv SELECT 1":                 "== Optimized Logical Plan ==\nWrite csv.out overwrite\n",
		"INSERT INTO sales VALUES (1, 'a')":                                            "NOT_ENOUGH_DATA_COLUMNS",
		"ANALYZE INSERT INTO sales VALUES (1, 'a', 'west', 1)":                         "would carry out this write",
		"CREATE TABLE t USING nosuch AS SELECT 1 AS a":                                 "DATA_SOURCE_NOT_FOUND",
		"CREATE TABLE t PARTITIONED BY (a) AS SELECT 1 AS a":                           "ALL_PARTITION_COLUMNS_NOT_ALLOWED",
		"CREATE TABLE empty (id INT)":                                                  "has a plan to explain",
	} {
		got, err := sqlcgo.Collect[string](t.Context(), s.SQL("EXPLAIN "+statement))
		if err != nil {
			got = []string{err.Error()}
		}
		if !strings.Contains(got[0], want) {
			t.Errorf("EXPLAIN %s gave\n%s\nwant in it\n%s", statement, got[0], want)
		}
	}
	for query, want := range map[string]int64{"TABLE sales": 0, "SHOW TABLES": 1} {
		if got, err := s.SQL(query).Count(t.Context()); got != want || err != nil {
			t.Errorf("%s has %d rows, with error %v; want %d", query, got, err, want)
		}
	}
}
