package command

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
)

// databaseName drops the name of the catalog from that of a database. It takes nil for the current one, which is "".
func databaseName(name *syntax.Name) string {
	if name == nil {
		return ""
	}
	parts := name.Parts
	if len(parts) > 1 && strings.EqualFold(parts[0], catalog.CatalogName) {
		parts = parts[1:]
	}
	return strings.Join(parts, ".")
}

func createDatabase(ctx context.Context, s *Statement, node *syntax.CreateDatabase) (err error) {
	name := databaseName(node.Name)
	if strings.Contains(name, ".") {
		return errAt(node.Name, "REQUIRES_SINGLE_PART_NAMESPACE", "the name of a database has one part")
	}
	var about catalog.Database
	if about.Notes, err = newNotes(s, syntax.DatabaseObject, node.Notes); err != nil {
		return at(node.Name, err)
	}
	if about.Location, err = lastingLocation(s, node.Location); err != nil {
		return at(node.Name, err)
	}
	if err := s.Session.Catalog.FetchDatabases(ctx); err != nil {
		return err
	}
	return at(node.Name, s.Session.Store.CreateDatabase(ctx, s.Session.Catalog, name, about, node.IfNotExists))
}

func alterDatabase(ctx context.Context, s *Statement, name *syntax.Name, edit func(*catalog.Database) error) error {
	if err := s.Session.Catalog.FetchDatabases(ctx); err != nil {
		return err
	}
	return at(name, s.Session.Store.AlterDatabase(ctx, s.Session.Catalog, databaseName(name), edit))
}

func use(ctx context.Context, s *Statement, node *syntax.Use) error {
	if err := s.Session.Catalog.FetchDatabases(ctx); err != nil {
		return err
	}
	return at(node.Database, s.Session.Catalog.Use(databaseName(node.Database)))
}

func setCatalog(_ context.Context, _ *Statement, node *syntax.SetCatalog) error {
	if !strings.EqualFold(node.Catalog.Parts[0], catalog.CatalogName) {
		return errAt(node.Catalog, "CATALOG_NOT_FOUND", "no catalog named %s", node.Catalog).Suggest("there is only %s", catalog.CatalogName)
	}
	return nil
}

func showCurrent(_ context.Context, s *Statement, _ *syntax.ShowCurrent) (ir.Plan, error) {
	return newReport("catalog", "namespace").add(catalog.CatalogName, s.Session.Catalog.CurrentDatabase()).Values, nil
}

func describeDatabase(ctx context.Context, s *Statement, node *syntax.Describe) (ir.Plan, error) {
	names, name := s.Session.Catalog, strings.ToLower(databaseName(node.Name))
	if err := names.FetchDatabases(ctx); err != nil {
		return nil, err
	}
	if _, err := names.Database(name); err != nil {
		return nil, at(node.Name, err)
	}
	result := newReport("info_name", "info_value").add("Catalog Name", catalog.CatalogName).add("Namespace Name", name)
	if s.Session.IsConfined() {
		return result.Values, nil
	}
	about, err := s.Session.Store.Database(ctx, names, name)
	if err != nil {
		return nil, at(node.Name, err)
	}
	result.add("Comment", about.Comment)
	if about.Location != "" && s.Session.Require(rightsToName(about.Location)) == nil {
		result.add("Location", locationURI(about.Location))
	}
	result.add("Owner", about.Owner)
	if !node.Extended {
		return result.Values, nil
	}
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(about.Properties)) {
		pairs = append(pairs, fmt.Sprintf("(%s,%s)", key, redacted(key, about.Properties[key])))
	}
	return result.add("Properties", ir.If(pairs != nil, "("+strings.Join(pairs, ", ")+")")).Values, nil
}
