package command

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/analyzer"
	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/settings"
	"github.com/sqlc-go/sqlc-go/internal/store"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

func createFunction(ctx context.Context, s *Statement, node *syntax.CreateFunction) error {
	if err := fetchHome(ctx, s, syntax.FunctionObject, node.Creation); err != nil {
		return err
	}
	function := catalog.FunctionOf(node, s.Text.Text())
	body, err := checkFunction(ctx, s, node, function)
	if err != nil {
		return err
	}
	if function.Notes, err = newNotes(s, syntax.FunctionObject, syntax.Notes{Comment: node.Comment}); err != nil {
		return err
	}
	function.Zone = s.Analyzer.Zone
	function.Dialect, function.Settings = s.Analyzer.Dialect, settings.Recorded(s.Analyzer.Dialect)
	created := store.NewFunction{Function: function, Body: bodyOf(ctx, s, node.Creation, bodyOver(node, function.Params))}
	created.Returns = cmp.Or(node.Parts.Returns, returnsOf(node, body))
	created.Deterministic = !slices.ContainsFunc(ir.AllExprs(body), func(e ir.Expr) bool { return !ir.Deterministic(e) })
	return at(node.Name, s.Session.StoreFor(created.Lifetime).CreateFunction(ctx, s.Session.Catalog, created))
}

// returnsOf spells the type, or the columns, that an analysed body has.
func returnsOf(node *syntax.CreateFunction, body ir.Plan) string {
	if node.Query == nil {
		return body.Output()[0].T.SQL()
	}
	var columns []string
	for _, column := range body.Output()[len(node.Params):] {
		columns = append(columns, types.QuoteName(column.Name)+" "+column.T.SQL())
	}
	return strings.Join(columns, ", ")
}

// checkFunction finds the errors of a new function, which would otherwise show only when it is called. It returns the analysed body.
func checkFunction(ctx context.Context, s *Statement, node *syntax.CreateFunction, function catalog.Function) (ir.Plan, error) {
	for i, param := range node.Params {
		if i > 0 && node.Params[i-1].Default != nil && param.Default == nil {
			return nil, errAt(param, "USER_DEFINED_FUNCTIONS.NOT_A_VALID_DEFAULT_PARAMETER_POSITION",
				"`%s` needs a default, since the parameter before it has one", param.Name)
		}
	}
	if err := checkDistinct(node.Name, "DUPLICATE_ROUTINE_PARAMETER_NAMES", fieldsOf(node.Params)); err != nil {
		return nil, err
	}
	if err := checkDistinct(node.Name, "DUPLICATE_ROUTINE_RETURNS_COLUMNS", function.Columns); err != nil {
		return nil, err
	}
	uses := &analyzer.Dependencies{}
	s.Analyzer.Dependencies = uses
	body, err := analyzeBody(ctx, s, node, function.Params)
	if err != nil {
		return nil, err
	}
	if node.ContainsSQL && uses.ReadsData {
		return nil, errAt(node.Name, "INVALID_SQL_FUNCTION_DATA_ACCESS", "%s says CONTAINS SQL, but reads a table or a view", node.Name).
			Suggest("write READS SQL DATA")
	}
	if node.OrReplace && callsReplaced(s, node, uses) {
		return nil, errAt(node.Name, "CYCLIC_FUNCTION_REFERENCE", "%s would be defined in terms of itself", node.Name)
	}
	return body, nil
}

// callsReplaced reports whether a new body depends on the function that it replaces.
func callsReplaced(s *Statement, node *syntax.CreateFunction, uses *analyzer.Dependencies) bool {
	names := s.Session.Catalog
	replaced, isTemporary := names.Function(names.Qualified(node.Name.Parts, lifetime(node.Creation)), "")
	return replaced != nil && isTemporary == node.Temporary && slices.ContainsFunc(uses.Functions, func(called *catalog.Function) bool {
		return called.Name == replaced.Name && called.Database == replaced.Database && called.Text == replaced.Text
	})
}

// analyzeBody resolves the defaults of a function's parameters, and its body.
func analyzeBody(ctx context.Context, s *Statement, node *syntax.CreateFunction, params []catalog.Parameter) (ir.Plan, error) {
	for _, param := range params {
		if param.Default != nil {
			if _, err := analyzeStored(ctx, s, node.Creation, syntax.SelectOf(syntax.CastTo(param.Default, param.Type))); err != nil {
				return nil, err
			}
		}
	}
	if err := checkScalarBody(s, node); err != nil {
		return nil, err
	}
	plan, err := analyzeStored(ctx, s, node.Creation, bodyOver(node, params))
	if err == nil && node.Columns != nil && len(plan.Output())-len(params) != len(node.Columns) {
		return nil, errAt(node.Name, "USER_DEFINED_FUNCTIONS.RETURN_COLUMN_COUNT_MISMATCH",
			"the number of columns of %s is %d, but its query gives %d", node.Name, len(node.Columns), len(plan.Output())-len(params))
	}
	return plan, err
}

// bodyOver returns a query of a function's body over a row of its parameters. That of a table function gives those first.
func bodyOver(node *syntax.CreateFunction, params []catalog.Parameter) ir.Plan {
	row := &ir.Values{}
	for _, param := range params {
		row.Columns = append(row.Columns, ir.NewColumn(param.Name, param.Type))
	}
	input := &syntax.Aliased{Input: row, Name: node.Name.Parts[len(node.Name.Parts)-1]}
	if node.Query == nil {
		return &syntax.Select{Input: input, Items: []ir.Expr{syntax.CastTo(node.Body, node.Returns)}}
	}
	return &syntax.Join{Kind: ir.Inner, Left: input, Right: &syntax.Aliased{Input: node.Query, Name: syntax.AutoName}, Lateral: true}
}

func checkScalarBody(s *Statement, node *syntax.CreateFunction) error {
	if node.Body == nil {
		return nil
	}
	binder := s.Analyzer.Binder
	for _, call := range tree.Collect[*syntax.Call](node.Body) {
		if call.Database == "" && (binder.IsAggregate(call.Name) || binder.IsWindow(call.Name) || binder.IsGenerator(call.Name)) {
			return errAt(call, "USER_DEFINED_FUNCTIONS.CANNOT_CONTAIN_COMPLEX_FUNCTIONS",
				"a scalar function can use an aggregate, a window function or a generator only in a subquery")
		}
	}
	return nil
}
