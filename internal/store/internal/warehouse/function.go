package warehouse

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/sqlc-go/sqlc-go/internal/base/folder"
)

const functionSuffix = ".function.json"

// Functions returns the names of a database's functions.
func (w Warehouse) Functions(database string) ([]string, error) {
	return w.names(database, functionSuffix)
}

// ReadFunction returns nil if there is no such function.
func (w Warehouse) ReadFunction(database, name string) (*Function, error) {
	if !plainName.MatchString(name) {
		return nil, nil
	}
	var f Function
	if found, err := w.readRecord(database, "_"+name+functionSuffix, &f); !found {
		return nil, err
	}
	return &f, nil
}

// CreateFunction stores a function, unless one has its name and replaces, which may fail, is false for that.
func (w Warehouse) CreateFunction(ctx context.Context, database, name string, f Function, replaces func(old *Function) (bool, error)) error {
	if err := checkName(name); err != nil {
		return err
	}
	return w.withDatabases(ctx, func() error {
		old, err := w.ReadFunction(database, name)
		if err != nil {
			return err
		}
		if old != nil {
			if replace, err := replaces(old); !replace {
				return err
			}
		}
		return folder.WriteFile(w.functionFile(database, name), encode(&f), 0o666)
	})
}

// DropFunction removes a function, if it exists.
func (w Warehouse) DropFunction(database, name string) error {
	if err := os.Remove(w.functionFile(database, name)); !errors.Is(err, fs.ErrNotExist) {
		return w.failure(err)
	}
	return nil
}

func (w Warehouse) functionFile(database, name string) string {
	return filepath.Join(w.database(database), "_"+name+functionSuffix)
}
