package random

import (
	"fmt"
	"slices"
)

func (g *generator) direction() string {
	return pick(g, "", "", " DESC") + pick(g, "", "", " NULLS FIRST", " NULLS LAST")
}

// window returns a window function over the rows of from. One that can tell peers apart is ordered by a unique key too.
func (g *generator) window(k kind, from relation) *node {
	s := scope{columns: from.columns}
	some := func() *node { return g.expr(g.someKind(s), s, g.IntN(2)) }
	partition := g.maybe(65, "PARTITION BY @@", some)
	if len(partition.kids) > 0 {
		partition.kids = append(partition.kids, g.maybe(25, ", @", some))
	}
	over := func(order *node, frame string) *node { return sql(" OVER (@ ORDER BY @"+frame+")", partition, order) }
	if times := ofKind(s.columns, timestamp); len(times) > 0 && g.chance(15+45*count(g.focus == timestamp)) {
		offsets := pick(g, split("INTERVAL 1 DAY | INTERVAL 2 DAYS"), split("INTERVAL 1 HOUR | INTERVAL 24 HOURS | INTERVAL 36 HOURS"))
		return g.aggregate(k, s, over(sql("@"+g.direction(), pick(g, times...)), g.frame("RANGE", offsets...)))
	}
	order := g.sortKey(some())
	if from.key == nil || g.chance(40) {
		switch numbers := ofKind(s.columns, pick(g, integer, long, exact, date, floating)); {
		case k == integer && g.chance(50):
			return sql(pick(g, "rank()", "dense_rank()")+hole, over(order, "")).of(k)
		case k == floating && g.chance(50):
			return sql(pick(g, "percent_rank()", "cume_dist()")+hole, over(order, "")).of(k)
		// In non-ANSI mode Spark makes NULL of an offset that a decimal key cannot hold, which is refused here.
		case len(numbers) > 0 && (!g.nonANSI || numbers[0].kind != exact) && g.chance(50):
			return g.aggregate(k, s, over(sql("@"+g.direction(), pick(g, numbers...)), g.frame("RANGE", "1", "2", "100")))
		default:
			return g.aggregate(k, s, pick(g, sql(" OVER (@)", partition), over(order, ""), over(order, g.frame("RANGE"))))
		}
	}
	total, nulls := list(", ", slices.Concat([]*node{order}, from.key)), pick(g, "", " IGNORE NULLS")
	rows := over(total, g.frame("ROWS", "1", "2", "5", "1100"))
	switch value := g.expr(k, s, 1); g.IntN(4) {
	case 0:
		if k == integer {
			return sql(pick(g, "row_number()", "ntile(3)")+hole, over(total, "")).of(k)
		}
		return sql(pick(g, "first(@)", "last(@)", "nth_value(@, 2)")+nulls+hole, value, rows).of(k)
	case 1:
		return sql(pick(g, "lag", "lead")+pick(g, "(@)", "(@, 2)", "(@, 1030)")+nulls+hole, value, over(total, "")).of(k)
	default:
		return g.aggregate(k, s, rows)
	}
}

// frame returns a frame whose bounds are in order.
func (g *generator) frame(unit string, offsets ...string) string {
	bounds := []string{"CURRENT ROW"}
	for _, offset := range offsets {
		bounds = slices.Concat([]string{offset + " PRECEDING"}, bounds, []string{offset + " FOLLOWING"})
	}
	bounds = slices.Concat([]string{"UNBOUNDED PRECEDING"}, bounds, []string{"UNBOUNDED FOLLOWING"})
	a, b := g.IntN(len(bounds)-1), 1+g.IntN(len(bounds)-1)
	return fmt.Sprintf(" %s BETWEEN %s AND %s", unit, bounds[min(a, b)], bounds[max(a, b)])
}
