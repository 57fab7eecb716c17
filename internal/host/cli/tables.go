package cli

import (
	"cmp"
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
	return f.OpenDeclaredTables(ctx, providers, nil)
}

// OpenDeclaredTables is [Flags.OpenTables], given the format that some tables have unless their files' names tell another.
func (f *Flags) OpenDeclaredTables(ctx context.Context, providers source.Providers, formats map[string]string) (map[string]source.Table, error) {
	o, tables := opener{providers, formats}, map[string]source.Table{}
	for _, folder := range f.Data {
		if err := o.addFolder(ctx, tables, folder); err != nil {
			return nil, err
		}
	}
	paths, err := Pairs("--table", "NAME=PATH", f.Tables)
	for name, path := range paths {
		name = strings.ToLower(name)
		tables[name], _ = o.open(ctx, name, path)
	}
	return tables, err
}

type opener struct {
	providers source.Providers
	formats   map[string]string // by the table's name
}

// open returns a table that fails when it is used if the format is not known, so that a stray file harms no other query.
func (o opener) open(ctx context.Context, name, path string) (_ source.Table, known bool) {
	if strings.HasPrefix(path, "jdbc:") {
		if provider, known := o.providers.Named("jdbc"); known {
			return provider.Open(source.Definition{Path: path}), true
		}
		return source.Failed(sqlerr.New("UNSUPPORTED_FEATURE", "this program was built without a database driver")), false
	}
	format := cmp.Or(o.formats[name], defaultFormat)
	_, extension := files.CutExtension(path)
	if isDeclaredText := extension == "txt" && format != defaultFormat; slices.Contains(otherExtensions, extension) && !isDeclaredText {
		format = extension
	}
	provider, known := files.Detect(ctx, o.providers, path)
	if !known {
		if provider, known = o.providers.Named(format); !known {
			return source.Failed(sqlerr.New("UNSUPPORTED_FEATURE", "cannot read %s: the %s format is not supported", path, format)), false
		}
	}
	return provider.Open(source.Definition{Path: path, Detect: true}), true
}

// addFolder adds a table for each entry. Of two with one name, one that cannot be read gives way.
func (o opener) addFolder(ctx context.Context, tables map[string]source.Table, folder string) error {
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
		switch table, known := o.open(ctx, name, path); {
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
