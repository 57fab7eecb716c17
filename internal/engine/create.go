package engine

import (
	"context"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/analyzer"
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

// analyzeStored resolves the query of a view or a function. It can use no parameter, and if it lasts, nothing temporary.
func (s *Statement) analyzeStored(ctx context.Context, c syntax.Creation, query ir.Plan) (ir.Plan, error) {
	stored := s.analyzer
	stored.Params = nil
	plan, err := stored.Analyze(ctx, query)
	if err != nil || c.Temporary {
		return plan, err
	}
	stored.Catalog = s.engine.catalog.NewSession()
	if err := stored.Catalog.Use(s.engine.catalog.CurrentDatabase()); err != nil {
		return nil, err
	}
	if _, err := stored.Analyze(ctx, query); err != nil {
		return nil, sqlerr.New("INVALID_TEMP_OBJ_REFERENCE", "%s is not temporary, so it cannot use something that is", c.Name).
			At(sqlerr.From(err, sqlerr.Internal).Span).Suggest("write CREATE TEMPORARY")
	}
	return plan, nil
}

// zoneOf returns the name of the session time zone if a plan may depend on it.
func (s *Statement) zoneOf(plan ir.Plan) string {
	return ir.If(analyzer.ReadsZone(plan), s.analyzer.Zone)
}

func (s *Statement) createView(ctx context.Context, node *syntax.CreateView) error {
	plan, err := s.analyzeStored(ctx, node.Creation, node.Query)
	if err != nil {
		return err
	}
	view, schema := catalog.View{Query: node.Query, Zone: s.analyzer.Zone, Text: s.Text.Text()}, schemaOf(plan)
	if node.Columns != nil {
		if err := checkArity(node.Name, "CREATE_VIEW_COLUMN_ARITY_MISMATCH", len(node.Columns), len(schema)); err != nil {
			return err
		}
		schema = fieldsOf(node.Columns)
	}
	for _, column := range node.Columns {
		view.Columns = append(view.Columns, column.Name)
	}
	if err := checkDistinct(node.Name, "COLUMN_ALREADY_EXISTS", schema); err != nil {
		return err
	}
	if s.engine.publishes() && !node.Temporary {
		return at(node.Name, s.publishView(ctx, node, view, plan))
	}
	return s.storeView(ctx, node.Creation, view)
}

// storeView puts the old view back if the new one turns out to use itself.
func (s *Statement) storeView(ctx context.Context, c syntax.Creation, view catalog.View) error {
	s.engine.writing.Lock()
	defer s.engine.writing.Unlock()
	names, stored := s.engine.catalog, *c.Name
	if c.Global {
		stored.Parts = append([]string{catalog.GlobalTemporary}, stored.Parts...)
	} else if !c.Temporary && len(stored.Parts) == 1 {
		stored.Parts = []string{names.CurrentDatabase(), stored.Parts[0]}
	}
	old := names.Relation(stored.Parts, "")
	if err := names.CreateView(c.Name.Parts, view, lifetime(c), ifExists(c)); err != nil || old == nil || c.IfNotExists {
		return at(c.Name, err)
	}
	_, cycle := s.analyzer.Analyze(ctx, relationNamed(&stored))
	var err error
	switch {
	case cycle == nil:
	case c.Temporary && !c.Global && old.Database != "":
		names.DropTemporary(c.Name.Parts)
	case old.View != nil:
		err = names.CreateView(c.Name.Parts, *old.View, lifetime(c), catalog.Replace)
	default:
		err = names.CreateTable(c.Name.Parts, old.Table, lifetime(c), catalog.Replace)
	}
	if err != nil {
		return err
	}
	return cycle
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
