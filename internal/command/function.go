package command

import (
	"context"

	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/settings"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

func createFunction(ctx context.Context, s *Statement, node *syntax.CreateFunction) error {
	if err := fetchHome(ctx, s, node.Creation); err != nil {
		return err
	}
	function := catalog.Function{
		Body: node.Body, Returns: node.Returns, Query: node.Query, Columns: fieldsOf(node.Columns),
		Text: s.Text.Text(), Comment: node.Comment,
	}
	for i, param := range node.Params {
		if i > 0 && node.Params[i-1].Default != nil && param.Default == nil {
			return errAt(param, "USER_DEFINED_FUNCTIONS.NOT_A_VALID_DEFAULT_PARAMETER_POSITION",
				"`%s` needs a default, since the parameter before it has one", param.Name)
		}
		plain := types.WithoutLengths(param.Type)
		function.Params = append(function.Params, catalog.Parameter{Name: param.Name, Type: plain, Default: param.Default})
	}
	if err := checkDistinct(node.Name, "DUPLICATE_ROUTINE_PARAMETER_NAMES", fieldsOf(node.Params)); err != nil {
		return err
	}
	if err := checkDistinct(node.Name, "DUPLICATE_ROUTINE_RETURNS_COLUMNS", function.Columns); err != nil {
		return err
	}
	if _, err := analyzeBody(ctx, s, node, function.Params); err != nil {
		return err
	}
	function.Zone = s.Analyzer.Zone
	function.Dialect, function.Settings = s.Analyzer.Dialect, settings.Recorded(s.Analyzer.Dialect)
	return at(node.Name, s.Session.Catalog.CreateFunction(node.Name.Parts, function, lifetime(node.Creation), ifExists(node.Creation)))
}

// analyzeBody resolves a function's body over a row of its parameters, so that its errors show when it is made.
func analyzeBody(ctx context.Context, s *Statement, node *syntax.CreateFunction, params []catalog.Parameter) (ir.Plan, error) {
	row := &ir.Values{}
	for _, param := range params {
		row.Columns = append(row.Columns, ir.NewColumn(param.Name, param.Type))
		if param.Default != nil {
			if _, err := analyzeStored(ctx, s, node.Creation, syntax.SelectOf(syntax.CastTo(param.Default, param.Type))); err != nil {
				return nil, err
			}
		}
	}
	input := &syntax.Aliased{Input: row, Name: node.Name.Parts[len(node.Name.Parts)-1]}
	if node.Query == nil {
		return scalarBody(ctx, s, node, input)
	}
	body := &syntax.Aliased{Input: node.Query, Name: syntax.AutoName}
	plan, err := analyzeStored(ctx, s, node.Creation, &syntax.Join{Kind: ir.Inner, Left: input, Right: body, Lateral: true})
	if err == nil && node.Columns != nil && len(plan.Output())-len(params) != len(node.Columns) {
		return nil, errAt(node.Name, "USER_DEFINED_FUNCTIONS.RETURN_COLUMN_COUNT_MISMATCH",
			"the number of columns of %s is %d, but its query gives %d", node.Name, len(node.Columns), len(plan.Output())-len(params))
	}
	return plan, err
}

func scalarBody(ctx context.Context, s *Statement, node *syntax.CreateFunction, params ir.Plan) (ir.Plan, error) {
	binder := s.Analyzer.Binder
	for _, call := range tree.Collect[*syntax.Call](node.Body) {
		if call.Database == "" && (binder.IsAggregate(call.Name) || binder.IsWindow(call.Name) || binder.IsGenerator(call.Name)) {
			return nil, errAt(call, "USER_DEFINED_FUNCTIONS.CANNOT_CONTAIN_COMPLEX_FUNCTIONS",
				"a scalar function can use an aggregate, a window function or a generator only in a subquery")
		}
	}
	return analyzeStored(ctx, s, node.Creation, &syntax.Select{Input: params, Items: []ir.Expr{syntax.CastTo(node.Body, node.Returns)}})
}
