package golden

import (
	"sync/atomic"
	"testing"

	"github.com/sqlc-go/sqlc-go/internal/backend/interp"
	"github.com/sqlc-go/sqlc-go/internal/compile"
	"github.com/sqlc-go/sqlc-go/internal/engine"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/exec"
	"github.com/sqlc-go/sqlc-go/runtime/kernel"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// The interpreter builds the join's table and starts the groups; the plugin probes the one and finishes the others.
func TestAPluginFinishesWhatTheInterpreterStarted(t *testing.T) {
	needPlugins(t)
	var q *pipeline.Query
	session := openLarge(t, engine.Options{Debug: compile.Debug{OnLower: func(lowered *pipeline.Query) { q = lowered }}})
	runCase(t.Context(), session, `SELECT tag, count(*), sum(amount * 1.5), max(upper(d.text)), min(holey2)
		FROM (SELECT *, holey AS holey2 FROM facts) JOIN dims d ON dense = k WHERE amount % 3 > 0 GROUP BY tag ORDER BY tag`)
	plugin, err := cache.Plugin(q)
	if err != nil {
		t.Fatal(err)
	}
	built, err := plugin.Build(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	run := func(query *exec.Query) string {
		rows := vector.TableOf(q.Program.Output)
		err := query.Run(t.Context(), exec.Inputs{}, exec.Options{Threads: 2}, func(columns []*vector.Vector, selected []vector.Row) error {
			rows.Append(columns, selected)
			return nil
		})
		encoded, _ := rows.AppendBinary(nil)
		if err != nil || rows.Len != 7 {
			t.Fatalf("got %d rows and %v", rows.Len, err)
		}
		return string(encoded)
	}

	var interpreted, compiled atomic.Int64 // batches that were added to the groups
	counting := func(kernels []kernel.Func, count func()) (counted []kernel.Func) {
		for _, k := range kernels {
			counted = append(counted, func(b *kernel.Batch) error {
				if len(b.States) > 0 {
					count()
				}
				return k(b)
			})
		}
		return counted
	}
	query := interp.NewQuery(q)
	query.UseKernels(counting(interp.Kernels(q), func() {
		if interpreted.Add(1) == 40 {
			query.UseKernels(counting(built[0], func() { compiled.Add(1) }))
		}
	}))
	if run(query) != run(interp.NewQuery(q)) {
		t.Error("the rows differ from the interpreter's")
	}
	if interpreted.Load() < 40 || compiled.Load() < 40 {
		t.Errorf("%d batches were interpreted and %d compiled", interpreted.Load(), compiled.Load())
	}
}
