package catalog

import (
	"cmp"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Relation is a named table or view. Exactly one of Table and View is set.
type Relation struct {
	// Database is "" for a temporary relation.
	Database, Name string
	Table          *Table
	View           *View
	// Origin is nil unless the relation was fetched from a [Remote].
	Origin *Origin
}

// Origin is what a [Remote] notes about a relation, in order to tell later whether it has changed.
type Origin struct {
	Definition string
	Stamp      atomic.Pointer[string]
}

// View is a query that is analysed again at each use.
type View struct {
	// Query is as the parser gave it, or an analyzer.Resolved.
	Query ir.Plan
	// Columns are those that the view was made with, whatever its tables have become. If nil, they follow the query.
	Columns  []ViewColumn
	Retyping Retyping
	// Database was the current one when the view was made. The query's names of one part are found there.
	Database string
	// Scope is where the query's names and paths are resolved, whoever uses the view. One that was fetched has
	// none: it gets the rights of its reader, since those of its author are not known.
	Scope *Catalog
	// Zone is the time zone in which the view was made, or "" if that is not known.
	Zone string
	// Dialect is the one in which the view was made, and Settings is that as it is stored.
	Dialect  ir.Dialect
	Settings map[string]string
	// Collation is the default for the query's strings, as a type holds it.
	Collation string
	// Fault, if set, is why a view that was fetched cannot be used.
	Fault error
	// Text and Comment are for DESCRIBE and SHOW.
	Text, Comment string
}

// ViewColumn is a column of a view.
type ViewColumn struct {
	Name string
	Type *types.Type // without lengths
	// Output is the name of the query's column that gives its values.
	Output string
}

// Retyping says what a view does with a column whose type has changed since the view was made.
type Retyping uint8

// Spark has these as BINDING, COMPENSATION and TYPE EVOLUTION.
const (
	UpCast Retyping = iota // converts it to the view's type if that holds every value, and otherwise fails
	Cast                   // converts it as CAST does
	Evolve                 // takes the new type
)

// CreateTable adds a table.
func (c *Catalog) CreateTable(name Name, table *Table, lifetime Lifetime, ifExists IfExists) error {
	return c.create(name, Relation{Table: table}, lifetime, ifExists)
}

// CreateView adds a view. If the view names no database, it gets the current one.
func (c *Catalog) CreateView(name Name, view View, lifetime Lifetime, ifExists IfExists) error {
	view.Database = cmp.Or(view.Database, c.CurrentDatabase())
	view.Scope = cmp.Or(view.Scope, c.scopeOf(lifetime))
	return c.create(name, Relation{View: &view}, lifetime, ifExists)
}

func (c *Catalog) create(name Name, relation Relation, lifetime Lifetime, ifExists IfExists) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	db, dbName, err := c.home(name, lifetime)
	if err != nil {
		return err
	}
	relation.Database, relation.Name = dbName, fold(name[len(name)-1])
	switch old := db.relations[relation.Name]; {
	case old == nil:
	case ifExists == Keep:
		return nil
	case ifExists == Fail && lifetime != Permanent:
		return sqlerr.New("TEMP_TABLE_OR_VIEW_ALREADY_EXISTS", "there is already a temporary view named %s", name)
	case ifExists == Fail:
		return sqlerr.New("TABLE_OR_VIEW_ALREADY_EXISTS", "there is already a table or view named %s", name)
	case lifetime == Permanent && old.View == nil && relation.View != nil:
		return sqlerr.New("EXPECT_VIEW_NOT_TABLE.NO_ALTERNATIVE", "%s is a table, which a view cannot replace", name)
	}
	db.relations[relation.Name] = &relation
	return nil
}

// Relation returns the table or view of that name, or nil. A name of one part that is not temporary is looked for
// in the database within, or if that is empty in the current one.
func (c *Catalog) Relation(name Name, within string) *Relation {
	c.mu.RLock()
	defer c.mu.RUnlock()
	_, relation := c.findRelation(name, within)
	return relation
}

func (c *Catalog) findRelation(name Name, within string) (*database, *Relation) {
	path, last := c.searchPath(name, within)
	for _, db := range path {
		if relation := db.relations[last]; relation != nil && db.only.showsRelation(db.name, last) {
			return db.database, relation
		}
	}
	return nil, nil
}

// Relations returns the tables and views of a database, or of the current one for "", and then the temporary ones.
// Each group is sorted by name.
func (c *Catalog) Relations(dbName string) ([]*Relation, error) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	name := fold(cmp.Or(dbName, c.current))
	db := c.databases[name]
	if db == nil || !c.only.showsDatabase(name) {
		_, err := c.database(cmp.Or(dbName, c.current))
		return nil, err
	}
	return append(relationsOf(level{db, name, c.only}), relationsOf(c.temporaryLevels()...)...), nil
}

// relationsOf returns, sorted, what each name means in the first of the levels that has it.
func relationsOf(path ...level) []*Relation {
	found := map[string]*Relation{}
	for _, db := range slices.Backward(path) {
		for name, relation := range db.relations {
			if db.only.showsRelation(db.name, name) {
				found[name] = relation
			}
		}
	}
	return slices.SortedFunc(maps.Values(found), func(a, b *Relation) int { return cmp.Compare(a.Name, b.Name) })
}

// Tables returns every table that the session knows of.
func (c *Catalog) Tables() (tables []*Table) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	for _, db := range append(slices.Collect(maps.Values(c.databases)), c.temporary) {
		for _, relation := range db.relations {
			if relation.Table != nil {
				tables = append(tables, relation.Table)
			}
		}
	}
	return tables
}

// DropTable removes a table or, as in Spark, a temporary view.
func (c *Catalog) DropTable(name Name, ifExists bool) error { return c.drop(name, ifExists, false) }

// DropView removes a view, or a temporary relation of either kind.
func (c *Catalog) DropView(name Name, ifExists bool) error { return c.drop(name, ifExists, true) }

func (c *Catalog) drop(name Name, ifExists, view bool) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	db, relation := c.findRelation(name, "")
	switch {
	case relation == nil && ifExists:
		return nil
	case relation == nil:
		return NoSuchRelation(name)
	case relation.Temporary():
	case view && relation.View == nil:
		return sqlerr.New("WRONG_COMMAND_FOR_OBJECT_TYPE", "%s is a table", name).Suggest("use DROP TABLE")
	case !view && relation.View != nil:
		return sqlerr.New("WRONG_COMMAND_FOR_OBJECT_TYPE", "%s is a view", name).Suggest("use DROP VIEW")
	}
	delete(db.relations, relation.Name)
	return nil
}

// DropTemporary removes a relation of this session's own, and reports whether there was one.
func (c *Catalog) DropTemporary(name Name) bool { return dropOwn(c, c.temporary.relations, name) }

// NoSuchRelation returns the error for a name that is no table or view.
func NoSuchRelation(name Name) *sqlerr.Error {
	return sqlerr.New("TABLE_OR_VIEW_NOT_FOUND", "no table or view named %s", name)
}

// Temporary reports whether the relation is in no database of its own.
func (r *Relation) Temporary() bool { return r.Database == "" || r.Database == GlobalTemporary }
