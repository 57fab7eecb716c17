package command

import (
	"context"
	"slices"
	"strconv"

	"github.com/sqlc-go/sqlc-go/frontend/parser"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/backend"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// deepestExecution bounds EXECUTE IMMEDIATE within itself, since a variable can hold the text that executes it.
const deepestExecution = 32

// executeImmediate runs a text as a statement of the session, which sees no variable of a script.
func executeImmediate(ctx context.Context, s *Statement, node *syntax.ExecuteImmediate) (ir.Plan, error) {
	if s.depth == deepestExecution {
		return nil, errAt(s.Text, "NESTED_EXECUTE_IMMEDIATE", "EXECUTE IMMEDIATE is nested more than %d deep", deepestExecution)
	}
	targets, err := targetsNamed(s, node.Into, "UNRESOLVED_COLUMN.WITHOUT_SUGGESTION")
	if err != nil {
		return nil, err
	}
	inner, err := parseExecuted(ctx, s, node)
	if err != nil {
		return nil, err
	}
	if err := checkExecuted(node, inner.Syntax); err != nil {
		return nil, err
	}
	result, err := inner.run(ctx)
	s.RowsWritten += inner.RowsWritten
	s.executed = inner.Executed()
	switch {
	case err != nil:
		return nil, err
	case len(targets) > 0:
		if err := checkExecuted(node, s.executed); err != nil {
			return nil, err
		}
		return nil, assignInto(ctx, s, node, targets, result)
	case result == nil:
		return nil, nil
	default:
		return result.Plan, nil
	}
}

// Executed returns the Syntax of a statement that has run, or for EXECUTE IMMEDIATE that of its text.
func (s *Statement) Executed() syntax.Statement {
	if s.executed != nil {
		return s.executed
	}
	return s.Syntax
}

func checkExecuted(node *syntax.ExecuteImmediate, executed syntax.Statement) error {
	switch inner := executed.(type) {
	case *syntax.Compound:
		return errAt(node.Text, "SQL_SCRIPT_IN_EXECUTE_IMMEDIATE", "EXECUTE IMMEDIATE cannot run BEGIN ... END")
	case *syntax.Query:
		return nil
	case *syntax.ExecuteImmediate:
		if len(inner.Into) == 0 {
			return nil // its own text decides
		}
	default:
	}
	if len(node.Into) == 0 {
		return nil
	}
	return errAt(node.Text, "INVALID_STATEMENT_FOR_EXECUTE_INTO", "INTO needs a query, and this text is another statement")
}

func assignInto(ctx context.Context, s *Statement, node *syntax.ExecuteImmediate, targets []target, result *backend.Result) error {
	plan, err := converted(ctx, s, result.Plan, node.Into, typesOfTargets(targets))
	if err != nil {
		return err
	}
	row, err := onlyRow(ctx, s, plan)
	if err != nil {
		return at(s.Text, err)
	}
	return assignRow(ctx, s, targets, row)
}

// parseExecuted returns the statement that the text spells, with its arguments.
func parseExecuted(ctx context.Context, s *Statement, node *syntax.ExecuteImmediate) (*Statement, error) {
	row, err := valuesOf(ctx, s, func() (ir.Plan, error) { return analyzeOperands(ctx, s, node) })
	if err != nil {
		return nil, err
	}
	if row[0].Null {
		return nil, errAt(node.Text, "NULL_QUERY_STRING_EXECUTE_IMMEDIATE", "the text to execute is NULL")
	}
	text, err := parser.Substitute(parser.StandingFor(node.Text.Where(), string(row[0].V)), s.Session.Variable)
	if err != nil {
		return nil, err
	}
	arguments, err := argumentsOf(node, row[1:], parser.Markers(text))
	if err != nil {
		return nil, err
	}
	if text, err = parser.Inline(text, arguments, s.Analyzer.Dialect); err != nil {
		return nil, err
	}
	params := Params{Values: map[string]ir.Expr{}}
	for name, argument := range arguments {
		params.Values[name] = argument
	}
	inner := New(s.Runner, text, params)
	inner.script = s.script
	inner.depth = s.depth + 1
	return inner, parse(ctx, inner)
}

// analyzeOperands returns the query of the text and the arguments.
func analyzeOperands(ctx context.Context, s *Statement, node *syntax.ExecuteImmediate) (ir.Plan, error) {
	operands := []ir.Expr{node.Text}
	for _, argument := range node.Using {
		if alias, ok := argument.(*syntax.Alias); ok {
			argument = alias.Input
		}
		operands = append(operands, argument)
	}
	plan, err := s.Analyze(ctx, syntax.SelectOf(operands...))
	switch {
	case err != nil:
		return nil, err
	case len(plan.Output()) != len(operands) || !ir.DeterministicPlan(plan):
		return nil, errAt(s.Text, "UNSUPPORTED_EXPR_FOR_PARAMETER", "the text and each argument must be one deterministic value")
	case plan.Output()[0].T.Kind != types.StringKind:
		return nil, errAt(node.Text, "INVALID_EXPR_TYPE_FOR_QUERY_EXECUTE_IMMEDIATE",
			"the text to execute must be a STRING, and this is %s", plan.Output()[0].T.SQL())
	}
	return plan, nil
}

// argumentsOf returns the values of USING by position, and by name. A variable has its own name, unless it is given another.
func argumentsOf(node *syntax.ExecuteImmediate, values []*ir.Literal, markers []parser.Marker) (map[string]*ir.Literal, error) {
	needsNames := len(markers) > 0 && !slices.ContainsFunc(markers, func(m parser.Marker) bool { return m.Positional })
	arguments := map[string]*ir.Literal{}
	aliases := map[string]bool{}
	for i, argument := range node.Using {
		arguments[strconv.Itoa(i+1)] = values[i]
		switch named := argument.(type) {
		case *syntax.Alias:
			if aliases[named.Names[0]] {
				return nil, errAt(named, "EXEC_IMMEDIATE_DUPLICATE_ARGUMENT_ALIASES", "two arguments are named `%s`", named.Names[0])
			}
			aliases[named.Names[0]] = true
			arguments[named.Names[0]] = values[i]
		case *syntax.Name:
			arguments[named.Parts[len(named.Parts)-1]] = values[i]
		default:
			if needsNames {
				return nil, errAt(argument, "ALL_PARAMETERS_MUST_BE_NAMED", "the text has :name parameters, so this argument needs a name").
					Suggest("add AS name")
			}
		}
	}
	return arguments, nil
}
