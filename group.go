package sqlcgo

import (
	"context"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/caller"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// GroupedData is a DataFrame whose rows are in groups, to be aggregated.
type GroupedData struct {
	df   *DataFrame
	keys []ir.Expr
	sets syntax.GroupingKind // "" for plain groups

	pivot       ir.Expr
	pivotValues []ir.Expr
}

// GroupBy makes a group of the rows that have the same keys.
func (df *DataFrame) GroupBy(keys ...ColumnOrName) GroupedData {
	return GroupedData{df: df, keys: exprsOf(keys, named)}
}

// Rollup is GroupBy by all keys, by all but the last, and so on down to none.
func (df *DataFrame) Rollup(keys ...ColumnOrName) GroupedData {
	return GroupedData{df: df, keys: exprsOf(keys, named), sets: syntax.Rollup}
}

// Cube is GroupBy by every subset of the keys.
func (df *DataFrame) Cube(keys ...ColumnOrName) GroupedData {
	return GroupedData{df: df, keys: exprsOf(keys, named), sets: syntax.Cube}
}

// Agg gives one row, of aggregates over all rows.
func (df *DataFrame) Agg(aggregates ...Column) *DataFrame { return df.GroupBy().Agg(aggregates...) }

// Agg gives a row for each group: its keys, and then the aggregates.
func (g GroupedData) Agg(aggregates ...Column) *DataFrame {
	at, items := caller.Span(), exprsOf(Cols(aggregates), named)
	if g.pivot != nil {
		return g.df.then(&syntax.Pivot{
			Span: at, Input: g.df.frame, Keys: g.keys, Aggregates: items, Columns: []ir.Expr{g.pivot}, Values: g.pivotValues,
		})
	}
	query, sets := &syntax.Select{Span: at, Input: g.df.frame, Items: slices.Concat(g.keys, items)}, [][]ir.Expr{}
	for _, key := range g.keys {
		if _, ok := key.(*ir.Literal); ok { // to SQL it would be a position
			key = Column{node: key}.As("key").node
		}
		query.GroupBy, sets = append(query.GroupBy, key), append(sets, []ir.Expr{key})
	}
	switch {
	case len(g.keys) == 0:
		query.Having = ir.Bool(true) // makes one group even if no item is an aggregate
	case g.sets != "":
		query.GroupBy = []ir.Expr{&syntax.GroupingSets{Span: at, Kind: g.sets, Sets: sets}}
	}
	return g.df.then(query)
}

// Count gives the number of rows in each group, as the column count.
func (g GroupedData) Count() *DataFrame { return g.Agg(Count("*").As("count")) }

// Sum is Agg of the sum of each named column, or with no names of each numeric one.
func (g GroupedData) Sum(names ...string) *DataFrame { return g.each(Sum, names) }

// Avg is Agg of the mean of each named column, or with no names of each numeric one.
func (g GroupedData) Avg(names ...string) *DataFrame { return g.each(Avg, names) }

// Min is Agg of the least value of each named column, or with no names of each numeric one.
func (g GroupedData) Min(names ...string) *DataFrame { return g.each(Min, names) }

// Max is Agg of the greatest value of each named column, or with no names of each numeric one.
func (g GroupedData) Max(names ...string) *DataFrame { return g.each(Max, names) }

func (g GroupedData) each(aggregate func(ColumnOrName) Column, names []string) *DataFrame {
	var aggregates []Column
	for _, name := range names {
		aggregates = append(aggregates, aggregate(name))
	}
	for _, c := range g.df.own() {
		if len(names) == 0 && c.node.Type().IsNumeric() {
			aggregates = append(aggregates, aggregate(c))
		}
	}
	return g.Agg(aggregates...)
}

// maxPivotValues is Spark's bound on the values that Pivot finds for itself.
const maxPivotValues = 10000

// Pivot gives each aggregate a column for each of the values that c may have. With no values it runs a query at once,
// to find them all.
func (g GroupedData) Pivot(c ColumnOrName, values ...ColumnOrValue) GroupedData {
	var err error
	switch {
	case g.df.err != nil:
	case g.pivot != nil || g.sets != "":
		err = errorf("UNSUPPORTED_FEATURE.PIVOT_AFTER_GROUP_BY", "Pivot can only follow GroupBy")
	case len(values) == 0:
		values, err = g.df.Select(named(c).As("value")).Distinct().OrderBy("value").Limit(maxPivotValues + 1).literals()
		if len(values) > maxPivotValues {
			err = errorf("UNSUPPORTED_FEATURE", "the column of Pivot has more than %d values; list those that are wanted", maxPivotValues)
		}
	}
	if err != nil {
		g.df = g.df.session.failed(err)
	}
	g.pivot, g.pivotValues = named(c).expr(), exprsOf(values, Lit)
	return g
}

// literals returns the values of df's first column.
func (df *DataFrame) literals() (values []ColumnOrValue, err error) {
	err = df.EachBatch(context.Background(), func(b Batch) error {
		for _, i := range b.Rows {
			cell := b.Columns[0].Cell(i)
			cell.V = value.Packed(strings.Clone(string(cell.V)))
			values = append(values, Column{node: &ir.Literal{T: df.frame.Columns()[0].T, Cell: cell}})
		}
		return nil
	})
	return values, err
}
