package textfile_test

import (
	"context"
	"database/sql"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	sqlcgo "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/csv"
	"github.com/sqlc-go/sqlc-go/runtime/source/internal/tabletest"
	"github.com/sqlc-go/sqlc-go/runtime/source/internal/textfile"
	"github.com/sqlc-go/sqlc-go/runtime/source/json"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/sqldriver"
)

// watched is a table that notes whether it has had to infer its columns in full.
type watched struct {
	source.Table
	inferred bool
}

func (w *watched) Schema(ctx context.Context) ([]types.Field, error) {
	w.inferred = true
	return w.Table.Schema(ctx)
}

func (w *watched) Guess(ctx context.Context) (*source.Guess, error) {
	return w.Table.(source.Guesser).Guess(ctx)
}

func (*watched) HasRowIndex(context.Context) (bool, error) { return false, nil }

// misfitTable writes a file with the columns id, a and b, a few of whose late values may be unlike the rest.
func misfitTable(t *testing.T, random *rand.Rand) (open func() source.Table) {
	families := [][]string{{"1", "-22"}, {"3000000000"}, {"1.5", "12"}, {"true", "false"}, {`"word"`}, {`"2026-01-31"`}}
	name, text, layout, table := "t.csv", "id,a,b\n", "%d,%s,%s\n", csv.Table
	if random.IntN(2) == 0 {
		name, text, layout, table = "t.json", "", `{"id":%d,"a":%s,"b":%s}`+"\n", json.Table
	}
	for i, row := range tabletest.WithMisfits(random, families, 2, 100) {
		text += fmt.Sprintf(layout, i, row[0], row[1])
	}
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return func() source.Table { return table(path) }
}

// outcome runs a script over a table t, and returns the types and rows of its last statement as database/sql gives them.
func outcome(t *testing.T, table source.Table, script []string) string {
	s, err := sqlcgo.Open(sqlcgo.WithEngine(sqlcgo.Interpret), sqlcgo.WithWarehouse(""))
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	if err := s.Register("t", table); err != nil {
		t.Fatal(err)
	}
	db := sqldriver.Open(s)
	defer db.Close()
	var text strings.Builder
	for _, statement := range script[:len(script)-1] {
		written, err := s.ExecRows(t.Context(), strings.ReplaceAll(statement, "FOLDER", filepath.ToSlash(t.TempDir())))
		fmt.Fprintln(&text, written, err)
	}
	rows, err := db.QueryContext(t.Context(), script[len(script)-1])
	if err != nil {
		return text.String() + err.Error()
	}
	defer rows.Close()
	columns, _ := rows.ColumnTypes()
	cells := make([]any, len(columns))
	for i, column := range columns {
		text.WriteString(column.DatabaseTypeName() + " ")
		cells[i] = new(sql.NullString)
	}
	for rows.Next() {
		if err := rows.Scan(cells...); err != nil {
			t.Fatal(err)
		}
		for _, cell := range cells {
			fmt.Fprint(&text, *cell.(*sql.NullString))
		}
	}
	return fmt.Sprint(text.String(), rows.Err())
}

func TestEveryStatementThatGuessesGivesWhatFullInferenceDoes(t *testing.T) {
	defer func(usual int64) { textfile.SplitSize = usual }(textfile.SplitSize)
	textfile.SplitSize = 300
	scripts := [][]string{
		{"SELECT a, count(*) FROM t GROUP BY a ORDER BY a"},
		{"SELECT a, b FROM t WHERE id < 3"},
		{"SELECT a FROM t LIMIT 2"},
		{"CREATE TABLE c AS TABLE t", "TABLE c"},
		{"CREATE TABLE c AS SELECT a FROM t LIMIT 2", "TABLE c"},
		{"CREATE TABLE c USING parquet LOCATION 'FOLDER/c' AS SELECT id, b FROM t", "TABLE c"},
		{"CREATE TABLE c (a STRING)", "INSERT INTO c SELECT a FROM t", "TABLE c"},
		{"CREATE TABLE c (a BIGINT) USING parquet LOCATION 'FOLDER'", "INSERT INTO c SELECT a FROM t", "TABLE c"},
	}
	const tables = 25
	spared := make([]int, len(scripts))
	for seed := range uint64(tables) {
		open := misfitTable(t, rand.New(rand.NewPCG(seed, 2)))
		for i, script := range scripts {
			guessing := &watched{Table: open()}
			got := outcome(t, guessing, script)
			want := outcome(t, struct{ source.Table }{open()}, script) // which hides that it can guess
			if got != want {
				t.Fatalf("table %d, %q:\n%s\nwant\n%s", seed, script, got, want)
			}
			if !guessing.inferred {
				spared[i]++
			}
		}
	}
	for i, script := range scripts {
		readsAll := !strings.Contains(script[0], "LIMIT")
		if readsAll != (spared[i] > 0) || spared[i] == tables {
			t.Errorf("%q did without full inference for %d of %d tables", script, spared[i], tables)
		}
	}
}

func TestALoopKeepsNoPlanThatRestsOnAGuess(t *testing.T) {
	defer func(usual int64) { textfile.SplitSize = usual }(textfile.SplitSize)
	textfile.SplitSize = 300
	path := filepath.Join(t.TempDir(), "t.csv")
	if err := os.WriteFile(path, []byte("id,a\n"+strings.Repeat("0,1\n", 1000)+"1,1.5\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for query, want := range map[string]string{"SELECT a FROM t LIMIT 1": "{1.0 true}", "SELECT a FROM t WHERE id = 1": "{1.5 true}"} {
		loop := "BEGIN DECLARE i = 0; WHILE i < 2 DO INSERT INTO c " + query + "; SET i = i + 1; END WHILE; END"
		got := outcome(t, csv.Table(path), []string{"CREATE TABLE c (a STRING)", loop, "TABLE c"})
		if !strings.HasSuffix(got, "STRING "+want+want+"<nil>") {
			t.Errorf("a loop over %s gave\n%s\nwant %s twice", query, got, want)
		}
	}
}
