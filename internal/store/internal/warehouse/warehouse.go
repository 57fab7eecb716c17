// Package warehouse keeps the definitions of tables, and the data of those that have no location, in a folder.
//
// Table t has its definition in _t.table.json and its data in t/. Database d is the folder d.db, and the default database
// is the warehouse itself. A table exists if its definition does. While it is made or dropped, _t.table.pending says
// that its folder is ours to clear, so a process may die at any moment.
//
// A table that replaces another overwrites t/ as any write does. That commit also puts the new definition in t/, where
// it counts in place of _t.table.json until it has been moved there.
package warehouse

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/internal/base/folder"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

const (
	version        = 1
	databaseSuffix = ".db"

	definitionSuffix = ".table.json"
	pendingSuffix    = ".table.pending"
	lockSuffix       = ".table.lock"
	newSuffix        = ".table.new" // see [Definition.Replacing]

	// arrivedName is that of a definition in the table's own folder.
	arrivedName = ".sqlc-go-definition"
)

// Warehouse is the path of the folder, which is made when it is first needed.
type Warehouse string

// Definition is what is stored of a table.
type Definition struct {
	Version int    `json:"version"`
	Format  string `json:"format"`
	// Managed says that the data lies in the warehouse, and goes with the table. Otherwise it may have a Location.
	Managed     bool           `json:"managed"`
	Location    string         `json:"location,omitempty"`
	Options     source.Options `json:"options,omitempty"`
	Columns     []Column       `json:"columns,omitempty"`
	PartitionBy []string       `json:"partitionBy,omitempty"`
	// Hive says that the table was declared with STORED AS.
	Hive bool `json:"hive,omitempty"`
	// Stamp tells the table from an earlier one of the same name.
	Stamp string `json:"stamp,omitempty"`
	// Replacing is found only where release 0.1.0 died while it replaced a table. The data may then be in _t.table.new/.
	Replacing bool `json:"replacing,omitempty"`
}

// Meaning is the same for two definitions by which the same files have the same rows.
func (d Definition) Meaning() string {
	d.Stamp = ""
	return string(d.encode())
}

func (d Definition) encode() []byte {
	d.Version = version
	content, _ := json.MarshalIndent(d, "", "  ") // all of it can be encoded
	return append(content, '\n')
}

// Column is a column of a table. Its type and its default are SQL.
type Column struct {
	Name    string `json:"name"`
	Type    string `json:"type"`
	NotNull bool   `json:"notNull,omitempty"`
	Default string `json:"default,omitempty"`
	// Missing is the value in files that lack the column.
	Missing string `json:"missing,omitempty"`
	Comment string `json:"comment,omitempty"`
}

// Name names a table, in lower case.
type Name struct{ Database, Table string }

var plainName = regexp.MustCompile(`^[\pL\pN_]+$`)

// checkName refuses what could be more than a name in a path.
func checkName(name string) error {
	if !plainName.MatchString(name) {
		return sqlerr.New("INVALID_SCHEMA_OR_RELATION_NAME", "%s cannot name something that lasts: use letters, digits and _",
			catalog.Name{name})
	}
	return nil
}

func (w Warehouse) database(name string) string {
	if name == catalog.DefaultDatabase {
		return string(w)
	}
	return filepath.Join(string(w), name+databaseSuffix)
}

// Data returns the folder of a managed table.
func (w Warehouse) Data(n Name, d Definition) string {
	if d.Replacing && exists(w.file(n, newSuffix)) {
		return w.file(n, newSuffix)
	}
	return w.home(n)
}

func (w Warehouse) home(n Name) string { return filepath.Join(w.database(n.Database), n.Table) }

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func (w Warehouse) file(n Name, suffix string) string {
	return filepath.Join(w.database(n.Database), "_"+n.Table+suffix)
}

// Databases returns the names of the databases other than the default one.
func (w Warehouse) Databases() (names []string, _ error) {
	entries, err := w.entries(catalog.DefaultDatabase)
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), databaseSuffix); ok && entry.IsDir() && name != catalog.DefaultDatabase {
			names = append(names, name)
		}
	}
	return names, err
}

// Tables returns the names of a database's tables.
func (w Warehouse) Tables(database string) (names []string, _ error) {
	entries, err := w.entries(database)
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), definitionSuffix); ok && strings.HasPrefix(name, "_") {
			names = append(names, name[1:])
		}
	}
	return names, err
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

// Read returns a table's definition, or nil if there is no such table.
func (w Warehouse) Read(n Name) (*Definition, error) {
	if !plainName.MatchString(n.Database) || !plainName.MatchString(n.Table) {
		return nil, nil
	}
	// In this order, since a definition that leaves the table's folder is in its own file by then.
	arrived, err := folder.ReadCommitted(w.home(n), arrivedName)
	if err == nil {
		return parse(filepath.Join(w.home(n), arrivedName), arrived)
	}
	path := w.file(n, definitionSuffix)
	content, err := os.ReadFile(path)
	switch {
	case folder.IsAbsent(err) || err != nil && n.Database != catalog.DefaultDatabase && !exists(w.database(n.Database)):
		return nil, nil
	case err != nil:
		return nil, errUnreadable(path, err)
	default:
		return parse(path, content)
	}
}

func parse(path string, content []byte) (*Definition, error) {
	var d Definition
	err := json.Unmarshal(content, &d)
	if d.Version != version && (err == nil || d.Version != 0) {
		err = fmt.Errorf("it has format version %d, and this sqlc-go knows only %d", d.Version, version)
	}
	if err != nil {
		return nil, errUnreadable(path, err)
	}
	return &d, nil
}

func errUnreadable(path string, cause error) error {
	return sqlerr.Wrap(cause, "FAILED_READ_FILE.NO_HINT", "cannot read the table definition %s", path)
}

// Guard returns what keeps a managed table's files from being read or written by a definition that is no longer its own.
func (w Warehouse) Guard(n Name, d Definition) files.Guard {
	meaning, data := d.Meaning(), w.Data(n, d)
	return func() (string, error) {
		now, err := w.Read(n)
		switch {
		case err != nil:
			return "", err
		case now == nil:
			return "", sqlerr.New("TABLE_OR_VIEW_NOT_FOUND", "the table %s has been dropped", catalog.Name{n.Table})
		case now.Meaning() != meaning || w.Data(n, *now) != data:
			return "", sqlerr.New("CONCURRENT_WRITE", "%s has been replaced by a table with another definition", catalog.Name{n.Table}).
				Suggest("run the statement again")
		default:
			return now.Stamp, nil
		}
	}
}

// CreateDatabase makes a database's folder.
func (w Warehouse) CreateDatabase(name string) error {
	if err := checkName(name); err != nil {
		return err
	}
	return w.failure(os.MkdirAll(w.database(name), 0o777))
}

// DropDatabase removes the folder of a database whose tables have been dropped. It refuses if anything else lies there.
func (w Warehouse) DropDatabase(ctx context.Context, name string) error {
	entries, _ := w.entries(name) // the removal reports what is wrong
	for _, entry := range entries {
		table := strings.TrimSuffix(strings.TrimSuffix(entry.Name(), pendingSuffix), lockSuffix)
		if err := w.Settle(ctx, Name{name, strings.TrimPrefix(table, "_")}); err != nil {
			return err
		}
	}
	if left, _ := w.entries(name); len(left) > 0 {
		return sqlerr.New("SCHEMA_NOT_EMPTY", "%s has no tables now, but stays, since %s holds %s", catalog.Name{name}, w.database(name), left[0].Name()).
			Suggest("move that away, and drop the database again")
	}
	if err := os.Remove(w.database(name)); !errors.Is(err, fs.ErrNotExist) {
		return w.failure(err)
	}
	return nil
}

func (w Warehouse) failure(err error) error {
	if _, classed := errors.AsType[*sqlerr.Error](err); classed || err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	return sqlerr.Wrap(err, "INVALID_WAREHOUSE", "cannot use the warehouse %s", w)
}
