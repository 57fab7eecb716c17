package analyzer

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
)

// resolvePipe has nothing to do. Just by standing between a query block and a Sort, it hides the block's input.
func resolvePipe(e env, node *syntax.Pipe) *relation { return e.plan(node.Input) }

// resolveExtend adds columns, or with SET replaces one in its place.
func resolveExtend(e env, node *syntax.Extend) *relation {
	input := e.plan(node.Input)
	b := e.newBlock(input)
	b.noAggregate = true
	hidden, all := input.hidden, slices.Concat(input.fields, input.hidden)
	for _, v := range valuesOf(all) {
		b.addItem(v, false, node.Span)
	}
	for _, item := range node.Items {
		if star, ok := item.(*syntax.Star); ok {
			refuseStar(e.over(input, "EXTEND"), star)
		}
	}
	b.addItems(node.Items)
	built := b.build()
	fields, added := slices.Clone(input.fields), built.fields[len(all):]
	if !node.Replace {
		return &relation{plan: built.plan, fields: append(fields, added...), hidden: hidden, metadata: input.metadata}
	}
	name := &syntax.Name{Span: node.Items[0].Where(), Parts: []string{added[0].name}}
	old, _ := input.find(name, e.Dialect)
	if old.column == nil {
		check(errUnresolvedColumn(name, input))
	}
	fields[slices.IndexFunc(fields, func(f field) bool { return f.column == old.column && f.name == old.name })] = added[0]
	return &relation{plan: built.plan, fields: fields, hidden: hidden, metadata: input.metadata}
}

func resolveDrop(e env, node *syntax.Drop) *relation {
	input := e.plan(node.Input)
	result := &relation{hidden: input.hidden, metadata: input.metadata}
	var rebuilt []ir.Named
	for _, v := range e.over(input, "DROP").without(valuesOf(input.fields), node.Columns) {
		column, kept := v.expr.(*ir.Column)
		if !kept {
			rebuilt = append(rebuilt, ir.Define(v.name, v.expr))
			column = rebuilt[len(rebuilt)-1].Column
		}
		result.fields = append(result.fields, v.as(column))
	}
	return result.withPlan(extend(input.plan, rebuilt...))
}

// resolvePipeAggregate gives the keys, and then the items, each of which must hold an aggregate.
func resolvePipeAggregate(e env, node *syntax.PipeAggregate) *relation {
	b := e.newBlock(e.plan(node.Input))
	b.explicit = true
	b.noteTimeWindows(node.Keys)
	s := b.scope("GROUP BY", b.in(b.input))
	b.addKeys(node.Keys, func(key ir.Expr) ir.Expr {
		v := s.named(key)
		if position, ok := ordinal(key); ok && (position < 1 || position > len(b.input.fields)) {
			fail(key.Where(), "GROUP_BY_POS_OUT_OF_RANGE", "GROUP BY %d: the input has %d columns", position, len(b.input.fields))
		} else if ok {
			v = valuesOf(b.input.fields)[position-1]
		}
		b.addItem(v, is[*syntax.Alias](key), key.Where())
		return v.expr
	})
	keys := len(b.items)
	b.addItems(node.Items)
	if b.setID == nil {
		b.checkNoIndicators()
	}
	for _, item := range b.items[keys:] {
		if !b.usesAggregate(item.expr) {
			fail(item.at, "PIPE_OPERATOR_AGGREGATE_EXPRESSION_CONTAINS_NO_AGGREGATE_FUNCTION",
				"this item of AGGREGATE holds no aggregate")
		}
	}
	return b.build()
}
