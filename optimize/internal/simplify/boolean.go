package simplify

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
)

// FlattenAnd merges nested ANDs, and drops TRUE and repeated terms. NULL must stay: NULL AND TRUE is not TRUE.
func FlattenAnd(e *ir.And) ir.Expr { return flatten(e, ir.IsTrue, ir.IsFalse, ir.AllOf) }

// FlattenOr is FlattenAnd for OR.
func FlattenOr(e *ir.Or) ir.Expr { return flatten(e, ir.IsFalse, ir.IsTrue, ir.AnyOf) }

func flatten[N ir.Expr](e N, neutral, decisive func(ir.Expr) bool, combine func(...ir.Expr) ir.Expr) ir.Expr {
	var terms []ir.Expr
	for _, term := range e.Children() {
		if nested, ok := term.(N); ok {
			terms = append(terms, nested.Children()...)
		} else if decisive(term) {
			return term
		} else if !neutral(term) {
			terms = append(terms, term)
		}
	}
	terms = WithoutRepeats(terms)
	if len(terms) > 1 && slices.Equal(terms, e.Children()) {
		return e
	}
	return combine(terms...)
}

// WithoutRepeats returns the conditions without those that an earlier one already tests.
func WithoutRepeats(conds []ir.Expr) []ir.Expr {
	seen := make(map[string]bool, len(conds))
	return build.Select(conds, func(cond ir.Expr) bool {
		key := ir.Key(cond)
		repeated := seen[key] && ir.Deterministic(cond)
		seen[key] = true
		return !repeated
	})
}

var opposites = map[ir.CompareOp]ir.CompareOp{
	ir.Equal: ir.NotEqual, ir.Less: ir.GreaterOrEqual, ir.Greater: ir.LessOrEqual,
	ir.NotEqual: ir.Equal, ir.GreaterOrEqual: ir.Less, ir.LessOrEqual: ir.Greater,
}

// PushNot moves a NOT inward. That holds for floats too, because NaN has a place in their order.
func PushNot(e *ir.Not) ir.Expr {
	negate := func(term ir.Expr) ir.Expr { return PushNot(&ir.Not{Span: e.Span, Input: term}) }
	switch input := e.Input.(type) {
	case *ir.Not:
		return input.Input
	case *ir.And:
		return ir.AnyOf(build.Map(input.Terms, negate)...)
	case *ir.Or:
		return ir.AllOf(build.Map(input.Terms, negate)...)
	case *ir.Compare:
		if op, ok := opposites[input.Op]; ok {
			return &ir.Compare{Span: input.Span, Op: op, Left: input.Left, Right: input.Right}
		}
	}
	return e
}

// FactorOr turns (a AND b) OR (a AND c) into a AND (b OR c), so that a can be a join key or reach a scan.
// A factor that can fail stays behind the terms that may guard it.
func FactorOr(e *ir.Or) ir.Expr {
	if !slices.ContainsFunc(e.Terms, func(term ir.Expr) bool { return len(ir.Conjuncts(term)) > 1 }) || !ir.Deterministic(e) {
		return e
	}
	branches := build.Map(e.Terms, ir.Conjuncts)
	count := map[string]int{}
	for _, branch := range branches {
		for _, term := range WithoutRepeats(branch) {
			count[ir.Key(term)]++
		}
	}
	isCommon := func(term ir.Expr) bool { return count[ir.Key(term)] == len(branches) && !ir.MayFail(term) }
	common := build.Select(branches[0], isCommon)
	if len(common) == 0 {
		return e
	}
	rest := build.Map(branches, func(branch []ir.Expr) ir.Expr {
		_, own := build.Partition(branch, isCommon)
		return ir.AllOf(own...)
	})
	return ir.AllOf(append(common, ir.AnyOf(rest...))...)
}

// MergeEqualities turns x = 1 OR x IN (2, 3) into one IN.
func MergeEqualities(e *ir.Or) ir.Expr {
	merged := &ir.In{Span: e.Span}
	for _, term := range e.Terms {
		operands := term.Children()
		_, isIn := term.(*ir.In)
		if compare, ok := term.(*ir.Compare); !isIn && (!ok || compare.Op != ir.Equal) {
			return e
		}
		_, isColumn := operands[0].(*ir.Column)
		if !isColumn || merged.Input != nil && merged.Input != operands[0] || !hasLiteralOperands(&ir.Or{Terms: operands[1:]}) {
			return e
		}
		merged.Input = operands[0]
		merged.List = append(merged.List, operands[1:]...)
	}
	return merged
}

// SimplifyCondition uses the fact that a filter or a join treats NULL as FALSE. That does not hold beneath a NOT.
func SimplifyCondition(plan ir.Plan) ir.Plan {
	switch plan.(type) {
	case *ir.Filter, *ir.Join:
		return ir.MapExprs(plan, condition)
	}
	return plan
}

// InlineLetInJoin spells out x + 1 BETWEEN low AND high, so that each comparison can narrow the join's search.
// The value is still computed once for a pair, as a kernel repeats no call.
func InlineLetInJoin(join *ir.Join) ir.Plan {
	conds, changed := tree.Map(ir.Conjuncts(join.Cond), func(cond ir.Expr) ir.Expr {
		let, ok := cond.(*ir.Let)
		if !ok || len(ir.Conjuncts(let.Body)) != 2 || !ir.Deterministic(let.Value) {
			return cond
		}
		return ir.Substitute(let.Body, map[*ir.Column]ir.Expr{let.Var: let.Value})
	})
	if !changed {
		return join
	}
	return join.WithExprs([]ir.Expr{ir.AllOf(conds...)})
}

func condition(cond ir.Expr) ir.Expr {
	switch e := cond.(type) {
	case *ir.And, *ir.Or:
		if terms := build.Map(e.Children(), condition); !slices.Equal(terms, e.Children()) {
			return e.WithChildren(terms)
		}
	case *ir.Literal:
		if e.Null {
			return ir.Bool(false)
		}
	case *ir.Coalesce:
		if len(e.Args) == 2 && ir.IsFalse(e.Args[1]) {
			return e.Args[0]
		}
	case *ir.Case:
		if when := e.Whens[0]; len(e.Whens) == 1 && ir.IsFalse(condition(e.Else)) && !ir.MayFail(when.Then) {
			return ir.AllOf(when.Cond, when.Then)
		}
	case *ir.Compare:
		if e.Op == ir.Equal && same(e.Left, e.Right) {
			return ir.IsNotNull(e.Left)
		}
	}
	return cond
}

func same(a, b ir.Expr) bool { return ir.Equivalent(a, b) && ir.Deterministic(a) }
