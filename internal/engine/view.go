package engine

import (
	"context"

	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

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

func (s *Statement) createView(ctx context.Context, node *syntax.CreateView) error {
	plan, err := s.analyzeStored(ctx, node.Creation, node.Query)
	if err != nil {
		return err
	}
	view := catalog.View{Query: node.Query, Zone: s.analyzer.Zone, Text: s.Text.Text()}
	view.Retyping = retypingOf(node)
	schema := schemaOf(plan)
	if node.Columns != nil {
		if err := checkArity(node.Name, "CREATE_VIEW_COLUMN_ARITY_MISMATCH", len(node.Columns), len(schema)); err != nil {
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
	if s.engine.publishes() && node.Schema != "" {
		return errAt(node.Name, "UNSUPPORTED_FEATURE", "a view that goes in the metastore cannot have WITH SCHEMA")
	}
	if s.engine.publishes() && !node.Temporary {
		return at(node.Name, s.publishView(ctx, node, view, plan))
	}
	return s.storeView(ctx, node.Creation, view)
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
