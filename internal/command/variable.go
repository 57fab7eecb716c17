package command

import (
	"context"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
)

func declare(ctx context.Context, s *Statement, node *syntax.Declare) (err error) {
	initial := ir.Null(node.T)
	if node.Default != nil {
		if initial, err = s.evaluate(ctx, syntax.CastTo(node.Default, node.T)); err != nil {
			return err
		}
	}
	return at(node.Name, s.Session.Catalog.DeclareVariable(node.Name.Parts, initial, node.OrReplace))
}

// setVariables computes every value before it assigns any.
func setVariables(ctx context.Context, s *Statement, node *syntax.SetVariables) error {
	variables, err := variablesNamed(s, node.Names)
	if err != nil {
		return err
	}
	plan, err := s.Analyze(ctx, syntax.ReplaceItems(node.Query, func(item ir.Expr, i int, _ string) ir.Expr {
		if !syntax.IsDefault(item) || i < 0 {
			return item
		}
		return variables[min(i, len(variables)-1)].Default
	}))
	if err != nil {
		return err
	}
	if got := len(plan.Output()); got != len(variables) {
		return errAt(node.Names[0], "ASSIGNMENT_ARITY_MISMATCH",
			"the number of variables is %d, but that of values is %d", len(variables), got)
	}
	row, err := s.Runner.OnlyRow(ctx, plan, s.Moment)
	for i := 0; i < len(row) && err == nil; i++ {
		row[i].Span = node.Names[i].Span
		row[i], err = s.evaluate(ctx, syntax.CastTo(row[i], variables[i].Value.T))
	}
	for i := 0; i < len(row) && err == nil; i++ {
		err = s.Session.Catalog.SetVariable(node.Names[i].Parts, row[i])
	}
	return err
}

func variablesNamed(s *Statement, names []*syntax.Name) (variables []catalog.Variable, err error) {
	taken := map[string]bool{}
	for _, name := range names {
		variable, ok := s.Session.Catalog.Variable(name.Parts)
		key := strings.ToLower(name.Parts[len(name.Parts)-1])
		switch {
		case !ok:
			return nil, errAt(name, "UNRESOLVED_VARIABLE", "no variable named %s", name).Suggest("make one with DECLARE")
		case taken[key]:
			return nil, errAt(name, "DUPLICATE_ASSIGNMENTS", "%s is assigned twice", name)
		}
		variables, taken[key] = append(variables, variable), true
	}
	return variables, nil
}
