package cli

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// defaultFormat reads folders, and files whose extension says nothing.
const defaultFormat = "parquet"

// OpenTables returns the tables of --data and --table by their names in lower case. It reads no file yet.
func (f *Flags) OpenTables(formats source.Providers) (map[string]source.Table, error) {
	tables := map[string]source.Table{}
	for _, folder := range f.Data {
		if err := addFolder(tables, folder, formats); err != nil {
			return nil, err
		}
	}
	paths, err := Pairs("--table", "NAME=PATH", f.Tables)
	for name, path := range paths {
		tables[strings.ToLower(name)] = open(path, formats)
	}
	return tables, err
}

func extension(path string) string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
}

func open(path string, formats source.Providers) source.Table {
	format := extension(path)
	switch format {
	case "csv", "tsv", "json", "jsonl", "avro", "orc", "txt", "md", "sql":
	default:
		format = defaultFormat
	}
	provider, ok := formats.Named(format)
	if !ok {
		return unreadable{sqlerr.New("UNSUPPORTED_FEATURE", "cannot read %s: the %s format is not supported", path, format)}
	}
	return provider.Open(source.Definition{Path: path, Detect: true})
}

// addFolder adds a table for each entry. Of two with one name, one that cannot be read gives way.
func addFolder(tables map[string]source.Table, folder string, formats source.Providers) error {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return sqlerr.Wrap(withoutPath(err), "PATH_NOT_FOUND", "cannot list --data %s", folder)
	}
	paths := map[string]string{}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") || strings.HasPrefix(entry.Name(), "_") {
			continue
		}
		name := strings.ToLower(strings.TrimSuffix(entry.Name(), filepath.Ext(entry.Name())))
		path := filepath.Join(folder, entry.Name())
		table := open(path, formats)
		switch _, bad := table.(unreadable); {
		case bad && tables[name] != nil:
		case bad:
			tables[name] = table
		case paths[name] != "":
			tables[name] = unreadable{sqlerr.New("AMBIGUOUS_REFERENCE", "table `%s` could be %s or %s", name, paths[name], path).
				Suggest("choose with --table %s=PATH", name)}
		default:
			tables[name], paths[name] = table, path
		}
	}
	return nil
}

func withoutPath(err error) error {
	if pathError, ok := err.(*fs.PathError); ok { //nolint:errorlint // only the outermost path is dropped
		return pathError.Err
	}
	return err
}

// unreadable is a table that fails when a query uses it, so that a stray file in a folder harms no other query.
type unreadable struct{ err error }

func (t unreadable) Schema(context.Context) ([]types.Field, error)             { return nil, t.err }
func (t unreadable) Scan(context.Context, source.Request) (source.Scan, error) { return nil, t.err }
