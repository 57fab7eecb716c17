package engine

import (
	"context"

	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

func (s *Statement) createFunction(ctx context.Context, node *syntax.CreateFunction) error {
	function := catalog.Function{
		Body: node.Body, Returns: node.Returns, Query: node.Query, Columns: fieldsOf(node.Columns),
		Text: s.Text.Text(), Comment: node.Comment,
	}
	for i, param := range node.Params {
		if i > 0 && node.Params[i-1].Default != nil && param.Default == nil {
			return errAt(param, "USER_DEFINED_FUNCTIONS.NOT_A_VALID_DEFAULT_PARAMETER_POSITION",
				"`%s` needs a default, since the parameter before it has one", param.Name)
		}
		function.Params = append(function.Params, catalog.Parameter{Name: param.Name, Type: types.WithoutLengths(param.Type), Default: param.Default})
	}
	if err := checkDistinct(node.Name, "DUPLICATE_ROUTINE_PARAMETER_NAMES", fieldsOf(node.Params)); err != nil {
		return err
	}
	if err := checkDistinct(node.Name, "DUPLICATE_ROUTINE_RETURNS_COLUMNS", function.Columns); err != nil {
		return err
	}
	if err := s.checkBody(ctx, node, function.Params); err != nil {
		return err
	}
	return at(node.Name, s.engine.catalog.CreateFunction(node.Name.Parts, function, lifetime(node.Creation), ifExists(node.Creation)))
}

// checkBody resolves a function's body over a row of its parameters, so that its errors show when it is made.
func (s *Statement) checkBody(ctx context.Context, node *syntax.CreateFunction, params []catalog.Parameter) error {
	row := &ir.Values{}
	for _, param := range params {
		row.Columns = append(row.Columns, ir.NewColumn(param.Name, param.Type))
		if param.Default != nil {
			if _, err := s.analyzeStored(ctx, node.Creation, selectOf(castTo(param.Default, param.Type))); err != nil {
				return err
			}
		}
	}
	input := &syntax.Aliased{Input: row, Name: node.Name.Parts[len(node.Name.Parts)-1]}
	if node.Query == nil {
		_, err := s.analyzeStored(ctx, node.Creation, &syntax.Select{Input: input, Items: []ir.Expr{castTo(node.Body, node.Returns)}, Pipe: true})
		return err
	}
	body := &syntax.Aliased{Input: node.Query, Name: syntax.AutoName}
	plan, err := s.analyzeStored(ctx, node.Creation, &syntax.Join{Kind: ir.Inner, Left: input, Right: body, Lateral: true})
	if err == nil && node.Columns != nil && len(plan.Output())-len(params) != len(node.Columns) {
		return errAt(node.Name, "USER_DEFINED_FUNCTIONS.RETURN_COLUMN_COUNT_MISMATCH", "%s declares %d columns, and its query gives %d",
			node.Name, len(node.Columns), len(plan.Output())-len(params))
	}
	return err
}

// castTo returns the unresolved cast of e, or e itself if t is nil.
func castTo(e ir.Expr, t *types.Type) ir.Expr {
	if t == nil {
		return e
	}
	return &ir.Cast{Span: e.Where(), Input: e, T: types.WithoutLengths(t)}
}
