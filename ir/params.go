package ir

import "github.com/sqlc-go/sqlc-go/ir/tree"

// InSet names the function that a value IN (sqlc.slice(name)) calls, with the value and an array [Param].
const InSet = "$in_set"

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
