package random

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// TestReportShapesAgree tries the shapes that some rules wait for, and that a query drawn freely seldom has.
func TestReportShapesAgree(t *testing.T) {
	t.Parallel()
	eachQuery(t, 100, (*world).drawShapes, func(w *world, q query) answer { return w.compare(q, interpretedModes...) })
}

func (w *world) drawShapes() {
	g := newGenerator(w.seed)
	g.tables, g.zone = w.tables, zones[w.seed%uint64(len(zones))]
	g.nonANSI = w.nonANSI
	if w.seed%2 == 0 {
		w.tables[0] = g.filled(w.tables[0], true)
	}
	for i := range w.queries {
		g.names, g.mayFail = 0, g.chance(20)
		kinds := g.resultKinds(2)
		body := pick(g, g.periodsCompared, g.filteredTotals, g.besideOwnGroups)(kinds)
		w.queries[i] = query{sql("SELECT * FROM (@)", body), sql(""), sql("(whole.v0 IS NULL)"), g.mayFail}
	}
}

func (g *generator) smallTable() (alias string, from relation) {
	t := pick(g, g.tables...)
	if t.isLarge() {
		t = g.tables[len(g.tables)-1]
	}
	alias = g.name("r")
	return alias, t.as(alias)
}

// periodsCompared joins slices of one CTE of groups with each other.
func (g *generator) periodsCompared(kinds []kind) *node {
	held := []kind{long, long, text, long, g.kinds(1)[0]}
	channel := func(tag string) *node {
		f, facts := g.smallTable()
		d, dimension := g.smallTable()
		p, periods := g.smallTable()
		total := g.aggregate(held[4], scope{columns: facts.columns}, nil)
		return sql(fmt.Sprintf("SELECT %[2]s.id AS v0, %[3]s.id AS v1, '%[4]s' AS v2, count(*) AS v3, @ AS v4 "+
			"FROM @ JOIN @ ON %[1]s.%[5]s = %[2]s.id JOIN @ ON %[3]s.id <= %[1]s.id + 2 GROUP BY %[2]s.id, %[3]s.id, %[2]s.c2",
			f, d, p, tag, pick(g, "k", "id")), total, facts.node, dimension.node, periods.node)
	}
	definition := sql("@@", channel("a"), g.maybe(50, " UNION ALL @", func() *node { return channel("b") }))
	from := sql("totals s0")
	where := fmt.Sprintf("s0.v1 = 0 AND s0.v2 = 'a' AND s0.v3 %s", pick(g, "> 0", "< 3", "IS NOT NULL"))
	columns := columnsOf("s0", held)
	for i := range 1 + g.IntN(2) {
		alias := fmt.Sprint("s", i+1)
		slice := fmt.Sprintf("%[1]s.v1 = %[2]d AND %[1]s.v2 = '%[3]s'", alias, g.IntN(3), pick(g, "a", "a", "b"))
		on := fmt.Sprintf("%s.v0 = s0.v0", alias) + pick(g, "", "", " AND "+alias+".v1 = s0.v1")
		from = sql(fmt.Sprintf("@ %s JOIN totals %s ON %s AND %s", pick(g, "INNER", "INNER", "INNER", "LEFT", "FULL"), alias, on, slice), from)
		columns = append(columns, columnsOf(alias, held)...)
	}
	return sql("WITH totals AS (@) SELECT @ FROM @ WHERE "+where, definition, g.items(kinds, scope{columns: columns}, 1), from)
}

// filteredTotals aggregates the same tables several times, under other filters.
func (g *generator) filteredTotals(kinds []kind) *node {
	f, facts := g.smallTable()
	d, dimension := g.smallTable()
	from, rows := facts.node, scope{columns: facts.columns}
	if g.chance(60) {
		from = sql(fmt.Sprintf("@ %s JOIN @ ON %s.k = %s.id", pick(g, "INNER", "INNER", "LEFT"), f, d), from, dimension.node)
		rows.columns = slices.Concat(rows.columns, dimension.columns)
	}
	common := g.maybe(40, " AND @", func() *node { return g.expr(boolean, rows, 1) })
	var totals []*node
	for range 2 + g.IntN(3) {
		own := pick(g, sql(fmt.Sprint(f, ".id > ", g.IntN(6))), g.expr(boolean, rows, 1))
		calls := scope{special: func(k kind) *node { return g.aggregate(k, rows, nil) }}
		totals = append(totals, sql("SELECT @, count(*) AS n FROM @ WHERE @@", g.items(kinds, calls, 0), from, own, common))
	}
	return sql("SELECT v0, v1 FROM (@) WHERE n % 4 < 3", list(" UNION ALL ", totals))
}

// besideOwnGroups joins a few rows of a table with the groups of the same table.
func (g *generator) besideOwnGroups(kinds []kind) *node {
	t, key, held := g.tables[0], pick(g, "k", "k", "id", "c1"), []kind{long, kinds[1]}
	rows, grouped := t.as("r0"), t.as("r9")
	d, dimension := g.smallTable()
	filter := pick(g, "true", "%s.id % 3 > 0", "%s.id > 1")
	of := func(alias string) string {
		return strings.ReplaceAll(pick(g, filter, filter, filter, "true"), "%s", alias)
	}
	total := g.aggregate(held[1], scope{columns: grouped.columns}, nil)
	groups := sql(fmt.Sprintf("(SELECT r9.%s AS v0, @ AS v1 FROM @ WHERE %s GROUP BY 1) s", key, of("r9")), total, grouped.node)
	all := scope{columns: slices.Concat(rows.columns, columnsOf("s", held)[1:])}
	return sql(fmt.Sprintf("SELECT @, s.v1 FROM @ JOIN @ ON s.v0 = %[1]s.id JOIN @ ON r0.%[2]s = s.v0 WHERE %[1]s.id %% 50 IN (1, 2) AND %[1]s.id %% 7 IN (1, 2) AND %[3]s@",
		d, pick(g, key, key, key, "id"), of("r0")),
		g.items(kinds[:1], all, 1), groups, dimension.node, rows.node, g.maybe(40, " AND @", func() *node { return g.expr(boolean, all, 1) }))
}
