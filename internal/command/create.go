package command

import (
	"context"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

func lifetime(c syntax.Creation) catalog.Lifetime {
	switch {
	case c.Global:
		return catalog.Global
	case c.Temporary:
		return catalog.Temporary
	default:
		return catalog.Permanent
	}
}

func ifExists(c syntax.Creation) catalog.IfExists {
	switch {
	case c.OrReplace:
		return catalog.Replace
	case c.IfNotExists:
		return catalog.Keep
	default:
		return catalog.Fail
	}
}

// databaseName drops the name of the catalog from that of a database.
func databaseName(name *syntax.Name) string {
	parts := name.Parts
	if len(parts) > 1 && strings.EqualFold(parts[0], catalog.CatalogName) {
		parts = parts[1:]
	}
	return strings.Join(parts, ".")
}

func createDatabase(ctx context.Context, s *Statement, node *syntax.CreateDatabase) error {
	name := databaseName(node.Name)
	if strings.Contains(name, ".") {
		return errAt(node.Name, "REQUIRES_SINGLE_PART_NAMESPACE", "the name of a database has one part")
	}
	if err := s.Session.Catalog.FetchDatabases(ctx); err != nil {
		return err
	}
	return at(node.Name, s.Session.Store.CreateDatabase(ctx, s.Session.Catalog, name, node.IfNotExists))
}

func use(ctx context.Context, s *Statement, node *syntax.Use) error {
	if err := s.Session.Catalog.FetchDatabases(ctx); err != nil {
		return err
	}
	return at(node.Database, s.Session.Catalog.Use(databaseName(node.Database)))
}

func relationNamed(name *syntax.Name) ir.Plan {
	return &syntax.Relation{Span: name.Span, Parts: name.Parts}
}

func fieldsOf(columns []syntax.ColumnDef) (fields []types.Field) {
	for _, column := range columns {
		fields = append(fields, column.Field)
	}
	return fields
}

func checkDistinct(name *syntax.Name, class sqlerr.Class, fields []types.Field) error {
	taken := map[string]bool{}
	for _, field := range fields {
		key := strings.ToLower(field.Name)
		if taken[key] {
			return errAt(name, class, "%s has the name `%s` twice", name, field.Name)
		}
		taken[key] = true
	}
	return nil
}
