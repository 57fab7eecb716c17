package store_test

import (
	"testing"

	"github.com/sqlc-go/sqlc-go/internal/backend"
	"github.com/sqlc-go/sqlc-go/internal/command"
	"github.com/sqlc-go/sqlc-go/internal/engine"
	"github.com/sqlc-go/sqlc-go/internal/store"
	"github.com/sqlc-go/sqlc-go/runtime/source/builtin"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

func TestAReadOnlyStoreChangesOnlyInMemory(t *testing.T) {
	dir := t.TempDir()
	session := func(readOnly bool) func(script string) error {
		config := store.Config{Warehouse: dir, ReadOnly: readOnly}
		e := engine.New(engine.Options{Backend: backend.Interpret, Providers: builtin.Providers, Store: config})
		return func(script string) error {
			_, err := e.Exec(t.Context(), &sqlerr.Source{Name: "test", Text: script}, command.Params{})
			return err
		}
	}
	writer, reader := session(false), session(true)
	if err := writer("CREATE TABLE kept (a INT); CREATE TABLE redone (a INT); CREATE DATABASE d; CREATE TABLE d.t (a INT)"); err != nil {
		t.Fatal(err)
	}
	err := reader("DROP TABLE redone; CREATE TABLE redone (b INT); SELECT b FROM redone; DROP DATABASE d CASCADE; CREATE TABLE added (a INT); SELECT a FROM kept")
	if err != nil {
		t.Fatal(err)
	}
	if reader("SELECT * FROM d.t") == nil || reader("USE d") == nil {
		t.Error("a database that was dropped still shows")
	}
	if err := reader("CREATE OR REPLACE TABLE kept (b INT); DROP TABLE kept"); err != nil || reader("SELECT * FROM kept") == nil {
		t.Errorf("a table that was replaced and dropped still shows, or there is an error: %v", err)
	}
	if err := writer("SELECT a FROM kept; SELECT a FROM redone; SELECT a FROM d.t"); err != nil {
		t.Errorf("the warehouse has changed: %v", err)
	}
	if writer("SELECT * FROM added") == nil {
		t.Error("a table was added to the warehouse")
	}
}
