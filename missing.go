package sqlcgo

import (
	"maps"
	"slices"

	"github.com/sqlc-go/sqlc-go/internal/caller"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// NaFunctions deal with missing values, which are NULL and NaN. Where they take names, none stand for all columns.
type NaFunctions struct{ df *DataFrame }

// Na returns the functions for df's missing values.
func (df *DataFrame) Na() NaFunctions { return NaFunctions{df} }

// Drop drops the rows that miss a value in any of the columns.
func (n NaFunctions) Drop(names ...string) *DataFrame {
	return n.keep(names, func(columns int) int { return columns })
}

// DropAll drops the rows that miss a value in all of the columns.
func (n NaFunctions) DropAll(names ...string) *DataFrame { return n.DropBelow(1, names...) }

// DropBelow drops the rows that have fewer than that many values in the columns.
func (n NaFunctions) DropBelow(values int, names ...string) *DataFrame {
	return n.keep(names, func(int) int { return values })
}

func (n NaFunctions) keep(names []string, needed func(columns int) int) *DataFrame {
	chosen, err := n.df.subset(names)
	if err != nil {
		return n.df.session.failed(err)
	}
	count, present := Lit(0), []ir.Expr{}
	for i, c := range n.df.own() {
		if chosen[i] {
			has := nanAsNull(c).IsNotNull()
			count, present = count.Plus(has.Cast("int")), append(present, has.node)
		}
	}
	if needed(len(present)) == len(present) { // in this form the tests reach the scan
		return n.df.Where(Column{node: ir.AllOf(present...)})
	}
	return n.df.Where(count.Geq(needed(len(present))))
}

func nanAsNull(c Column) Column {
	if t := c.node.Type(); t.IsFloating() {
		return Call("nanvl", c, Column{node: ir.Null(t)})
	}
	return c
}

// Fill puts a number, a string or a bool in place of what is missing, in those of the columns that hold its kind.
func (n NaFunctions) Fill(value any, names ...string) *DataFrame {
	chosen, err := n.df.subset(names)
	if err != nil {
		return n.df.session.failed(err)
	}
	filler := Lit(value)
	kind := filler.expr().Type()
	if kind == nil || !kind.IsNumeric() && kind.Kind != types.StringKind && kind.Kind != types.BooleanKind {
		return n.df.session.failed(errorf("UNSUPPORTED_FEATURE.LITERAL_TYPE", "Fill takes a number, a string or a bool, not a %T", value))
	}
	items, titles := n.df.own(), n.df.Columns()
	for i, c := range items {
		if t := c.node.Type(); chosen[i] && (t.Kind == kind.Kind || t.IsNumeric() && kind.IsNumeric()) {
			items[i] = filled(c, filler).As(titles[i])
		}
	}
	return n.df.Select(Cols(items)...)
}

// FillColumns gives each named column its own value, which is cast to the column's type.
func (n NaFunctions) FillColumns(values map[string]any) *DataFrame {
	names := slices.Sorted(maps.Keys(values))
	if _, err := n.df.subset(names); err != nil {
		return n.df.session.failed(err)
	}
	own, items, titles := n.df.own(), n.df.own(), n.df.Columns()
	for _, name := range names {
		for _, i := range n.df.positionsOf(titles, name) {
			items[i] = filled(own[i], Lit(values[name])).As(titles[i])
		}
	}
	return n.df.Select(Cols(items)...)
}

func filled(c, filler Column) Column {
	return Coalesce(nanAsNull(c), Column{node: &ir.Cast{Span: caller.Span(), Input: filler.expr(), T: c.node.Type()}})
}
