package command

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/analyzer"
	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/backend"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/runtime/assign"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

func declare(ctx context.Context, s *Statement, node *syntax.Declare) error {
	variable, err := newVariable(ctx, s, node)
	if err != nil {
		return err
	}
	if !node.Local {
		defer s.Session.NoteChange()
	}
	for _, name := range node.Names {
		if node.Local {
			err = s.locals.declare(name.Parts[0], variable)
		} else {
			err = s.Session.Catalog.DeclareVariable(name.Parts, variable, node.OrReplace)
		}
		if err != nil {
			return at(name, err)
		}
	}
	return nil
}

func newVariable(ctx context.Context, s *Statement, node *syntax.Declare) (catalog.Variable, error) {
	if node.Default == nil {
		return catalog.NewVariable(node.T), nil
	}
	if tree.Has[*ir.Subquery](node.Default) {
		return catalog.Variable{}, errAt(node.Default, "INVALID_DEFAULT_VALUE.SUBQUERY_EXPRESSION", "a default cannot hold a query").
			Suggest("declare the variable with a type, and then SET it")
	}
	row, err := valuesOf(ctx, s, func() (ir.Plan, error) {
		plan, err := s.Analyze(ctx, syntax.SelectOf(node.Default))
		if err != nil || node.T == nil {
			return plan, err
		}
		return converted(ctx, s, plan, node.Names[:1], []*types.Type{node.T})
	})
	if err != nil {
		return catalog.Variable{}, err
	}
	variable := catalog.NewVariable(row[0].T)
	if node.T != nil {
		variable = catalog.NewVariable(node.T)
	}
	if variable, err = holding(ctx, s, node.Names[0], variable, row[0]); err != nil {
		return variable, at(node.Default, err)
	}
	variable.Default = node.Default
	if _, isLiteral := node.Default.(*ir.Literal); isLiteral || tree.Has[*syntax.Param](node.Default) {
		variable.Default = variable.Value // a later statement has other parameters
	}
	return variable, nil
}

// holding returns a variable with a value of its type, which is padded or refused if that has a length.
func holding(ctx context.Context, s *Statement, name *syntax.Name, variable catalog.Variable, value *ir.Literal) (_ catalog.Variable, err error) {
	cell := value.Cell
	if variable.Declared != nil {
		column := types.Field{Name: keyOf(name.Parts), Type: variable.Declared, Nullable: true}
		cell, err = assign.To(ctx, column, variable.Value.T, s.Moment).Convert(cell)
	}
	return variable.With(cell), err
}

// valuesOf returns the one row of the query that analyze gives. With none, every value is NULL.
func valuesOf(ctx context.Context, s *Statement, analyze func() (ir.Plan, error)) ([]*ir.Literal, error) {
	plan, err := planOnce(ctx, s, s.Syntax, analyze)
	if err != nil {
		return nil, err
	}
	return onlyRow(ctx, s, plan)
}

func onlyRow(ctx context.Context, s *Statement, plan ir.Plan) ([]*ir.Literal, error) {
	if readsNoRows(plan) {
		return backend.Interpreting(s.Runner).OnlyRow(ctx, plan, s.Moment)
	}
	return s.Runner.OnlyRow(ctx, plan, s.Moment)
}

func readsNoRows(plan ir.Plan) bool {
	if slices.ContainsFunc(plan.Exprs(), tree.Has[*ir.Subquery]) {
		return false
	}
	switch node := plan.(type) {
	case *ir.Project:
		return readsNoRows(node.Input)
	case *ir.Values:
		return true
	default:
		return false
	}
}

// converted casts the columns of an analysed query to the types of variables. That follows ANSI's rules in any mode.
func converted(ctx context.Context, s *Statement, query ir.Plan, names []*syntax.Name, to []*types.Type) (ir.Plan, error) {
	output := query.Output()
	if len(output) != len(names) {
		return nil, errAt(names[0], "ASSIGNMENT_ARITY_MISMATCH",
			"the number of variables is %d, but that of values is %d", len(names), len(output))
	}
	casts := &syntax.Select{Input: &analyzer.Resolved{Plan: query}}
	for i, column := range output {
		casts.Items = append(casts.Items, &ir.Cast{Span: names[i].Span, Input: column, T: types.WithoutLengths(to[i])})
	}
	strict := s.Analyzer
	strict.Dialect.NonANSI = false
	return strict.Analyze(ctx, casts)
}

// target is a variable that a statement assigns to.
type target struct {
	catalog.Variable
	name *syntax.Name
	// block has the variable, unless it is the session's.
	block *locals
}

// targetsNamed finds variables. unknown is the class of the error for a name that is none.
func targetsNamed(s *Statement, names []*syntax.Name, unknown sqlerr.Class) (targets []target, _ error) {
	for _, name := range names {
		variable, block, ok := findVariable(s, name.Parts)
		if !ok {
			hint := "make one with DECLARE"
			if s.locals != nil && len(name.Parts) > 2 {
				hint = "to change a setting in a script, use EXECUTE IMMEDIATE 'SET ...'"
			}
			return nil, errAt(name, unknown, "no variable named %s", name).Suggest("%s", hint)
		}
		for _, earlier := range targets {
			if earlier.block == block && keyOf(earlier.name.Parts) == keyOf(name.Parts) {
				return nil, errAt(name, "DUPLICATE_ASSIGNMENTS", "%s is assigned twice", name)
			}
		}
		targets = append(targets, target{variable, name, block})
	}
	return targets, nil
}

func typesOfTargets(targets []target) (of []*types.Type) {
	for _, t := range targets {
		of = append(of, t.Value.T)
	}
	return of
}

// assignRow checks every value before it assigns any.
func assignRow(ctx context.Context, s *Statement, targets []target, row []*ir.Literal) (err error) {
	for i, t := range targets {
		if targets[i].Variable, err = holding(ctx, s, t.name, t.Variable, row[i]); err != nil {
			return at(t.name, err)
		}
	}
	for _, t := range targets {
		if t.block != nil {
			err = t.block.set(keyOf(t.name.Parts), t.Variable)
		} else {
			err = s.Session.Catalog.SetVariable(t.name.Parts, t.Value)
			noteNewValues(s)
		}
		if err != nil {
			return at(t.name, err)
		}
	}
	return nil
}

func setVariables(ctx context.Context, s *Statement, node *syntax.SetVariables) error {
	targets, err := targetsNamed(s, node.Names, "UNRESOLVED_VARIABLE")
	if err != nil {
		return err
	}
	row, err := valuesOf(ctx, s, func() (ir.Plan, error) {
		for _, t := range targets {
			s.kept.noteType(t.name.Parts, t.Value.T)
		}
		plan, err := analyzeAssigned(ctx, s, node.Query, targets)
		if err != nil {
			return nil, err
		}
		return converted(ctx, s, plan, node.Names, typesOfTargets(targets))
	})
	if err != nil {
		return err
	}
	return assignRow(ctx, s, targets, row)
}

// analyzeAssigned resolves a query in which the word DEFAULT stands for the default of its target, which is computed anew.
// A column of that name goes first.
func analyzeAssigned(ctx context.Context, s *Statement, query ir.Plan, targets []target) (ir.Plan, error) {
	plan, err := s.Analyze(ctx, query)
	if unresolvedDefault(err) == nil {
		return plan, err
	}
	plan, err = s.Analyze(ctx, syntax.ReplaceItems(query, func(item ir.Expr, i int, _ string) ir.Expr {
		if !syntax.IsDefault(item) || i < 0 {
			return item
		}
		return targets[min(i, len(targets)-1)].Default
	}))
	if fault := unresolvedDefault(err); fault != nil {
		return nil, errAt(fault.Span, "DEFAULT_PLACEMENT_INVALID", "DEFAULT can stand only as a whole value")
	}
	return plan, err
}

// unresolvedDefault returns an error if it says that no column is named DEFAULT, and otherwise nil.
func unresolvedDefault(err error) *sqlerr.Error {
	fault, ok := errors.AsType[*sqlerr.Error](err)
	if ok && fault.Class.Main() == "UNRESOLVED_COLUMN" && syntax.IsDefault(&syntax.Name{Span: fault.Span}) {
		return fault
	}
	return nil
}

// refuseSettingOfVariable fails if SET key = value names a variable, which it would leave as it is.
func refuseSettingOfVariable(s *Statement, node *syntax.Set) error {
	if _, isVariable := s.Session.Catalog.Variable(strings.Split(node.Key, ".")); !isVariable || !node.HasValue {
		return nil
	}
	return errAt(node, "UNSUPPORTED_FEATURE.SET_VARIABLE_USING_SET", "%s is a variable, not a setting", node.Key).Suggest("write SET VAR")
}
