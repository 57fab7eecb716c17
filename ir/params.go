package ir

import (
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// InSet names the function that a value IN (sqlc.slice(name)) calls, with the value and an array [Param].
const InSet = "$in_set"

// Require names the function that checks a value which [AwaitsParams], and returns it. It is called when the query
// starts, wherever it stands, so that a parameter is refused as a literal in its place would be.
const Require = "$require"

// AllExprs returns every node of every expression in plan and its subqueries.
func AllExprs(plan Plan) (all []Expr) {
	for node := range tree.All(plan) {
		for _, root := range node.Exprs() {
			for e := range tree.All(root) {
				all = append(all, e)
				if subquery, ok := e.(*Subquery); ok {
					all = append(all, AllExprs(subquery.Plan)...)
				}
			}
		}
	}
	return all
}

// ParamsOf returns each use of a parameter in plan, those in subqueries included.
func ParamsOf(plan Plan) (params []*Param) {
	for _, e := range AllExprs(plan) {
		if param, ok := e.(*Param); ok {
			params = append(params, param)
		}
	}
	return params
}

// Declaration returns the parameter as a program lists it.
func (e *Param) Declaration() program.Param {
	return program.Param{Name: e.Name, Type: e.T, Nullable: e.Nullable, MayBeEmpty: e.MayBeEmpty, Choices: e.Choices}
}

// Choose returns the choice that a value stands for.
func (e *Param) Choose(given *Literal) (*Literal, error) {
	if given.T.Kind != types.StringKind {
		return nil, e.Declaration().NotAChoice(given.Format(new(Printer)))
	}
	chosen, err := e.Declaration().Accept(given.Cell)
	return &Literal{Span: e.Span, T: types.String, Cell: chosen}, err
}

// TransformAllExprs rewrites each node that [AllExprs] gives, from the leaves up.
func TransformAllExprs(plan Plan, rewrite func(Expr) Expr) Plan {
	return tree.TransformUp(plan, func(node Plan) Plan {
		return TransformExprs(node, func(e Expr) Expr {
			if subquery, ok := e.(*Subquery); ok {
				e = subquery.WithPlan(TransformAllExprs(subquery.Plan, rewrite))
			}
			return rewrite(e)
		})
	})
}
