package pushdown

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/optimize/internal/derive"
)

// InferFilters carries a comparison with constants across equalities: a = b and a < 5 give b < 5.
// It adds to join conditions, so that PushJoinCondition decides where that is safe.
func InferFilters(plan ir.Plan) ir.Plan {
	inferred, _ := infer(plan)
	return inferred
}

// maxFacts keeps a long chain of operators from going over all the conditions below each. The nearest ones stay.
const maxFacts = 100

// usable returns facts with those of the conditions that could lead to others.
func usable(facts []ir.Expr, conds ...ir.Expr) []ir.Expr {
	facts = slices.Concat(facts, build.Select(conds, func(cond ir.Expr) bool {
		_, _, equates := derive.EqualColumns(cond)
		return equates || testedColumn(cond) != nil
	}))
	return facts[max(len(facts)-maxFacts, 0):]
}

// infer also returns conditions that hold for every row of the plan.
func infer(plan ir.Plan) (ir.Plan, []ir.Expr) {
	var below [][]ir.Expr
	plan = tree.MapChildren(plan, func(child ir.Plan) ir.Plan {
		child, facts := infer(child)
		below = append(below, facts)
		return child
	})
	switch n := plan.(type) {
	case *ir.Scan:
		return n, usable(nil, n.Filters...)
	case *ir.Filter:
		return n, usable(below[0], ir.Conjuncts(n.Cond)...)
	case *ir.Project, *ir.Aggregate:
		if len(below[0]) == 0 {
			return n, nil
		}
		return n, build.Select(below[0], within(derive.Outputs(n)))
	case *ir.Sort, *ir.Limit, *ir.Window, *ir.Generate, *ir.With, *ir.Barrier:
		return n, below[len(below)-1]
	case *ir.Join:
		return inferInJoin(n, below[0], below[1])
	}
	return plan, nil
}

func inferInJoin(join *ir.Join, left, right []ir.Expr) (ir.Plan, []ir.Expr) {
	filterable := ir.ColumnSet{}
	if derive.DropsUnmatchedLeft(join.Kind) {
		filterable.Add(join.Left.Output()...)
	}
	if !join.Kind.PadsLeft() {
		filterable.Add(join.Right.Output()...)
	}
	matched := slices.Concat(left, right, ir.Conjuncts(join.Cond))
	added := build.Select(consequences(matched), within(filterable))
	var plan ir.Plan = join
	if len(added) > 0 && ir.Deterministic(join.Cond) {
		plan = join.WithExprs([]ir.Expr{ir.AllOf(slices.Concat(ir.Conjuncts(join.Cond), added)...)})
	}
	switch join.Kind {
	case ir.Inner:
		return plan, usable(slices.Concat(left, right), slices.Concat(ir.Conjuncts(join.Cond), added)...)
	case ir.RightOuter:
		return plan, right
	case ir.FullOuter:
		return plan, nil
	default:
	}
	return plan, left
}

// consequences returns the tests that follow from the facts and are not among them.
func consequences(facts []ir.Expr) []ir.Expr {
	equal := map[*ir.Column][]*ir.Column{}
	for _, fact := range facts {
		if a, b, ok := derive.EqualColumns(fact); ok {
			equal[a], equal[b] = append(equal[a], b), append(equal[b], a)
		}
	}
	tests := build.Select(facts, func(fact ir.Expr) bool { return equal[testedColumn(fact)] != nil })
	given := len(tests)
	known := map[string]bool{}
	for _, test := range tests {
		known[ir.Key(test)] = true
	}
	for i := 0; i < len(tests); i++ {
		column := testedColumn(tests[i])
		for _, other := range equal[column] {
			test := ir.Substitute(tests[i], map[*ir.Column]ir.Expr{column: other})
			if key := ir.Key(test); !known[key] {
				known[key] = true
				tests = append(tests, test)
			}
		}
	}
	return tests[given:]
}

// testedColumn returns the one column that cond compares with constants, or nil.
// A function of it would not do: 0.0 equals -0.0, and their text differs.
func testedColumn(cond ir.Expr) *ir.Column {
	operands := cond.Children()
	switch cond.(type) {
	case *ir.Compare, *ir.In:
		isFixed := func(e ir.Expr) bool { return len(ir.Uses(e)) == 0 && ir.Deterministic(e) && !ir.MayFail(e) }
		if column, ok := operands[0].(*ir.Column); ok && derive.All(operands[1:], isFixed) {
			return column
		}
	case *ir.And, *ir.Or:
		if column := testedColumn(operands[0]); derive.All(operands[1:], func(e ir.Expr) bool { return testedColumn(e) == column }) {
			return column
		}
	}
	return nil
}

// InferFiltersFromOr adds to a join's condition what an OR over several tables says of each one alone:
// (a.x = 1 AND b.y = 2) OR (a.x = 3 AND b.y = 4) gives a.x = 1 OR a.x = 3.
func InferFiltersFromOr(join *ir.Join) ir.Plan {
	conds := ir.Conjuncts(join.Cond)
	var added []ir.Expr
	for _, cond := range conds {
		if _, ok := cond.(*ir.Or); !ok || !ir.Deterministic(join.Cond) {
			continue
		}
		for _, table := range joinedTables(join) {
			if part := derive.Implied(cond, derive.Outputs(table)); !ir.IsTrue(part) && !ir.Equivalent(part, cond) {
				added = append(added, part)
			}
		}
	}
	if len(added) == 0 {
		return join
	}
	return join.WithExprs([]ir.Expr{ir.AllOf(slices.Concat(conds, added)...)})
}

func joinedTables(plan ir.Plan) []ir.Plan {
	if join, ok := plan.(*ir.Join); ok {
		return append(joinedTables(join.Left), joinedTables(join.Right)...)
	}
	return []ir.Plan{plan}
}
