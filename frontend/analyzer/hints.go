package analyzer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

func resolveHint(e env, node *syntax.Hinted) *relation { return e.plan(hinted(node.Input, node.Hint)) }

func resolveHinted(e env, node *ir.Hinted) *relation {
	input := e.plan(node.Input)
	return input.withPlan(node.WithChildren([]ir.Plan{input.plan}))
}

// hinted marks the relations of from that the join hints name. As in Spark, the first hint for a relation counts,
// and an unknown hint or relation is not an error.
func hinted(from ir.Plan, hints ...syntax.Hint) ir.Plan {
	var whole ir.JoinHint
	for _, written := range hints {
		hint := ir.JoinHintNamed(written.Name)
		if hint == ir.NoHint {
			continue
		}
		if len(written.Args) == 0 {
			whole = cmp.Or(whole, hint)
		}
		for _, arg := range written.Args {
			from = markRelation(from, hintedName(arg, written), hint)
		}
	}
	if whole != ir.NoHint {
		return &ir.Hinted{Input: from, Hint: whole}
	}
	return from
}

func hintedName(arg ir.Expr, hint syntax.Hint) []string {
	if name, ok := arg.(*syntax.Name); ok {
		return name.Parts
	}
	text, ok := arg.(*ir.Literal)
	if !ok || text.Null || text.T.Kind != types.StringKind {
		fail(hint.Span, "INVALID_PARAMETER_VALUE", "the hint %s takes the names of tables", hint.Name)
	}
	return strings.Split(string(text.V), ".")
}

// markRelation does not look into an alias, a view or a WITH, whose names are their own.
func markRelation(plan ir.Plan, name []string, hint ir.JoinHint) ir.Plan {
	var qualifier []string
	switch n := plan.(type) {
	case *syntax.Relation:
		qualifier = n.Parts
	case *syntax.Aliased:
		qualifier = []string{n.Name}
	case *syntax.With, *ir.Hinted:
		return plan
	case *openFrame:
		return n.marked(name, hint)
	default:
		return tree.MapChildren(plan, func(child ir.Plan) ir.Plan { return markRelation(child, name, hint) })
	}
	if (field{qualifier: qualifier}).within(name, ir.Dialect{}) {
		return &ir.Hinted{Input: plan, Hint: hint}
	}
	return plan
}

// marked finds a relation in a frame, which is analysed already, by the columns that still have its name.
func (f *openFrame) marked(name []string, hint ir.JoinHint) ir.Plan {
	named := ir.SetOf(columnsOf(slices.DeleteFunc(slices.Clone(f.names.fields), func(f field) bool { return !f.within(name, ir.Dialect{}) }))...)
	hasAll := func(plan ir.Plan) bool { return len(named) > 0 && named.SubsetOf(ir.SetOf(plan.Output()...)) }
	var mark func(ir.Plan) ir.Plan
	mark = func(plan ir.Plan) ir.Plan {
		switch {
		case !hasAll(plan):
			return plan
		case slices.ContainsFunc(plan.Children(), hasAll):
			return tree.MapChildren(plan, mark)
		}
		return &ir.Hinted{Input: plan, Hint: hint}
	}
	plan := mark(f.Plan)
	return &openFrame{leaf{plan}, f.names.withPlan(plan)}
}
