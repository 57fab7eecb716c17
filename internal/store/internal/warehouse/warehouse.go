// Package warehouse keeps definitions, and the data of the tables that have no location, in a folder.
//
// Table t has its definition in _t.table.json and its data in t/. A view has only the first, and function f has
// _f.function.json. Database d is the folder d.db, with _database.json in it, and the default database is the warehouse itself.
// A table exists if its definition does. While it is made or dropped, _t.table.pending says that its folder is ours to
// clear, so a process may die at any moment.
//
// A definition in t/ counts in place of _t.table.json, until it has been moved there. So one step can change both the rows
// and their definition: a table that replaces another puts it there in the commit of its rows, and one that is renamed takes it along.
package warehouse

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/internal/base/folder"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

const (
	definitionSuffix = ".table.json"
	pendingSuffix    = ".table.pending"
	lockSuffix       = ".table.lock"
	newSuffix        = ".table.new" // see [Definition.Replacing]

	// arrivedName is that of a definition in the table's own folder.
	arrivedName = ".sqlc-go-definition"
)

// Warehouse is the path of the folder, which is made when it is first needed.
type Warehouse string

var plainName = regexp.MustCompile(`^[\pL\pN_]+$`)

// checkName refuses what could be more than a name in a path.
func checkName(name string) error {
	if !plainName.MatchString(name) {
		return sqlerr.New("INVALID_SCHEMA_OR_RELATION_NAME", "%s cannot name something that lasts: use letters, digits and _",
			catalog.Name{name})
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Tables returns the names of a database's tables and views, and some that [Name.Read] does not find.
// A table whose renaming was cut short has only its lock to show for itself.
func (w Warehouse) Tables(database string) ([]string, error) {
	return w.names(database, definitionSuffix, lockSuffix)
}

// names returns what stands between _ and one of the suffixes, in the names of a database's files.
func (w Warehouse) names(database string, suffixes ...string) (names []string, _ error) {
	entries, err := w.entries(database)
	for _, entry := range entries {
		for _, suffix := range suffixes {
			if name, ok := strings.CutSuffix(entry.Name(), suffix); ok && strings.HasPrefix(name, "_") {
				names = append(names, name[1:])
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names), err
}

func (w Warehouse) entries(database string) ([]fs.DirEntry, error) {
	if !plainName.MatchString(database) {
		return nil, nil
	}
	entries, err := os.ReadDir(w.database(database))
	if folder.IsAbsent(err) {
		return nil, nil
	}
	return entries, w.failure(err)
}

// readRecord reads a file of a database.
func (w Warehouse) readRecord(database, name string, into record) (found bool, _ error) {
	if !plainName.MatchString(database) {
		return false, nil
	}
	path := filepath.Join(w.database(database), name)
	content, err := os.ReadFile(path)
	switch {
	case folder.IsAbsent(err) || err != nil && database != catalog.DefaultDatabase && !exists(w.database(database)):
		return false, nil
	case err != nil:
		return false, errUnreadable(path, err)
	}
	err = decode(path, content, into)
	return err == nil, err
}

// locked calls change while it holds a lock.
func (w Warehouse) locked(ctx context.Context, lock string, change func() error) error {
	if err := os.MkdirAll(filepath.Dir(lock), 0o777); err != nil {
		return w.failure(err)
	}
	unlock, err := folder.Lock(ctx, lock)
	if err != nil {
		return w.failure(err)
	}
	defer unlock()
	return w.failure(change())
}

func (w Warehouse) failure(err error) error {
	if _, classed := errors.AsType[*sqlerr.Error](err); classed || err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	return sqlerr.Wrap(err, "INVALID_WAREHOUSE", "cannot use the warehouse %s", w)
}
