package catalog

import (
	"cmp"
	"context"
	"maps"
	"slices"
)

// Remote keeps databases elsewhere, as a warehouse or a metastore does. A catalog holds copies of what it has fetched from there.
// A name that a session has given to something else keeps its meaning.
type Remote interface {
	Databases(ctx context.Context) ([]string, error)
	// Relations lists a database. Of each relation only the name, and whether it is a view, need be right.
	Relations(ctx context.Context, database string) ([]*Relation, error)
	// Relation returns nil if there is none. It returns known, which may be nil, if that is still right.
	Relation(ctx context.Context, database, name string, known *Relation) (*Relation, error)
	// RefuseFunction returns why a function cannot be called, or nil if there is none of that name.
	RefuseFunction(ctx context.Context, database, name string) error
}

// NewRemote returns a catalog that fetches from remote, which may be nil.
func NewRemote(remote Remote) *Catalog {
	c := New()
	c.remote = remote
	return c
}

// Fetch is [Catalog.Relation], once the name is up to date.
func (c *Catalog) Fetch(ctx context.Context, name Name, within string) (*Relation, error) {
	known := c.Relation(name, within)
	database, last := c.remoteName(name, within)
	if database == "" || known != nil && known.Origin == nil || !c.only.showsRelation(database, last) {
		return known, nil
	}
	found, err := c.remote.Relation(ctx, database, last, known)
	if err != nil {
		return nil, c.Conceal(ctx, err, "table "+name.String())
	}
	if found != known {
		c.Remember(database, last, found)
	}
	return found, nil
}

// Remember notes what the remote has under a name, or with nil that it has nothing.
func (c *Catalog) Remember(database, last string, found *Relation) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if found != nil && c.databases[database] == nil {
		c.databases[database] = newDatabase()
	}
	switch db := c.databases[database]; {
	case db == nil || db.relations[last] != nil && db.relations[last].Origin == nil:
	case found == nil:
		delete(db.relations, last)
	default:
		db.relations[last] = found
	}
}

// remoteName returns no database for a name that cannot be the remote's.
func (c *Catalog) remoteName(name Name, within string) (database, last string) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	if database, last = c.split(name, within); c.remote == nil || database == GlobalTemporary || !c.only.showsDatabase(database) {
		return "", last
	}
	return database, last
}

// FetchDatabases brings the list of databases up to date.
func (c *Catalog) FetchDatabases(ctx context.Context) error {
	if c.remote == nil {
		return nil
	}
	names, err := c.remote.Databases(ctx)
	if err != nil {
		return c.Conceal(ctx, err, "the catalog")
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	maps.DeleteFunc(c.databases, func(name string, db *database) bool {
		return !db.own && name != DefaultDatabase && name != GlobalTemporary && !slices.Contains(names, name)
	})
	for _, name := range names {
		c.databases[name] = cmp.Or(c.databases[name], newDatabase())
	}
	return nil
}

// FetchRelations brings the list of databases up to date, and the names in one of them, or in the current one for "".
func (c *Catalog) FetchRelations(ctx context.Context, database string) error {
	if database, _ = c.remoteName(Name{""}, fold(database)); database == "" {
		return nil
	}
	listed, err := c.remote.Relations(ctx, database)
	if err = cmp.Or(c.Conceal(ctx, err, "the catalog"), c.FetchDatabases(ctx)); err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	db := cmp.Or(c.databases[database], newDatabase())
	before := maps.Clone(db.relations)
	maps.DeleteFunc(db.relations, func(_ string, r *Relation) bool { return r.Origin != nil })
	for _, r := range listed {
		if old := before[r.Name]; old != nil && (old.Origin == nil || (old.View == nil) == (r.View == nil)) {
			r = old
		}
		db.relations[r.Name] = r
	}
	return nil
}

// RefuseFunction returns why the remote's function of that name cannot be called, or nil if it has none.
func (c *Catalog) RefuseFunction(ctx context.Context, name Name, within string) error {
	database, last := c.remoteName(name, within)
	if database == "" || c.only != nil {
		return nil
	}
	return c.remote.RefuseFunction(ctx, database, last)
}
