//go:build slow

package metastore_test

import (
	"slices"
	"testing"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/command"
	"github.com/sqlc-go/sqlc-go/internal/coordinator"
	"github.com/sqlc-go/sqlc-go/internal/engine"
	"github.com/sqlc-go/sqlc-go/internal/store"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/builtin"
	"github.com/sqlc-go/sqlc-go/runtime/source/metastore"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

func TestTasksReadAndWriteTables(t *testing.T) {
	w, writers := newWorld(t), 0
	cluster := coordinator.InProcess{Tasks: 3, Formats: slices.Concat(builtin.Providers, source.Providers{metastore.Provider})}
	cluster.Ran = func(step coordinator.Step, _ [][][]byte, again func() ([][][]byte, error)) {
		_, err := again()
		w.check(err)
		if step.Output != nil {
			writers++
		}
	}
	session := engine.New(engine.Options{
		Zone: time.UTC, Providers: builtin.Providers, Store: store.Config{Metastore: store.NewMetastore(w.uri)},
		Cluster: &coordinator.Options{Cluster: cluster, TaskBytes: 1},
	})
	run := func(script string, wantWriters int) {
		t.Helper()
		writers = 0
		_, err := session.Exec(t.Context(), &sqlerr.Source{Text: script}, command.Params{})
		w.check(err)
		if writers != wantWriters {
			t.Errorf("%s: %d tasks wrote, not %d", script, writers, wantWriters)
		}
	}
	run("USE "+w.database+"; CREATE TABLE p USING parquet PARTITIONED BY (k) AS SELECT id, id % 2 k FROM range(70000)", 3)
	run("INSERT INTO p SELECT id, nullif(k + 1, 2) FROM p WHERE id < 10", 3)
	run("INSERT OVERWRITE p PARTITION (k = 0) SELECT id FROM p WHERE k IS NULL", 3)
	run("INSERT OVERWRITE p PARTITION (k = 7) SELECT id FROM p WHERE id < 0", 3)
	w.expect("SELECT k, count(*) FROM p GROUP BY k", "0\t5", "1\t35005", "NULL\t5")
	run("CREATE TABLE plain STORED AS PARQUET AS SELECT id FROM p", 3)
	run("CREATE TABLE lines STORED AS TEXTFILE AS SELECT id FROM plain", 3)
	w.expect("SELECT count(*) FROM lines", "35015")
}
