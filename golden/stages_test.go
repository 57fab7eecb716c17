package golden

import (
	"go/format"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sqlc-go/sqlc-go/frontend/parser"
	"github.com/sqlc-go/sqlc-go/internal/command"
	"github.com/sqlc-go/sqlc-go/internal/compile"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// TestStages keeps the plans and the Go of the query in each folder of testdata/stages.
func TestStages(t *testing.T) {
	t.Parallel()
	paths, _ := filepath.Glob("testdata/stages/*/query.sql")
	if len(paths) == 0 {
		t.Fatal("found no query")
	}
	vet := []string{"vet"}
	for _, path := range paths {
		session, dir := optimized.open(), filepath.Dir(path)
		if printed := runCase(t.Context(), session, read(t, "testdata/stages/schema.sql")); printed != "" {
			t.Fatal(printed)
		}
		result, err := session.Run(t.Context(), parser.Whole(&sqlerr.Source{Name: "query.sql", Text: read(t, path)}), command.Params{})
		if err != nil {
			t.Fatal(err)
		}
		var plans strings.Builder
		for _, stage := range compile.Stages {
			text, err := result.Explain(t.Context(), stage)
			if err != nil {
				t.Fatal(err)
			}
			if stage != compile.GoSource {
				plans.WriteString("== " + string(stage) + "\n" + text)
			} else if formatted, err := format.Source([]byte(text)); err != nil || string(formatted) != text {
				t.Errorf("the Go of %s is not as gofmt would have it: %v", path, err)
			} else {
				expect(t, filepath.Join(dir, "query.go"), text)
			}
		}
		expect(t, filepath.Join(dir, "plans.txt"), plans.String())
		vet = append(vet, "./"+dir)
	}
	if printed, err := exec.CommandContext(t.Context(), "go", vet...).CombinedOutput(); err != nil {
		t.Errorf("go vet: %v\n%s", err, printed)
	}
}

func read(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(content), "\r\n", "\n")
}

func expect(t *testing.T, path, got string) {
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if got != read(t, path) {
		t.Errorf("%s is out of date; run the test with -update and read the difference", path)
	}
}
