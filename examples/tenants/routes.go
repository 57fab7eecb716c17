package main

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log"
	"net/http"

	sqlcgo "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/runtime/observe"
	"github.com/sqlc-go/sqlc-go/runtime/output"
)

const maxStatementBytes = 64 << 10

func (all tenants) routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("POST /sql", all.authenticated(runSQL))
	mux.Handle("GET /reports/{name}", all.authenticated(runReport))
	return mux
}

func (all tenants) authenticated(handle func(*tenant, http.ResponseWriter, *http.Request)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		_, key, _ := r.BasicAuth()
		t := all.withKey(key)
		if t == nil {
			w.Header().Set("WWW-Authenticate", `Basic realm="tenants"`)
			http.Error(w, "the password must be your key", http.StatusUnauthorized)
			return
		}
		handle(t, w, r)
	}
}

func runSQL(t *tenant, w http.ResponseWriter, r *http.Request) {
	statement, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxStatementBytes))
	if err != nil {
		http.Error(w, err.Error(), http.StatusRequestEntityTooLarge)
		return
	}
	reply(r.Context(), w, t.session.SQLContext(r.Context(), string(statement)))
}

// runReport takes the report's arguments from the URL: /reports/Largest?n=3.
func runReport(t *tenant, w http.ResponseWriter, r *http.Request) {
	reports := t.reports.Load()
	if reports == nil {
		http.Error(w, "there are no reports", http.StatusNotFound)
		return
	}
	var args []any
	for name, values := range r.URL.Query() {
		args = append(args, sqlcgo.Named(name, values[0]))
	}
	name := r.PathValue("name")
	reply(observe.WithName(r.Context(), name), w, reports.Query(name, args...))
}

// reply sends the rows as JSON Lines. The guest's limits bound them, and its errors are fit for the tenant to read.
func reply(ctx context.Context, w http.ResponseWriter, df *sqlcgo.DataFrame) {
	var rows bytes.Buffer
	err := df.Print(ctx, &rows, output.JSON)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		http.Error(w, err.Error(), http.StatusGatewayTimeout)
	case err != nil:
		http.Error(w, err.Error(), http.StatusBadRequest)
	default:
		w.Header().Set("Content-Type", "application/jsonl")
		if _, err := rows.WriteTo(w); err != nil {
			log.Print(err)
		}
	}
}
