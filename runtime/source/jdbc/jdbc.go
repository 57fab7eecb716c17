// Package jdbc reads and writes tables of SQL databases through database/sql. It is Spark's jdbc source, and takes its options.
// It links no driver: import its sub-package postgres or mysql to connect by URL, or hand a *sql.DB to [Table].
package jdbc

import (
	"context"
	"database/sql"
	"sync/atomic"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Provider opens the table that the options url and dbtable or query name. A path stands for the url.
var Provider = source.Provider{Name: "jdbc", Open: func(d source.Definition) source.Table { return open(nil, d) }}

// Table returns a table of a database that the program has opened, with any driver. Its name is as in the option dbtable.
func Table(db *sql.DB, name string, options ...source.Option) source.Table {
	return open(db, source.Definition{Options: append(source.Options{source.With("dbtable", name)}, options...)})
}

// Query returns the rows of a query, in the database's own SQL, as a table.
func Query(db *sql.DB, query string, options ...source.Option) source.Table {
	return open(db, source.Definition{Options: append(source.Options{source.With("query", query)}, options...)})
}

// Open returns a table of the database at a URL, whose driver must be linked.
func Open(url, name string, options ...source.Option) source.Table {
	return open(nil, source.Definition{Path: url, Options: append(source.Options{source.With("dbtable", name)}, options...)})
}

type table struct {
	settings
	declared    []types.Field
	db          *sql.DB // nil if the table connects to server
	server      *server
	conventions Conventions
	dialect     atomic.Pointer[dialect] // set by the first connection
}

func open(db *sql.DB, d source.Definition) source.Table {
	t, err := newTable(db, d)
	if err != nil {
		return source.Failed(err)
	}
	return t
}

func newTable(db *sql.DB, d source.Definition) (t *table, err error) {
	if len(d.PartitionBy) > 0 {
		return nil, sqlerr.New("UNSUPPORTED_FEATURE.TABLE_OPERATION", "a database table cannot be partitioned into folders")
	}
	t = &table{declared: d.Schema, db: db}
	if db != nil {
		err = d.Options.Allow(optionNames...)
	} else if t.server, err = newServer(d.Options.Text("url", d.Path), d.Options.Without("url")); err == nil {
		d.Options, t.conventions = t.server.options, t.server.conventions
	}
	if err == nil {
		t.settings, err = readSettings(d.Options)
	}
	return t, err
}

func (t *table) Schema(ctx context.Context) (schema []types.Field, _ error) {
	if t.declared != nil {
		return t.declared, nil
	}
	s, columns, err := t.describe(ctx)
	if err != nil {
		return nil, err
	}
	s.close()
	return t.schemaOf(columns), nil
}

func (t *table) schemaOf(columns []column) (schema []types.Field) {
	for _, c := range columns {
		schema = append(schema, types.Field{Name: c.name, Type: t.shown(c.stored), Nullable: true})
	}
	return schema
}

// shown returns the type that queries see. Spark takes a timestamp with no zone to be in the session's.
func (t *table) shown(stored *types.Type) *types.Type {
	switch {
	case stored.Kind == types.ArrayKind:
		return types.Array(t.shown(stored.Elem), true)
	case stored.Kind == types.TimestampNTZKind && !t.preferNTZ:
		return types.Timestamp
	default:
		return stored
	}
}

// Statistics gives the database's own estimate, or a guess. A table with declared columns is planned without connecting.
func (t *table) Statistics(ctx context.Context) (source.Statistics, error) {
	guess := source.Statistics{Rows: 100_000}
	if t.declared != nil || t.name == nil {
		return guess, nil
	}
	s, err := t.connect(ctx)
	if err != nil {
		return guess, err
	}
	defer s.close()
	var rows int64
	if s.estimateRows != "" && s.lookUp(ctx, s.conn, s.estimateRows, &rows) == nil && rows > 0 {
		return source.Statistics{Rows: rows}, nil
	}
	return guess, nil
}

func (t *table) Address() (source.Address, bool) {
	if t.server == nil {
		return source.Address{}, false
	}
	public, secrets := t.server.divide()
	return source.Address{
		Format: Provider.Name, Definition: source.Definition{Options: public, Schema: t.declared},
		Links: []string{Provider.Name + "/" + t.server.driver.Package}, Secrets: secrets,
	}, true
}

// failure returns an error of the database or its driver, which may be nil, as one about this table.
func (t *table) failure(err error, subclass sqlerr.Class, action string) error {
	if _, ours := err.(*sqlerr.Error); ours || err == nil { //nolint:errorlint // ours are never wrapped
		return err
	}
	return sqlerr.Wrap(err, "FAILED_JDBC."+subclass, "cannot %s %s", action, t.label())
}

func (t *table) badValue(c column, cause error) error {
	fault := sqlerr.From(cause, "CAST_INVALID_INPUT")
	return sqlerr.New(fault.Class, "column %s of %s: %s", types.QuoteName(c.name), t.label(), fault.Message)
}
