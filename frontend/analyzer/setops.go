package analyzer

import (
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

func resolveSetOp(e env, node *syntax.SetOp) *relation {
	return e.combine(node, mapSlice(node.Inputs, e.plan))
}

// combine applies a set operator from left to right. Inputs share one Union for as long as its types stay the same:
// 1 UNION 1.0 UNION 'a' widens twice.
func (e env) combine(node *syntax.SetOp, inputs []*relation) *relation {
	first := inputs[0]
	plans, common := []ir.Plan{first.result()}, typesOf(first.fields)
	for n, input := range inputs[1:] {
		wider, changed := e.widenColumns(node, common, input, n+2)
		if changed {
			plans = []ir.Plan{e.castColumns(e.unite(node, plans, common), wider)}
		}
		plans = append(plans, e.castColumns(input.result(), wider))
		common = wider
	}
	result := first.over(e.unite(node, plans, common))
	if !node.All || node.Kind != syntax.Union {
		checkComparable(node.Span, result.fields)
	}
	return result
}

func typesOf(fields []field) []*types.Type {
	return mapSlice(fields, func(f field) *types.Type { return f.column.T })
}

func (e env) widenColumns(node *syntax.SetOp, common []*types.Type, input *relation, nth int) (wider []*types.Type, changed bool) {
	if len(input.fields) != len(common) {
		fail(node.Span, "NUM_COLUMNS_MISMATCH", "the first input of %s has %s, but input %d has %d",
			node.Kind, several(len(common), "column"), nth, len(input.fields))
	}
	for i, t := range typesOf(input.fields) {
		both := e.meet(common[i], t)
		if both == nil {
			fail(node.Span, "INCOMPATIBLE_COLUMN_TYPE", "column %d of %s is %s, but in input %d it is %s",
				i+1, node.Kind, common[i].SQL(), nth, t.SQL())
		}
		wider = append(wider, both)
		changed = changed || !both.Equal(common[i])
	}
	return wider, changed
}

// meet returns the type in which two columns are compared, or nil. Structs of one shape may differ in their fields' names.
func (e env) meet(a, b *types.Type) *types.Type {
	if both := e.coercion().Wider(a, b); both != nil || !a.SameShape(b) {
		return both
	}
	return e.coercion().Wider(a, namedLike(b, a))
}

// namedLike returns t with the field names of model, which has the same shape.
func namedLike(t, model *types.Type) *types.Type {
	if t == nil {
		return nil
	}
	renamed := *t
	renamed.Key, renamed.Elem, renamed.Fields = namedLike(t.Key, model.Key), namedLike(t.Elem, model.Elem), nil
	for i, f := range model.Fields {
		f.Type, f.Nullable = namedLike(t.Fields[i].Type, f.Type), t.Fields[i].Nullable
		renamed.Fields = append(renamed.Fields, f)
	}
	return &renamed
}

func (e env) unite(node *syntax.SetOp, plans []ir.Plan, common []*types.Type) ir.Plan {
	switch {
	case len(plans) == 1:
		return plans[0]
	case node.Kind != syntax.Union:
		return &ir.SetOp{Left: plans[0], Right: plans[1], Except: node.Kind == syntax.Except, All: node.All}
	}
	union := &ir.Union{Inputs: plans}
	for i, c := range plans[0].Output() {
		column := c.Copy(c.Name) // as in Spark, the first input alone says whether it is a CHAR
		column.T = common[i]
		union.Columns = append(union.Columns, column)
	}
	if node.All {
		return union
	}
	return e.deduplicate(union)
}

func (e env) deduplicate(input ir.Plan) ir.Plan {
	distinct := &ir.Aggregate{Input: input, Keys: ir.Pass(input.Output()...)}
	e.distincts[distinct] = true
	return distinct
}

// castColumns returns plan with its columns converted, by position, to these types.
func (e env) castColumns(plan ir.Plan, to []*types.Type) ir.Plan {
	items := ir.Pass(plan.Output()...)
	for i, item := range items {
		if converted := e.coercion().To(item.Expr, to[i]); converted != item.Expr {
			items[i] = ir.Define(item.Column.Name, converted)
		}
	}
	return project(plan, items)
}

func checkComparable(at ir.Span, fields []field) {
	for _, f := range fields {
		if f.column.T.Contains(isMap) {
			fail(at, "UNSUPPORTED_FEATURE.SET_OPERATION_ON_MAP_TYPE", "`%s` holds a map, so rows cannot be compared", f.name)
		}
		refuseVariant(at, f.column.T, "UNSUPPORTED_FEATURE.SET_OPERATION_ON_VARIANT_TYPE", "be compared, as that of `"+f.name+"` would be")
	}
}
