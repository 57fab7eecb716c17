package command

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/base/hive"
	"github.com/sqlc-go/sqlc-go/internal/settings"
	"github.com/sqlc-go/sqlc-go/internal/store"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// addressOptions say where a database's table is. Like LOCATION, they give way to the source that a program binds.
var addressOptions = []string{"url", "dbtable", "driver", "user", "password"}

// hiveFileProperties are how the table properties start by which Hive reads or writes files differently.
var hiveFileProperties = []string{"skip.", "serialization.", "parquet.", "avro.", "orc.", "field.", "compression"}

// HasPlace reports whether CREATE TABLE says where the rows are.
func HasPlace(node *syntax.CreateTable) bool {
	d := definitionOf(node.Location, node.Options)
	_, hasURL := d.Options.Lookup("url")
	return d.Path != "" || hasURL
}

// declaredStorage returns what the clauses of a declared table say of its files. It refuses what could not be honoured.
func declaredStorage(ctx context.Context, node *syntax.CreateTable, columns []types.Field, formats source.Providers) (*source.Unbound, error) {
	format, options, err := declaredFormat(node)
	if err != nil {
		return nil, err
	}
	if node.Buckets.Columns != nil {
		return nil, sqlerr.New("UNSUPPORTED_FEATURE", "a table that is bound later cannot have buckets").Suggest("leave CLUSTERED BY out in order to read it")
	}
	mode, err := options.Choice(source.OverwriteModeOption, "static", "dynamic")
	if err != nil {
		return nil, err
	}
	storage := &source.Unbound{Dynamic: mode == "dynamic" || node.StoredAs} // Hive knows no other way
	for _, column := range columns[len(columns)-len(node.PartitionBy):] {
		storage.PartitionBy = append(storage.PartitionBy, column.Name)
	}
	options = options.Without(source.OverwriteModeOption)
	provider, _ := formats.Named(cmp.Or(format, settings.DefaultFormat))
	if provider.Extensions == nil {
		if err := options.Without(addressOptions...).Allow(); err != nil {
			return nil, sqlerr.From(err, sqlerr.Internal).Suggest("give it to the source that the program binds")
		}
		storage.Format = node.Using
		return storage, nil
	}
	if node.Using != "" || len(options) > 0 {
		storage.Declaration = DeclarationOf(provider.Name, options, columns)
	}
	return storage, settings.CheckOptions(ctx, provider, options)
}

// declaredFormat returns the provider that the clauses name, if any, and its options.
func declaredFormat(node *syntax.CreateTable) (string, source.Options, error) {
	d := catalog.Definition{Format: node.Using, Hive: node.StoredAs, SerDe: node.SerDe, Options: definitionOf("", node.Options).Options}
	if d.Format == hive.TextFile {
		return "", nil, sqlerr.New("UNSUPPORTED_FEATURE", "the SerDe of Hive's text would have no effect on a table that is bound later").
			Suggest("write USING csv, with OPTIONS")
	}
	if err := checkProperties(node); err != nil {
		return "", nil, err
	}
	properties := map[string]string{}
	for _, property := range node.Properties {
		properties[property.Key] = property.Value
	}
	return store.ProviderOf(d, properties)
}

// DeclarationOf returns what a program keeps of a table of files.
func DeclarationOf(format string, options source.Options, columns []types.Field) source.Declaration {
	d := source.Declaration{Format: format, Options: options}
	if _, hasSerDe := options.Lookup(hive.SerDeOption); format == "csv" || hasSerDe {
		d.Columns = columns
	}
	return d
}

// checkProperties refuses a property that is meant to change how rows are read or written. The others are labels.
func checkProperties(node *syntax.CreateTable) error {
	for _, property := range node.Properties {
		key := strings.ToLower(property.Key)
		isHives := slices.ContainsFunc(hiveFileProperties, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
		if isHives || settings.NamesOverwriteMode(key) {
			return sqlerr.New("UNSUPPORTED_FEATURE", "the property '%s' would have no effect on a table that is bound later", property.Key).
				Suggest("say it in OPTIONS")
		}
	}
	return nil
}

// withInherited returns CREATE TABLE ... LIKE with the clauses that it takes from a declared table.
func withInherited(s *Statement, node *syntax.CreateTable) *syntax.CreateTable {
	if node.Like == nil {
		return node
	}
	model := s.Session.Catalog.Relation(node.Like.Parts, "")
	if model == nil || model.Table == nil {
		return node
	}
	storage, isDeclared := model.Table.Source().(*source.Unbound)
	if !isDeclared {
		return node
	}
	heir := *node
	if node.PartitionBy == nil {
		for _, name := range storage.PartitionBy {
			heir.PartitionBy = append(heir.PartitionBy, syntax.ColumnDef{Field: types.Field{Name: name}})
		}
	}
	var inherited []syntax.Option
	if storage.Dynamic {
		inherited = append(inherited, syntax.Option{Key: source.OverwriteModeOption, Value: "dynamic"})
	}
	if node.Using == "" {
		heir.Using = storage.Format
		for _, option := range storage.Options {
			inherited = append(inherited, syntax.Option{Key: option.Name, Value: option.Value})
		}
	}
	heir.Options = slices.Concat(inherited, node.Options)
	return &heir
}
