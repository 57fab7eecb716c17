package engine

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

func (s *Statement) createDatabase(ctx context.Context, node *syntax.CreateDatabase) error {
	name := databaseName(node.Name)
	if strings.Contains(name, ".") {
		return errAt(node.Name, "REQUIRES_SINGLE_PART_NAMESPACE", "the name of a database has one part")
	}
	if _, missing := s.engine.catalog.Relations(name); missing != nil && s.engine.publishes() {
		return at(node.Name, s.engine.options.Metastore.CreateDatabase(ctx, strings.ToLower(name)))
	}
	if s.engine.stores() && !strings.EqualFold(name, catalog.GlobalTemporary) {
		if err := s.engine.options.Warehouse.CreateDatabase(strings.ToLower(name)); err != nil {
			return at(node.Name, err)
		}
	}
	return at(node.Name, s.engine.catalog.CreateDatabase(name, node.IfNotExists))
}

func (s *Statement) drop(ctx context.Context, node *syntax.DropObject) error {
	c, name := s.engine.catalog, node.Name.Parts
	if !s.engine.rights.has(Write) && node.Object != syntax.VariableObject {
		return s.dropOwn(node)
	}
	switch node.Object {
	case syntax.DatabaseObject:
		return s.engine.dropDatabase(ctx, databaseName(node.Name), node.IfExists, node.Cascade)
	case syntax.TableObject:
		return s.engine.dropTable(ctx, name, node.IfExists)
	case syntax.ViewObject:
		if err := s.engine.dropPublished(ctx, c.Relation(name, ""), true); err != nil {
			return err
		}
		return c.DropView(name, node.IfExists)
	case syntax.FunctionObject:
		return c.DropFunction(name, node.IfExists)
	default:
		return c.DropVariable(name, node.IfExists)
	}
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

func checkArity(name *syntax.Name, class sqlerr.Class, want, got int) error {
	switch {
	case got < want:
		class += ".NOT_ENOUGH_DATA_COLUMNS"
	case got > want:
		class += ".TOO_MANY_DATA_COLUMNS"
	default:
		return nil
	}
	return errAt(name, class, "the number of columns of %s is %d, but the query gives %d", name, want, got)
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
