package analyzer

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

func resolveJoin(e env, node *syntax.Join) *relation {
	left, rightEnv := e.plan(node.Left), e
	if node.Lateral {
		rightEnv = e.beside(left)
	}
	right := rightEnv.plan(node.Right)
	join := &ir.Join{Span: node.Span, Kind: node.Kind, Left: left.plan, Right: right.plan, Cond: ir.Bool(true)}
	join.Lateral = node.Lateral && len(within(left.plan, ir.OuterReferences(right.plan))) > 0
	if node.Natural || node.Using != nil {
		return e.joinUsing(join, left, right, e.sharedNames(node, left, right))
	}
	if node.On != nil {
		join.Cond = e.over(pair(join, left, right), "ON").joinCondition(node.On)
	}
	if node.Kind == ir.Semi || node.Kind == ir.Anti {
		return left.withPlan(join)
	}
	return pair(join, left, right).withPlan(fuseGenerator(join))
}

// fuseGenerator applies a generator in FROM straight to the rows on its left, so that there is no join to decorrelate.
func fuseGenerator(join *ir.Join) ir.Plan {
	columns, ok := join.Right.(*ir.Project)
	if !ok || !join.Lateral || join.Kind != ir.Inner {
		return join
	}
	generate, ok := columns.Input.(*ir.Generate)
	if !ok || !isOneRow(generate.Input) {
		return join
	}
	rows := generate.WithChildren([]ir.Plan{join.Left})
	return filter(project(rows, append(ir.Pass(join.Left.Output()...), columns.Items...)), join.Cond)
}

func isOneRow(plan ir.Plan) bool {
	values, ok := plan.(*ir.Values)
	return ok && len(values.Rows) == 1 && len(values.Columns) == 0
}

// beside returns the environment of a relation that may refer to the columns of left.
func (e env) beside(left *relation) env {
	s := e.over(left, "FROM")
	s.lateral = true
	return s.inner()
}

// pair returns the columns of both sides, which is what the join's condition sees.
func pair(join *ir.Join, left, right *relation) *relation {
	return &relation{
		plan:     &ir.Join{Kind: ir.Inner, Left: join.Left, Right: join.Right},
		fields:   slices.Concat(left.fields, right.fields),
		hidden:   slices.Concat(left.hidden, right.hidden),
		metadata: slices.Concat(left.metadata, right.metadata),
	}
}

func (s *scope) joinCondition(node ir.Expr) ir.Expr {
	cond := s.expr(node)
	s.infer(cond, types.Boolean)
	if cond.Type().Kind != types.BooleanKind {
		fail(node.Where(), "JOIN_CONDITION_IS_NOT_BOOLEAN_TYPE", "the condition of a join must be BOOLEAN, not %s", cond.Type().SQL())
	}
	if tree.Exists(cond, ir.IsSeededCall) { // which pairs meet it, and in what order, depends on the plan
		fail(node.Where(), "INVALID_NON_DETERMINISTIC_EXPRESSIONS", "the condition of a join cannot number rows or draw from a seed; do that in WHERE")
	}
	return cond
}

func (e env) sharedNames(node *syntax.Join, left, right *relation) (names []string) {
	if !node.Natural {
		return node.Using
	}
	for _, f := range left.fields {
		same := func(name string) bool { return e.Dialect.SameName(name, f.name) }
		if !slices.ContainsFunc(names, same) && slices.ContainsFunc(right.fields, func(r field) bool { return same(r.name) }) {
			names = append(names, f.name)
		}
	}
	return names
}

// joinUsing equates the columns of these names, and gives one of each pair first. The other stays hidden.
func (e env) joinUsing(join *ir.Join, left, right *relation, names []string) *relation {
	result, merged := &relation{}, []ir.Named{}
	leftRest, rightRest := slices.Clone(left.fields), slices.Clone(right.fields)
	var terms []ir.Expr
	for _, name := range names {
		l, r := e.takeKey(left, &leftRest, name, join.Span), e.takeKey(right, &rightRest, name, join.Span)
		terms = append(terms, e.compare(join.Span, ir.Equal, l.column, r.column))
		key, hidden := l, []field{r}
		switch join.Kind {
		case ir.RightOuter:
			key, hidden = r, []field{l}
		case ir.FullOuter:
			either := ir.Define(l.name, e.call(join.Span, "coalesce", l.column, r.column))
			key, hidden, merged = field{name: l.name, column: either.Column}, []field{l, r}, append(merged, either)
		default:
		}
		result.fields, result.hidden = append(result.fields, key), append(result.hidden, hidden...)
	}
	join.Cond = ir.AllOf(terms...)
	if join.Kind == ir.Semi || join.Kind == ir.Anti {
		return &relation{plan: join, fields: append(result.fields, leftRest...), hidden: left.hidden, metadata: left.metadata}
	}
	result.plan = extend(join, merged...)
	result.fields = slices.Concat(result.fields, leftRest, rightRest)
	result.hidden = slices.Concat(result.hidden, left.hidden, right.hidden)
	result.metadata = slices.Concat(left.metadata, right.metadata)
	return result
}

// takeKey returns a side's first field of that name, and removes it from the rest.
func (e env) takeKey(side *relation, rest *[]field, name string, at ir.Span) field {
	i := slices.IndexFunc(side.fields, func(f field) bool { return e.Dialect.SameName(f.name, name) })
	if i < 0 {
		err := sqlerr.New("UNRESOLVED_USING_COLUMN_FOR_JOIN", "USING needs a column named `%s` on both sides of the join", name)
		check(suggesting(err.At(at), name, mapSlice(side.fields, func(f field) string { return f.name })))
	}
	key := side.fields[i]
	*rest = slices.DeleteFunc(*rest, func(f field) bool { return f.column == key.column && f.name == key.name })
	return key
}
