package analyzer

import (
	"cmp"
	"slices"

	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
)

// defaultMaxRounds is Spark's limit on the depth of a recursion.
const defaultMaxRounds = 100

// cte is a name that WITH defines, linked to those that are visible from its definition.
type cte struct {
	name string
	id   *ir.CTE
	rows *relation // nil within the part of a recursive CTE that cannot refer to it
	used bool
	next *cte
}

func (c *cte) find(name string, dialect ir.Dialect) *cte {
	for ; c != nil && !dialect.SameName(c.name, name); c = c.next {
	}
	return c
}

// read returns a new reference to the CTE.
func (c *cte) read(at ir.Span) *relation {
	if c.rows == nil {
		fail(at, "INVALID_RECURSIVE_CTE",
			"`%s` can refer to itself only after the last UNION ALL at the top of its definition", c.name)
	}
	c.used = true
	ref := &ir.CTERef{CTE: c.id, Columns: freshColumns(c.rows.fields)}
	for i := range c.rows.fields {
		ref.Positions = append(ref.Positions, i)
	}
	return c.rows.over(ref).qualified(c.name)
}

func freshColumns(fields []field) []*ir.Column {
	return mapSlice(fields, func(f field) *ir.Column { return f.column.Copy(f.name) })
}

func resolveWith(e env, node *syntax.With) *relation {
	return e.with(node, func(e env) *relation { return e.plan(node.Body) })
}

// with resolves each definition once, whatever the number of references, and leaves out those that have none.
func (e env) with(node *syntax.With, body func(env) *relation) *relation {
	var definitions []ir.Plan
	for _, definition := range node.CTEs {
		var rows *relation
		if node.Recursive {
			rows = e.recursive(definition)
		} else {
			rows = e.plan(definition.Plan).renamed(definition.Columns, definition.Span)
		}
		e.ctes = &cte{name: definition.Name, id: &ir.CTE{Name: definition.Name}, rows: rows, next: e.ctes}
		definitions = append(definitions, rows.result())
	}
	result := body(e)
	defined := e.ctes
	for _, definition := range slices.Backward(definitions) {
		if defined.used {
			result = result.withPlan(&ir.With{CTE: defined.id, Definition: definition, Body: result.plan})
		}
		defined = defined.next
	}
	return result
}

// recursive resolves a definition that may refer to itself.
func (e env) recursive(definition syntax.CTE) *relation {
	self := &cte{name: definition.Name, id: &ir.CTE{Name: definition.Name}, next: e.ctes}
	e.ctes = self
	var resolve func(e env, node ir.Plan) *relation
	resolve = func(e env, node ir.Plan) *relation {
		switch node := node.(type) {
		case *syntax.With:
			return e.with(node, func(e env) *relation { return resolve(e, node.Body) })
		case *syntax.SetOp:
			if node.Kind == syntax.Union {
				return e.recursiveUnion(definition, self, node)
			}
		}
		return e.plan(node).renamed(definition.Columns, definition.Span)
	}
	return resolve(e, definition.Plan)
}

func (e env) recursiveUnion(definition syntax.CTE, self *cte, node *syntax.SetOp) *relation {
	last := len(node.Inputs) - 1
	anchor := e.combine(node, mapSlice(node.Inputs[:last], e.plan)).renamed(definition.Columns, definition.Span)
	self.rows = anchor
	step := e.plan(node.Inputs[last])
	if !self.used {
		return e.combine(node, []*relation{anchor, step})
	}
	if !node.All {
		fail(node.Span, "UNION_NOT_SUPPORTED_IN_RECURSIVE_CTE", "a recursive CTE needs UNION ALL, not UNION")
	}
	e.checkRecursiveReferences(step.plan, self.id, definition.Span)
	wider, changed := e.widenColumns(node, typesOf(anchor.fields), step, last+1)
	if changed {
		fail(node.Span, "CANNOT_MERGE_INCOMPATIBLE_DATA_TYPE",
			"the recursive part of `%s` must keep the types of the first part", self.name)
	}
	columns := freshColumns(anchor.fields)
	for i, t := range wider {
		columns[i].T = t
	}
	return newRelation(&ir.Recursive{
		Span: definition.Span, CTE: self.id, Anchor: anchor.result(), Step: e.castColumns(step.result(), wider),
		Columns: columns, MaxRounds: cmp.Or(definition.MaxRounds, defaultMaxRounds),
	})
}

// checkRecursiveReferences refuses the places from which one round's rows alone would give a misleading answer.
func (e env) checkRecursiveReferences(step ir.Plan, id *ir.CTE, at ir.Span) {
	refuse := func(plan ir.Plan, place string) {
		if slices.ContainsFunc(tree.Collect[*ir.CTERef](plan), func(ref *ir.CTERef) bool { return ref.CTE == id }) {
			fail(at, "INVALID_RECURSIVE_REFERENCE.PLACE", "`%s` cannot refer to itself %s", id.Name, place)
		}
	}
	for node := range tree.All(step) {
		switch node := node.(type) {
		case *ir.Aggregate:
			if !e.distincts[node] {
				refuse(node, "below an aggregate")
			}
		case *ir.Window, *ir.Sort:
			refuse(node, "below a window function or ORDER BY")
		case *ir.Join:
			if node.Kind.PadsLeft() {
				refuse(node.Left, "on the optional side of an outer join")
			}
			if node.Kind != ir.Inner && node.Kind != ir.RightOuter {
				refuse(node.Right, "on the right of a "+string(node.Kind)+" join")
			}
		}
		ir.MapSubqueries(node, func(subquery ir.Plan) ir.Plan {
			e.checkRecursiveReferences(subquery, id, at)
			return subquery
		})
	}
}
