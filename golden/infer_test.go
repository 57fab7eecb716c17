package golden

import (
	"path/filepath"
	"reflect"
	"testing"

	"github.com/sqlc-go/sqlc-go/ir/pipeline"
)

func TestTypesThatGeneratedCodeLeavesOutAreInferred(t *testing.T) {
	var sql string
	var all, whole int
	m := optimized
	m.options.Debug.OnLower = func(q *pipeline.Query) {
		all++
		short := q.Program.WithoutInferredTypes()
		if short == q.Program {
			whole++
			return
		}
		short.InferTypes()
		if !reflect.DeepEqual(short, q.Program) {
			t.Errorf("%s\ngets other types back", sql)
		}
	}
	paths, _ := filepath.Glob("testdata/results/*.sql")
	for _, path := range paths {
		session := m.open()
		for _, c := range readCases(t, path) {
			sql = c.sql
			runCase(t.Context(), session, sql)
		}
	}
	if all == 0 || whole > all/50 {
		t.Errorf("%d of %d programs must be printed with all their types", whole, all)
	}
}
