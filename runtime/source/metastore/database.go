package metastore

import (
	"context"
	"errors"

	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/source/metastore/internal/hms"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// Database is a database.
type Database struct {
	Notes
	// Location is the folder of its managed tables. For a new one, "" leaves that to the metastore.
	Location string
}

// Databases returns the names of the databases.
func (c *Catalog) Databases(ctx context.Context) ([]string, error) { return c.client.Databases(ctx) }

// CreateDatabase makes a database.
func (c *Catalog) CreateDatabase(ctx context.Context, name string, d Database) error {
	if err := checkName(name); err != nil {
		return err
	}
	stored := hms.Database{Name: name, Owner: c.client.User}
	if err := d.put(&stored, Database{}); err != nil {
		return err
	}
	err := c.client.CreateDatabase(ctx, stored)
	if errors.Is(err, hms.ErrExists) {
		return sqlerr.New("SCHEMA_ALREADY_EXISTS", "there is already a database named %s", name)
	}
	return err
}

// put writes what differs from old.
func (d Database) put(stored *hms.Database, old Database) error {
	if d.Location != old.Location {
		stored.Location = qualified(d.Location)
	}
	if stored.Parameters == nil {
		stored.Parameters = hms.Parameters{}
	}
	stored.Description, d.Comment = d.Comment, "" // it has a field of its own
	return old.alter(stored.Parameters, d.Notes)
}

func databaseOf(stored hms.Database) Database {
	d := Database{Notes: notesOf(stored.Parameters), Location: stored.Location}
	d.Comment, d.Owner = stored.Description, stored.Owner
	return d
}

// Database describes a database.
func (c *Catalog) Database(ctx context.Context, name string) (Database, error) {
	stored, err := c.client.Database(ctx, name)
	return databaseOf(stored), err
}

// AlterDatabase edits a database. It fails if the metastore has ignored a part of that, as Hive 2 does with the location.
func (c *Catalog) AlterDatabase(ctx context.Context, name string, edit func(*Database) error) error {
	stored, err := c.client.Database(ctx, name)
	if err != nil {
		return err
	}
	edited := databaseOf(stored)
	if err := edit(&edited); err != nil {
		return err
	}
	if err := edited.put(&stored, databaseOf(stored)); err != nil {
		return err
	}
	if err := c.client.AlterDatabase(ctx, stored); err != nil {
		return err
	}
	now, err := c.Database(ctx, name)
	if err == nil && (now.Comment != edited.Comment || files.Absolute(now.Location) != files.Absolute(edited.Location)) {
		return sqlerr.New("UNSUPPORTED_FEATURE", "this metastore does not let that change in a database that exists")
	}
	return err
}

// DropDatabase removes a database, and with cascade all that it holds. Its folder stays, since external tables may lie there.
func (c *Catalog) DropDatabase(ctx context.Context, name string, cascade bool) error {
	entries, err := c.Entries(ctx, name)
	for i := 0; cascade && i < len(entries) && err == nil; i++ {
		err = c.Drop(ctx, name, entries[i].Name)
	}
	if err != nil {
		return err
	}
	return c.client.DropDatabase(ctx, name, cascade)
}
