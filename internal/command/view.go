package command

import (
	"context"

	"github.com/sqlc-go/sqlc-go/frontend/analyzer"
	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/settings"
	"github.com/sqlc-go/sqlc-go/internal/store"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// analyzeStored resolves the query of a view or a function. It can use no parameter, and if it lasts, nothing temporary.
func analyzeStored(ctx context.Context, s *Statement, c syntax.Creation, query ir.Plan) (ir.Plan, error) {
	stored := s.Analyzer
	stored.Params = nil
	plan, err := stored.Analyze(ctx, query)
	if err != nil || c.Temporary {
		return plan, err
	}
	stored.Catalog = s.Session.Catalog.NewSession()
	if err := stored.Catalog.Use(s.Session.Catalog.CurrentDatabase()); err != nil {
		return nil, err
	}
	if _, err := stored.Analyze(ctx, query); err != nil {
		return nil, sqlerr.New("INVALID_TEMP_OBJ_REFERENCE", "%s is not temporary, so it cannot use something that is", c.Name).
			At(sqlerr.From(err, sqlerr.Internal).Span).Suggest("write CREATE TEMPORARY")
	}
	return plan, nil
}

func createView(ctx context.Context, s *Statement, node *syntax.CreateView) error {
	if err := fetchHome(ctx, s, node.Creation); err != nil {
		return err
	}
	plan, err := analyzeStored(ctx, s, node.Creation, node.Query)
	if err != nil {
		return err
	}
	view := catalog.View{Query: node.Query, Zone: s.Analyzer.Zone, Text: s.Text.Text()}
	view.Dialect, view.Settings = s.Analyzer.Dialect, settings.Recorded(s.Analyzer.Dialect)
	view.Retyping = retypingOf(node)
	schema := ir.SchemaOf(plan)
	if node.Columns != nil {
		if err := analyzer.CheckArity(node.Name, "CREATE_VIEW_COLUMN_ARITY_MISMATCH", len(node.Columns), len(schema)); err != nil {
			return err
		}
		schema = fieldsOf(node.Columns)
	}
	for i, output := range plan.Output() {
		view.Columns = append(view.Columns, catalog.ViewColumn{Name: schema[i].Name, Type: output.T, Output: output.Name})
	}
	if node.Schema == syntax.Evolution && node.Columns == nil {
		view.Columns = nil
	}
	if err := checkDistinct(node.Name, "COLUMN_ALREADY_EXISTS", schema); err != nil {
		return err
	}
	created := store.NewView{
		View: view, Name: node.Name.Parts, Lifetime: lifetime(node.Creation), IfExists: ifExists(node.Creation),
		QueryText: node.Text, Declared: columnsOfSchema(ir.SchemaOf(plan)), HasSchemaMode: node.Schema != "",
	}
	for i, column := range node.Columns {
		created.Declared[i].Name, created.Declared[i].Comment = column.Name, column.Comment
	}
	created.Analyze = func(names *catalog.Catalog, relation catalog.Name) error {
		among := s.Analyzer
		among.Catalog = names
		_, err := among.Analyze(ctx, relationNamed(&syntax.Name{Span: node.Name.Span, Parts: relation}))
		return err
	}
	return at(node.Name, s.Session.StoreFor(created.Lifetime).CreateView(ctx, s.Session.Catalog, created))
}

func retypingOf(node *syntax.CreateView) catalog.Retyping {
	switch {
	case node.Temporary, node.Schema == syntax.Binding:
		return catalog.UpCast
	case node.Schema == syntax.TypeEvolution, node.Schema == syntax.Evolution:
		return catalog.Evolve
	default:
		return catalog.Cast
	}
}
