package cli

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// defaultFormat reads files whose extensions say nothing.
const defaultFormat = "parquet"

// otherExtensions mark files that are not in the default format, whether or not this program can read them.
var otherExtensions = []string{"csv", "tsv", "json", "jsonl", "ndjson", "avro", "orc", "xlsx", "txt", "md", "sql"}

// OpenTables returns the tables of --data and --table by their names in lower case. It reads no file yet.
func (f *Flags) OpenTables(ctx context.Context, providers source.Providers) (map[string]source.Table, error) {
	tables := map[string]source.Table{}
	for _, folder := range f.Data {
		if err := addFolder(ctx, tables, folder, providers); err != nil {
			return nil, err
		}
	}
	paths, err := Pairs("--table", "NAME=PATH", f.Tables)
	for name, path := range paths {
		tables[strings.ToLower(name)], _ = open(ctx, path, providers)
	}
	return tables, err
}

// open returns a table that fails when it is used if the format is not known, so that a stray file harms no other query.
func open(ctx context.Context, path string, providers source.Providers) (_ source.Table, known bool) {
	if strings.HasPrefix(path, "jdbc:") {
		if provider, known := providers.Named("jdbc"); known {
			return provider.Open(source.Definition{Path: path}), true
		}
		return source.Failed(sqlerr.New("UNSUPPORTED_FEATURE", "this program was built without a database driver")), false
	}
	format := defaultFormat
	if _, extension := files.CutExtension(path); slices.Contains(otherExtensions, extension) {
		format = extension
	}
	provider, known := files.Detect(ctx, providers, path)
	if !known {
		if provider, known = providers.Named(format); !known {
			return source.Failed(sqlerr.New("UNSUPPORTED_FEATURE", "cannot read %s: the %s format is not supported", path, format)), false
		}
	}
	return provider.Open(source.Definition{Path: path, Detect: true}), true
}

// addFolder adds a table for each entry. Of two with one name, one that cannot be read gives way.
func addFolder(ctx context.Context, tables map[string]source.Table, folder string, providers source.Providers) error {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return sqlerr.Wrap(withoutPath(err), "PATH_NOT_FOUND", "cannot list --data %s", folder)
	}
	paths := map[string]string{}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") || strings.HasPrefix(entry.Name(), "_") {
			continue
		}
		stem, _ := files.CutExtension(entry.Name())
		name, path := strings.ToLower(stem), filepath.Join(folder, entry.Name())
		switch table, known := open(ctx, path, providers); {
		case !known && tables[name] != nil:
		case !known:
			tables[name] = table
		case paths[name] != "":
			tables[name] = source.Failed(sqlerr.New("AMBIGUOUS_REFERENCE", "table `%s` could be %s or %s", name, paths[name], path).
				Suggest("choose with --table %s=PATH", name))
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
