package analyzer

import (
	"reflect"

	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
)

// The rules, by the type of the node that each resolves. They call each other through these tables, so init fills them.
var (
	planRules = map[reflect.Type]func(env, ir.Plan) *relation{}
	exprRules = map[reflect.Type]func(*scope, ir.Expr) ir.Expr{}
)

func init() {
	// Relations.
	onPlan(resolveRelation)
	onPlan(resolveAliased)
	onPlan(resolveValues)
	onPlan(resolveTableFunction)
	onPlan(resolveWith)
	onPlan(resolveSample)
	onPlan(resolveOpenFrame)
	onPlan(resolveCharScan)
	// Operators.
	onPlan(resolveFilter)
	onPlan(resolveSelect)
	onPlan(resolveResultClause[*ir.Sort])
	onPlan(resolveResultClause[*ir.Limit])
	onPlan(resolveResultClause[*syntax.Distribute])
	onPlan(resolveJoin)
	onPlan(resolveHint)
	onPlan(resolveHinted)
	onPlan(resolveSetOp)
	onPlan(resolveLateralView)
	onPlan(resolvePivot)
	onPlan(resolveUnpivot)
	onPlan(resolveScript)
	// Pipe syntax.
	onPlan(resolvePipe)
	onPlan(resolveExtend)
	onPlan(resolveDrop)
	onPlan(resolvePipeAggregate)

	// References.
	onExpr(resolveName)
	onExpr(resolveColumn)
	onExpr(resolveField)
	onExpr(resolveSubscript)
	onExpr(resolveParam)
	onExpr(resolveEmptyList)
	onExpr(resolveArgument)
	onExpr(resolveAlias)
	// Functions, aggregates, windows and subqueries.
	onExpr(resolveCall)
	onExpr(resolveOver)
	onExpr(resolveSubquery)
	// Type coercion.
	onExpr(resolveCast)
	onExpr(resolveMomentLiteral)
	onExpr(resolveCheckedCast)
	onExpr(resolvePartitionCast)
	onExpr(resolveCompare)
	onExpr(resolveIn)
	onExpr(resolveCase)
	onExpr(resolveLogic[*ir.And])
	onExpr(resolveLogic[*ir.Or])
	onExpr(resolveLogic[*ir.Not])
	// Nodes that mean something only where another rule takes them.
	onExpr(refuseStar)
	onExpr(refuseInvalid)
	onExpr(refuseLambda)
	onExpr(refuseGroupingSets)
}

func onPlan[N ir.Plan](rule func(env, N) *relation) {
	planRules[reflect.TypeFor[N]()] = func(e env, node ir.Plan) *relation { return rule(e, node.(N)) }
}

func onExpr[N ir.Expr](rule func(*scope, N) ir.Expr) {
	exprRules[reflect.TypeFor[N]()] = func(s *scope, node ir.Expr) ir.Expr { return rule(s, node.(N)) }
}

// plan resolves a plan by its rule. One that has no rule is resolved already.
func (e env) plan(node ir.Plan) *relation {
	check(e.ctx.Err())
	e.countOperator()
	if rule := planRules[reflect.TypeOf(node)]; rule != nil {
		return e.withMetadata(rule(e, node))
	}
	return acceptResolved(e, node)
}

func (s *scope) expr(node ir.Expr) ir.Expr {
	if s.collation != "" {
		return s.resolveUnderCollation(node)
	}
	return s.resolve(node)
}

// resolve resolves an expression by its rule. One that has no rule needs only its children resolved.
func (s *scope) resolve(node ir.Expr) ir.Expr {
	check(s.ctx.Err())
	if rule := exprRules[reflect.TypeOf(node)]; rule != nil {
		resolved := rule(s, node)
		if call, ok := node.(*syntax.Call); ok {
			s.checkType(resolved.Type(), call.Span)
		}
		s.countExpr(resolved, s.MostBytes)
		return resolved
	}
	s.countExpr(node, s.MostBytes)
	return tree.MapChildren(node, s.expr)
}

func (s *scope) exprs(nodes []ir.Expr) []ir.Expr { return mapSlice(nodes, s.expr) }

func mapSlice[T, U any](items []T, f func(T) U) []U {
	mapped := make([]U, len(items))
	for i, item := range items {
		mapped[i] = f(item)
	}
	return mapped
}
