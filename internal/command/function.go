package command

import (
	"context"
	"slices"

	"github.com/sqlc-go/sqlc-go/frontend/analyzer"
	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/settings"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
)

func createFunction(ctx context.Context, s *Statement, node *syntax.CreateFunction) error {
	if err := fetchHome(ctx, s, node.Creation); err != nil {
		return err
	}
	function := catalog.FunctionOf(node, s.Text.Text())
	if err := checkFunction(ctx, s, node, function); err != nil {
		return err
	}
	function.Zone = s.Analyzer.Zone
	function.Dialect, function.Settings = s.Analyzer.Dialect, settings.Recorded(s.Analyzer.Dialect)
	return at(node.Name, s.Session.Catalog.CreateFunction(node.Name.Parts, function, lifetime(node.Creation), ifExists(node.Creation)))
}

// checkFunction finds the errors of a new function, which would otherwise show only when it is called.
func checkFunction(ctx context.Context, s *Statement, node *syntax.CreateFunction, function catalog.Function) error {
	for i, param := range node.Params {
		if i > 0 && node.Params[i-1].Default != nil && param.Default == nil {
			return errAt(param, "USER_DEFINED_FUNCTIONS.NOT_A_VALID_DEFAULT_PARAMETER_POSITION",
				"`%s` needs a default, since the parameter before it has one", param.Name)
		}
	}
	if err := checkDistinct(node.Name, "DUPLICATE_ROUTINE_PARAMETER_NAMES", fieldsOf(node.Params)); err != nil {
		return err
	}
	if err := checkDistinct(node.Name, "DUPLICATE_ROUTINE_RETURNS_COLUMNS", function.Columns); err != nil {
		return err
	}
	uses := &analyzer.Dependencies{}
	s.Analyzer.Dependencies = uses
	if _, err := analyzeBody(ctx, s, node, function.Params); err != nil {
		return err
	}
	if node.ContainsSQL && uses.ReadsData {
		return errAt(node.Name, "INVALID_SQL_FUNCTION_DATA_ACCESS", "%s says CONTAINS SQL, but reads a table or a view", node.Name).
			Suggest("write READS SQL DATA")
	}
	if node.OrReplace && callsReplaced(s, node, uses) {
		return errAt(node.Name, "CYCLIC_FUNCTION_REFERENCE", "%s would be defined in terms of itself", node.Name)
	}
	return nil
}

// callsReplaced reports whether a new body depends on the function that it replaces.
func callsReplaced(s *Statement, node *syntax.CreateFunction, uses *analyzer.Dependencies) bool {
	names := s.Session.Catalog
	replaced, isTemporary := names.Function(names.Qualified(node.Name.Parts, lifetime(node.Creation)), "")
	return replaced != nil && isTemporary == node.Temporary && slices.ContainsFunc(uses.Functions, func(called *catalog.Function) bool {
		return called.Name == replaced.Name && called.Database == replaced.Database && called.Text == replaced.Text
	})
}

// analyzeBody resolves a function's body over a row of its parameters.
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
