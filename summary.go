package sqlcgo

import (
	"strconv"

	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Describe gives the count, mean, standard deviation, least and greatest value of the named columns, or with no names
// of all, as strings. It leaves out those that are neither numbers nor strings.
func (df *DataFrame) Describe(names ...string) *DataFrame {
	if len(names) > 0 {
		df = df.Select(Cols(names)...)
	}
	asNumber := func(c Column) Column {
		if c.node.Type().IsNumeric() {
			return c
		}
		return c.TryCast("double")
	}
	rows := [][]ColumnOrName{{Lit("count")}, {Lit("mean")}, {Lit("stddev")}, {Lit("min")}, {Lit("max")}}
	titles, all := []string{"summary"}, df.Columns()
	for i, c := range df.own() {
		if t := c.node.Type(); !t.IsNumeric() && t.Kind != types.StringKind {
			continue
		}
		titles = append(titles, all[i])
		for row, statistic := range []Column{Count(c), Avg(asNumber(c)), Stddev(asNumber(c)), Min(c), Max(c)} {
			rows[row] = append(rows[row], statistic.Cast("string").As("c"+strconv.Itoa(i)))
		}
	}
	var table []ColumnOrName
	for _, row := range rows {
		table = append(table, Struct(row...))
	}
	return df.Agg(Array(table...).As("rows")).Select(Call("inline", Col("rows"))).ToDF(titles...)
}
