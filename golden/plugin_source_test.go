package golden

import (
	"bytes"
	"testing"

	"github.com/sqlc-go/sqlc-go/gen/golang"
	"github.com/sqlc-go/sqlc-go/internal/backend"
	"github.com/sqlc-go/sqlc-go/internal/compile"
	"github.com/sqlc-go/sqlc-go/internal/engine"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
)

func TestQueriesThatDifferInWordsAndLiteralsShareAPlugin(t *testing.T) {
	var lowered *pipeline.Query
	session := mode{options: engine.Options{Backend: backend.Interpret, Debug: compile.Debug{OnLower: func(q *pipeline.Query) { lowered = q }}}}.open()
	sourceOf := func(sql string) []byte {
		if printed := runCase(t.Context(), session, sql); bytes.Contains([]byte(printed), []byte("error")) {
			t.Fatal(printed)
		}
		plugin, err := golang.NewPlugin(lowered)
		if err != nil {
			t.Fatal(err)
		}
		return plugin.Source
	}
	sales := sourceOf(`CREATE TABLE sales AS SELECT id AS qty, string(id) AS city FROM range(9);
		SELECT upper(city), sum(qty * 3) + 77 FROM sales WHERE reverse(city) <> 'Oslo' GROUP BY 1`)
	visits := sourceOf(`CREATE TABLE visits AS SELECT id AS value, string(id) AS page FROM range(9);
		SELECT upper(page) AS shouted, sum(value * 4) + 5 -- a comment
		FROM visits WHERE reverse(page) <> 'home' GROUP BY 1`)
	if !bytes.Equal(sales, visits) || !bytes.Contains(sales, []byte("Upper")) {
		t.Errorf("the sources differ:\n%s\n%s", sales, visits)
	}
}
