// Package simplify rewrites expressions into cheaper ones of the same type and value.
// As in Spark, an operand that cannot change the value is dropped even if evaluating it would have failed.
package simplify

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/optimize/internal/derive"
)

// Simplifier holds the rules that evaluate or call functions.
type Simplifier struct {
	Functions ir.Functions
	Evaluate  ir.Evaluator
}

// FoldConstant evaluates an operation on literals. One that fails stays, since no row may ever reach it.
func (s Simplifier) FoldConstant(e ir.Expr) ir.Expr {
	if _, isLambda := e.(*ir.Lambda); isLambda || s.Evaluate == nil || !hasLiteralOperands(e) || !ir.Foldable(e) {
		return e
	}
	literal, err := s.Evaluate(e)
	if err != nil {
		return e
	}
	return &ir.Literal{Span: e.Where(), T: e.Type(), Cell: literal.Cell}
}

func hasLiteralOperands(e ir.Expr) bool {
	return derive.All(e.Children(), func(operand ir.Expr) bool {
		_, isLambda := operand.(*ir.Lambda)
		return isLambda || isLiteral(operand)
	})
}

func isLiteral(e ir.Expr) bool {
	_, ok := e.(*ir.Literal)
	return ok
}

// PropagateNull makes NULL an operation that is NULL whenever a certain operand is.
func PropagateNull(e ir.Expr) ir.Expr {
	if slices.ContainsFunc(e.Children(), ir.IsNullLiteral) && slices.ContainsFunc(ir.StrictOperands(e), ir.IsNullLiteral) {
		return ir.Null(e.Type())
	}
	return e
}

// TrimCoalesce drops NULL arguments, and those after a value.
func TrimCoalesce(e *ir.Coalesce) ir.Expr {
	return firstNotNull(e, build.Select(e.Args, func(arg ir.Expr) bool { return !ir.IsNullLiteral(arg) }), isLiteral)
}

// firstNotNull returns e with only the given arguments, up to the first that is never NULL.
func firstNotNull(e *ir.Coalesce, args []ir.Expr, notNull func(ir.Expr) bool) ir.Expr {
	if at := slices.IndexFunc(args, notNull); at >= 0 {
		args = args[:at+1]
	}
	switch len(args) {
	case 0:
		return ir.Null(e.Type())
	case 1:
		return args[0]
	case len(e.Args):
		return e
	}
	return e.WithChildren(args)
}

// TrimCase drops the branches that no row can take.
func TrimCase(e *ir.Case) ir.Expr {
	trimmed := &ir.Case{Span: e.Span, Else: e.Else}
	for _, when := range e.Whens {
		if ir.IsTrue(when.Cond) {
			trimmed.Else = when.Then
			break
		}
		if !isLiteral(when.Cond) {
			trimmed.Whens = append(trimmed.Whens, when)
		}
	}
	switch len(trimmed.Whens) {
	case 0:
		return trimmed.Else
	case len(e.Whens):
		return e
	}
	return trimmed
}

// InlineLet substitutes a variable whose value is next to free, which lets other rules see through a BETWEEN.
// Any other value would be computed once for each use.
func InlineLet(e *ir.Let) ir.Expr {
	value := e.Value
	if cast, ok := value.(*ir.Cast); ok && !ir.MayFail(cast) && cast.T.IsNumeric() {
		value = cast.Input
	}
	if !derive.Trivial(value) {
		return e
	}
	return ir.Substitute(e.Body, map[*ir.Column]ir.Expr{e.Var: e.Value})
}
