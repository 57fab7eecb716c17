// Package store keeps databases, tables and views: in memory, in a warehouse folder or in a Hive metastore.
// No other package knows which of these a session has.
package store

import (
	"context"

	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/internal/store/internal/warehouse"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
)

// DefaultWarehouse is Spark's name for the folder.
const DefaultWarehouse = "spark-warehouse"

// Store is where what is not temporary lasts. A catalog holds copies of what it has fetched from there.
// Each change is given the catalog of the session that asks for it, in which the names that it uses are up to date.
type Store interface {
	catalog.Remote

	CreateDatabase(ctx context.Context, names *catalog.Catalog, name string, ifNotExists bool) error
	DropDatabase(ctx context.Context, names *catalog.Catalog, name string, ifExists, cascade bool) error

	// Resolve finds a new table's provider, and refuses what the store could not keep of its definition.
	Resolve(t *NewTable, providers source.Providers) error
	// CreateTable makes a table that has been resolved. Its name is free, unless it is to replace another.
	CreateTable(ctx context.Context, names *catalog.Catalog, t *NewTable) error
	DropTable(ctx context.Context, names *catalog.Catalog, name catalog.Name, ifExists bool) error

	CreateView(ctx context.Context, names *catalog.Catalog, v NewView) error
	DropView(ctx context.Context, names *catalog.Catalog, name catalog.Name, ifExists bool) error
}

// Config picks a store. The zero value is memory.
type Config struct {
	// Warehouse is a folder, which is made when it is first needed.
	Warehouse string
	// Metastore, if set, takes the place of the warehouse.
	Metastore *Metastore
	// ReadOnly leaves either as it is, and makes changes in memory.
	ReadOnly bool
}

// Check returns what is wrong with c, without connecting to anything.
func (c Config) Check() error {
	if c.Metastore == nil {
		return nil
	}
	return c.Metastore.err
}

// Host is what a store needs of the process that it serves.
type Host struct {
	// Providers open the stored tables, whoever then reads them.
	Providers source.Providers
	// Redefined is called when a name turns out to have been given another definition.
	Redefined func()
}

// Open returns the store.
func (c Config) Open(host Host) Store {
	var lasting Store
	switch {
	case c.Metastore != nil:
		lasting = c.Metastore.open(host)
	case c.Warehouse != "":
		lasting = &folder{warehouse: warehouse.Warehouse(files.Absolute(c.Warehouse)), host: host, readOnly: c.ReadOnly}
	default:
		return &Memory{}
	}
	if c.ReadOnly {
		return &overlay{below: lasting}
	}
	return lasting
}

// isFetched reports whether a relation, which may be nil, came from the store and not from the session or its program.
func isFetched(relation *catalog.Relation) bool { return relation != nil && relation.Origin != nil }

// originOf notes what tells a relation from another of its name: the definition, and a stamp that changes with its rows.
func originOf(definition, stamp string) *catalog.Origin {
	origin := &catalog.Origin{Definition: definition}
	origin.Stamp.Store(&stamp)
	return origin
}

// stillHolds reports whether a relation that was fetched before, which may be nil, has that definition.
func (h Host) stillHolds(known *catalog.Relation, definition, stamp string) bool {
	if known == nil {
		return false
	}
	if known.Origin.Definition != definition {
		h.Redefined()
		return false
	}
	before := known.Origin.Stamp.Swap(&stamp)
	if known.Table != nil && *before != stamp {
		known.Table.Written()
	}
	return true
}
