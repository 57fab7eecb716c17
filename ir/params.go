package ir

import "github.com/sqlc-go/sqlc-go/ir/tree"

// ParamsOf returns each use of a parameter in plan, those in subqueries included.
func ParamsOf(plan Plan) (params []*Param) {
	for node := range tree.All(plan) {
		for _, root := range node.Exprs() {
			for e := range tree.All(root) {
				switch e := e.(type) {
				case *Param:
					params = append(params, e)
				case *Subquery:
					params = append(params, ParamsOf(e.Plan)...)
				}
			}
		}
	}
	return params
}
