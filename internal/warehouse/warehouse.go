// Package warehouse keeps the definitions of tables, and the data of those that have no location, in a folder.
//
// Table t has its definition in _t.table.json and its data in t/. Database d is the folder d.db, and the default database
// is the warehouse itself. A table exists if its definition does. While it is made or dropped, _t.table.pending says
// that its folder is ours to clear, so a process may die at any moment. A table that replaces it is written to
// _t.table.new/, and moved once its definition is in place.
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
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files/folder"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// Default is Spark's name for the folder.
const Default = "spark-warehouse"

const (
	version        = 1
	databaseSuffix = ".db"

	definitionSuffix = ".table.json"
	pendingSuffix    = ".table.pending"
	newSuffix        = ".table.new"
	lockSuffix       = ".table.lock"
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
	// Replacing says that a managed table takes the place of another, and that its data may not have been moved yet.
	Replacing bool `json:"replacing,omitempty"`
}

// Column is a column of a table. Its type and its default are SQL.
type Column struct {
	Name    string `json:"name"`
	Type    string `json:"type"`
	NotNull bool   `json:"notNull,omitempty"`
	Default string `json:"default,omitempty"`
	Comment string `json:"comment,omitempty"`
}

// Name names a table, in lower case, or with no Table a database.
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

// List returns the databases and tables, each with a stamp that changes if it is made anew.
func (w Warehouse) List() (map[Name]string, error) {
	found := map[Name]string{}
	return found, w.failure(w.list(catalog.DefaultDatabase, found))
}

func (w Warehouse) list(database string, found map[Name]string) error {
	entries, err := os.ReadDir(w.database(database))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		name, ok := strings.CutSuffix(entry.Name(), databaseSuffix)
		if ok && entry.IsDir() && name != database && database == catalog.DefaultDatabase {
			found[Name{Database: name}], err = "", errors.Join(err, w.list(name, found))
		} else if name, ok := strings.CutSuffix(entry.Name(), definitionSuffix); ok && strings.HasPrefix(name, "_") {
			if info, gone := entry.Info(); gone == nil {
				found[Name{database, name[1:]}] = fmt.Sprint(info.ModTime().UnixNano(), info.Size())
			}
		}
	}
	return err
}

// Read returns a table's definition.
func (w Warehouse) Read(n Name) (d Definition, _ error) {
	path := w.file(n, definitionSuffix)
	content, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(content, &d)
	}
	if d.Version != version && (err == nil || d.Version != 0) {
		err = fmt.Errorf("it has format version %d, and this sqlc-go knows only %d", d.Version, version)
	}
	if err != nil {
		return d, sqlerr.Wrap(err, "FAILED_READ_FILE.NO_HINT", "cannot read the table definition %s", path)
	}
	return d, nil
}

// Create makes a table. Once the name is sure to be free it calls fill, which writes any data, into the folder that it
// is given if the table is managed, and completes the definition.
func (w Warehouse) Create(ctx context.Context, n Name, d *Definition, fill func(data string) error) error {
	if err := checkName(n.Table); err != nil {
		return err
	}
	return w.change(ctx, n, func() error {
		if !d.Replacing && exists(w.file(n, definitionSuffix)) {
			return sqlerr.New("TABLE_OR_VIEW_ALREADY_EXISTS", "there is already a table named %s", catalog.Name{n.Table})
		}
		if d.Managed {
			if err := w.claim(n, d.Replacing); err != nil {
				return err
			}
		}
		if err := fill(w.Data(n, *d)); err != nil {
			return err
		}
		return w.write(n, *d)
	})
}

// claim makes the folder for a managed table's data.
func (w Warehouse) claim(n Name, replacing bool) error {
	old, _ := w.Read(n) // without a definition, nothing there is ours
	if entries, err := os.ReadDir(w.home(n)); !old.Managed && (len(entries) > 0 || err != nil && !errors.Is(err, fs.ErrNotExist)) {
		return sqlerr.New("LOCATION_ALREADY_EXISTS", "%s is in use, though no table has it", w.home(n)).
			Suggest("move it away, or name it with LOCATION")
	}
	if replacing {
		return os.Mkdir(w.file(n, newSuffix), 0o777)
	}
	if err := folder.WriteFile(w.file(n, pendingSuffix), nil, 0o666); err != nil {
		return err
	}
	return os.MkdirAll(w.home(n), 0o777)
}

func (w Warehouse) write(n Name, d Definition) error {
	d.Version = version
	content, err := json.MarshalIndent(d, "", "  ")
	if err != nil {
		return err
	}
	return folder.WriteFile(w.file(n, definitionSuffix), append(content, '\n'), 0o666)
}

// Drop removes a table's definition, and its data if it is managed.
func (w Warehouse) Drop(ctx context.Context, n Name) error {
	return w.change(ctx, n, func() error {
		switch d, err := w.Read(n); {
		case errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil:
			return err
		case d.Managed:
			return os.Rename(w.file(n, definitionSuffix), w.file(n, pendingSuffix))
		default:
			return os.Remove(w.file(n, definitionSuffix))
		}
	})
}

// change calls apply while nobody else makes or drops the table, and clears up before and after.
func (w Warehouse) change(ctx context.Context, n Name, apply func() error) error {
	if err := os.MkdirAll(w.database(n.Database), 0o777); err != nil {
		return w.failure(err)
	}
	unlock, err := folder.Lock(ctx, w.file(n, lockSuffix))
	if err != nil {
		return w.failure(err)
	}
	defer unlock()
	if err := w.settle(ctx, n); err != nil {
		return w.failure(err)
	}
	err = apply()
	_ = w.settle(context.WithoutCancel(ctx), n) // what is left stays pending
	return w.failure(err)
}

// settle completes or undoes what was left half made, half replaced or half dropped.
func (w Warehouse) settle(ctx context.Context, n Name) error {
	d, err := w.Read(n)
	missing := errors.Is(err, fs.ErrNotExist)
	switch {
	case err != nil && !missing:
		return err
	case d.Replacing:
		return w.moveIn(ctx, n, d)
	case exists(w.file(n, newSuffix)):
		return folder.Remove(ctx, w.file(n, newSuffix))
	case !exists(w.file(n, pendingSuffix)):
		return nil
	case missing:
		if err := folder.Remove(ctx, w.home(n)); err != nil {
			return err
		}
	}
	return os.Remove(w.file(n, pendingSuffix))
}

func (w Warehouse) moveIn(ctx context.Context, n Name, d Definition) error {
	if data := w.Data(n, d); data != w.home(n) {
		if err := folder.Remove(ctx, w.home(n)); err != nil {
			return err
		}
		if err := os.Rename(data, w.home(n)); err != nil {
			return err
		}
	}
	d.Replacing = false
	return w.write(n, d)
}

// CreateDatabase makes a database's folder.
func (w Warehouse) CreateDatabase(name string) error {
	if err := checkName(name); err != nil {
		return err
	}
	return w.failure(os.MkdirAll(w.database(name), 0o777))
}

// DropDatabase removes the folder of a database whose tables have been dropped. It refuses if anything else lies there.
func (w Warehouse) DropDatabase(name string) error {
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
