package generate

import (
	"bytes"
	"testing"

	"github.com/sqlc-go/sqlc-go/frontend/parser"
	"github.com/sqlc-go/sqlc-go/internal/backend"
	"github.com/sqlc-go/sqlc-go/internal/command"
	"github.com/sqlc-go/sqlc-go/internal/compile"
	"github.com/sqlc-go/sqlc-go/internal/engine"
	"github.com/sqlc-go/sqlc-go/internal/godecl"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

func TestTasksCompileBesideTheGeneratedFiles(t *testing.T) {
	tasks, errs := TasksIn(t.Context(), example)
	if len(errs) > 0 {
		t.Fatal(errs)
	}
	var stages []*pipeline.Query
	session := engine.New(engine.Options{Backend: backend.Interpret, Debug: compile.Debug{OnLower: func(q *pipeline.Query) { stages = append(stages, q) }}})
	defer session.Close(t.Context())
	if err := session.Session.AddFunction(tasks.Functions[0]); err != nil {
		t.Fatal(err)
	}
	sql := &sqlerr.Source{Name: "job.sql", Text: "SELECT domain(reverse(string(id))) AS text, sum(id) FROM range(9) GROUP BY 1"}
	result, err := session.Run(t.Context(), parser.Whole(sql), command.Params{})
	if err == nil {
		// This process lacks the function, so the query gets no further than being lowered.
		err = result.Each(t.Context(), func([]*vector.Vector, []vector.Row) error { return nil })
	}
	if len(stages) == 0 {
		t.Fatal(err)
	}
	source, err := tasks.printer.Tasks(append(stages, stages...), nil)
	if err != nil {
		t.Fatal(err)
	}
	faults, err := godecl.Check(t.Context(), &godecl.Generated{Dir: tasks.addition.Dir, Files: map[string][]byte{tasksFile: source}}, nil)
	if err != nil || len(faults) > 0 || !bytes.Contains(source, []byte("Domain(cx.")) {
		t.Errorf("got %v, %v for\n%s", faults, err, source)
	}
}
