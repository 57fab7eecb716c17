package golden

import (
	"bytes"
	"path/filepath"
	"testing"

	"github.com/sqlc-go/sqlc-go/gen/golang"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
)

func TestQueriesWithOneFingerprintHaveOnePlugin(t *testing.T) {
	paths, _ := filepath.Glob("testdata/results/*.sql")
	sources := map[golang.Fingerprint][]byte{}
	var sql string
	m := unoptimized
	m.options.Debug.OnLower = func(q *pipeline.Query) {
		fingerprint, ok := golang.FingerprintOf(q)
		plugin, err := golang.NewPlugin(q)
		if !ok || err != nil {
			t.Errorf("%s\nhas a fingerprint: %t; printing it gave %v", sql, ok, err)
		}
		if known, met := sources[fingerprint]; met && !bytes.Equal(known, plugin.Source) {
			t.Errorf("%s\nhas the fingerprint of other code", sql)
		}
		sources[fingerprint] = plugin.Source
	}
	for _, path := range paths {
		session := m.open()
		for _, c := range readCases(t, path) {
			sql = c.sql
			runCase(t.Context(), session, sql)
		}
	}
	for _, c := range []struct {
		sql   string
		isNew bool
	}{
		{"SELECT id * 3 + 77 FROM range(5)", true},
		{"SELECT  id * 3 + 77\nFROM range(5)", false},
		{"SELECT id * 3 - 77 FROM range(5)", true},
		{"SELECT id * 3 + 77.5 FROM range(5)", true},
	} {
		known := len(sources)
		sql = c.sql
		runCase(t.Context(), m.open(), sql)
		if isNew := len(sources) > known; isNew != c.isNew {
			t.Errorf("%s has a new fingerprint: %t", sql, isNew)
		}
	}
}
