package engine

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/analyzer"
	"github.com/sqlc-go/sqlc-go/internal/backend/interp"
	"github.com/sqlc-go/sqlc-go/internal/collated"
	"github.com/sqlc-go/sqlc-go/internal/command"
	"github.com/sqlc-go/sqlc-go/internal/govalue"
	"github.com/sqlc-go/sqlc-go/internal/registry"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// convertArguments returns the values of a loaded query's parameters.
func convertArguments(ctx context.Context, s *command.Statement, params []program.Param, args Arguments) (cells []value.Cell, _ error) {
	var names []string
	for _, declared := range params {
		names = append(names, declared.Name)
	}
	if err := checkPositions(lastPosition(maps.Keys(args)), lastPosition(slices.Values(names))); err != nil {
		return nil, err
	}
	for _, declared := range params {
		param := declared.Field()
		arg, given := args[param.Name]
		if !given {
			return nil, sqlerr.New("UNBOUND_SQL_PARAMETER", "parameter %s has no value", param.Name)
		}
		literal, err := arg.For(param.Type)
		if err != nil {
			return nil, sqlerr.Wrap(err, "INVALID_SQL_ARG", "argument %s", param.Name)
		}
		converted, err := convertExactly(ctx, s, literal, param)
		if err != nil {
			return nil, err
		}
		if hasForbiddenNull(converted.Cell, param.Type) {
			return nil, errCannotHold(param, literal)
		}
		cells = append(cells, converted.Cell)
	}
	return cells, nil
}

// convertExactly gives an argument the type that its parameter was compiled with, unless that would change its value.
func convertExactly(ctx context.Context, s *command.Statement, arg *ir.Literal, param types.Field) (*ir.Literal, error) {
	switch {
	case arg.Null:
		return ir.Null(param.Type), nil
	case arg.T.SameShape(param.Type):
		return arg, nil
	case arg.T.Kind == types.StringKind && param.Type.Kind == types.DecimalKind: // a cast would round it
		number, err := decimal.Parse(strings.TrimSpace(string(arg.V)))
		if err != nil {
			return nil, errCannotHold(param, arg)
		}
		if arg, err = govalue.Literal(number); err != nil {
			return nil, err
		}
	}
	cast := func(from *ir.Literal, to *types.Type) (*ir.Literal, error) {
		expr, err := s.Analyzer.AnalyzeExpr(ctx, analyzer.CheckedCastTo(from, to))
		if err != nil {
			return nil, err
		}
		return collated.Evaluator(interp.Evaluator(ctx, s.Moment), registry.Builtins)(expr)
	}
	converted, err := cast(arg, param.Type)
	if err != nil || arg.T.Kind == types.StringKind {
		return converted, err
	}
	if back, err := cast(converted, arg.T); err != nil || value.Compare(back.V, arg.V, arg.T) != 0 {
		return nil, errCannotHold(param, arg)
	}
	return converted, nil
}

func errCannotHold(param types.Field, arg *ir.Literal) error {
	err := sqlerr.New("INVALID_SQL_ARG", "parameter %s was compiled as %s, which cannot hold %s",
		param.Name, param.Type.SQL(), arg.Format(new(ir.Printer)))
	return program.Param{Name: param.Name, Type: param.Type}.Unfit(err)
}

// hasForbiddenNull reports whether a value has a NULL member where code that was compiled for t checks for none.
func hasForbiddenNull(cell value.Cell, t *types.Type) bool {
	if cell.Null || !t.IsNested() {
		return false
	}
	for i, member := range value.List(cell.V).All() {
		nullable := t.ElemNullable || t.Kind == types.StructKind && t.Fields[i].Nullable
		if member.Null && !nullable || hasForbiddenNull(member, t.Member(i)) {
			return true
		}
	}
	return false
}
