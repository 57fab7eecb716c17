package random

import (
	"fmt"
	"slices"
	"strings"
)

// query is a statement with one right answer.
type query struct {
	*node
	// order, if not empty, sorts by every column.
	order *node
	// predicate is a condition on the columns of the result, which it calls whole.
	predicate *node
	// mayFail is set if it was given forms that can raise errors.
	mayFail bool
}

func (q query) String() string { return q.node.String() + q.order.String() }

func (q query) isOrdered() bool { return q.order.String() != "" }

// parts returns a query that gathers the rows for which the predicate is true, false and NULL: all of them.
func (q query) parts() string {
	part := func(test string) string {
		return fmt.Sprintf("SELECT * FROM (%s) whole WHERE "+test, q.node, q.predicate)
	}
	return part("%s") + " UNION ALL " + part("NOT %s") + " UNION ALL " + part("%s IS NULL") + q.order.String()
}

// throughCTEs returns the query with a table behind a CTE and one behind a union, which must keep all that their columns mean.
func (q query) throughCTEs() string {
	return "WITH t0 AS (SELECT * FROM t0), t1 AS (SELECT * FROM t1 UNION ALL SELECT * FROM t1 WHERE false) " +
		"SELECT * FROM (" + q.node.String() + ")" + q.order.String()
}

func (g *generator) newQuery() query {
	g.names, g.mayFail, g.relations, g.large, g.ctes = 0, g.chance(20), 1+g.IntN(6), 2, nil
	g.parameters = nil
	kinds := g.resultKinds(2 + g.IntN(3)) // with two columns, no row prints as an empty line
	body := sql("SELECT * FROM (@)", g.query(kinds, nil, g.IntN(3)))
	if g.chance(15) {
		body = g.with(kinds)
	}
	mayFail := g.mayFail
	g.mayFail = false
	order := g.maybe(20, hole, func() *node { return g.orderByAll(len(kinds)) })
	return query{body, order, g.expr(boolean, scope{columns: columnsOf("whole", kinds)}, 2), mayFail}
}

func (g *generator) with(kinds []kind) *node {
	c, large := cte{name: g.name("w"), kinds: append(g.kinds(1+g.IntN(3)), integer)}, g.large
	head, definition := "WITH ", g.query(c.kinds, nil, 1)
	if g.chance(30) {
		c.kinds = []kind{integer, long}
		start, step := g.plainSelect(c.kinds, nil, 0), g.expr(long, scope{columns: columnsOf(c.name, c.kinds)}, 2)
		head = "WITH RECURSIVE "
		definition = sql("SELECT pmod(v0, 4) AS v0, v1 FROM (@) UNION ALL SELECT "+c.name+".v0 + 1, @ FROM "+c.name+"@ WHERE "+c.name+".v0 < 4",
			start, step, g.maybe(60, hole, func() *node { return g.stepJoin(c) }))
	}
	c.large, g.large, g.relations = g.large < large, large, g.relations+2
	g.ctes = append(g.ctes, c)
	return sql(head+c.name+" AS (@) SELECT * FROM (@)", definition, g.query(kinds, nil, 2))
}

// stepJoin joins the rows of a recursion's last round with a table, in such a way that they do not multiply.
func (g *generator) stepJoin(c cte) *node {
	t, alias := pick(g, g.tables...), g.name("r")
	round := pick(g, columnsOf(c.name, c.kinds)...)
	how, column := pick(g, "INNER", "LEFT"), t.columns[0]
	if g.chance(40) {
		how, column = pick(g, "LEFT SEMI", "LEFT ANTI"), t.columns[1]
	}
	return sql(fmt.Sprintf(" %s JOIN %s %s ON %[3]s.%s = @", how, t.name, alias, column.name), round)
}

func (g *generator) orderByAll(columns int) *node {
	var keys []string
	for _, i := range g.Perm(columns) {
		keys = append(keys, fmt.Sprint("v", i, g.direction()))
	}
	return sql(" ORDER BY " + strings.Join(keys, ", "))
}

// query returns a query whose columns v0, v1 and so on have these kinds.
func (g *generator) query(kinds []kind, outer []*node, depth int) (q *node) {
	switch n := g.IntN(100); {
	case n < 12 && depth > 0:
		operator := pick(g, "UNION ALL", "UNION ALL", "UNION", "INTERSECT", "INTERSECT ALL", "EXCEPT", "EXCEPT ALL")
		q = sql("(@) "+operator+" (@)", g.query(kinds, outer, depth-1), g.query(kinds, outer, depth-1))
	case n < 20:
		limit := g.rowCount("0", "1", "1", "2", "2", "3", "3", "10", "10", "1500")
		offset := g.maybe(40, " OFFSET @", func() *node { return g.rowCount("0", "1", "1", "4") })
		q = sql("SELECT * FROM (@)@ LIMIT @@", g.query(kinds, outer, depth), g.orderByAll(len(kinds)), limit, offset)
	case n < 45:
		q = g.groupedSelect(kinds, outer, depth)
	case n < 48:
		q = g.leaders(kinds, outer, depth)
	case n < 51:
		q = g.besideTotals(kinds, depth)
	case n < 55 && len(outer) == 0:
		q = g.runningTotals(kinds)
	case n < 57:
		// Which rows a limit keeps is open, but not how many.
		union := sql("(@) UNION ALL (@)", g.query(kinds, outer, 0), g.query(kinds, outer, 0))
		count := sql(fmt.Sprint("(SELECT count(*) AS n FROM (@ LIMIT ", pick(g, 1, 4, 20, 1500), pick(g, "", " OFFSET 2"), "))"), union)
		q = sql("SELECT @ FROM @", g.items(kinds, scope{columns: []*node{sql("n").of(long)}}, 1), count)
	case n < 67+12*count(g.focus == timestamp):
		from := g.from(outer, depth)
		s := scope{columns: from.columns, special: func(k kind) *node { return g.window(k, from) }}
		q = sql("SELECT @ FROM @@", g.items(kinds, s, 1), from.node, g.where(from, outer))
	default:
		q = g.plainSelect(kinds, outer, depth)
	}
	return q.of(kind(fmt.Sprint("query", kinds)))
}

// sortKey gives a key a direction. A parameter alone would be refused.
func (g *generator) sortKey(key *node) *node {
	if key.parameter != nil {
		key = sql("coalesce(@)", key)
	}
	return sql("@"+g.direction(), key)
}

// leaders keeps the first few rows of each partition.
func (g *generator) leaders(kinds []kind, outer []*node, depth int) *node {
	from := g.from(outer, depth)
	s := scope{columns: from.columns}
	function, order := pick(g, "rank()", "rank()", "dense_rank()"), g.sortKey(g.expr(g.someKind(s), s, 0))
	if from.key != nil && g.chance(50) {
		function, order = "row_number()", list(", ", slices.Concat([]*node{order}, from.key))
	}
	partition := g.maybe(80, "PARTITION BY @", func() *node { return g.expr(g.someKind(s), s, 0) })
	ranked := sql("SELECT @, "+function+" OVER (@ ORDER BY @) AS n FROM @@", g.items(kinds, s, 1), partition, order, from.node, g.where(from, outer))
	return sql(fmt.Sprint("SELECT * EXCEPT (n) FROM (@) WHERE n ", pick(g, "=", "<", "<=", "<="), " ", pick(g, 1, 2, 3, 10)), ranked)
}

// besideTotals aggregates the same rows twice, the second time by fewer keys or the same.
func (g *generator) besideTotals(kinds []kind, depth int) *node {
	from := g.from(nil, depth)
	rows, source := scope{columns: from.columns}, sql("@@", from.node, g.where(from, nil))
	keys := []*node{pick(g, from.columns...), pick(g, from.columns...)}
	by := func(keys []*node) *node {
		items := g.items(kinds, scope{columns: keys, special: func(k kind) *node { return g.aggregate(k, rows, nil) }}, 0)
		if len(keys) == 0 {
			return sql("SELECT @ FROM @", items, source)
		}
		return sql("SELECT @ FROM @ GROUP BY @", items, source, list(", ", keys))
	}
	return sql("(@) UNION ALL (@)", by(keys), by(keys[g.IntN(3):]))
}

// runningTotals groups one side of a join by an inequality, and aggregates the other.
func (g *generator) runningTotals(kinds []kind) *node {
	large := g.large
	g.large = 0
	left, right := g.source(nil, 0), g.source(nil, 0)
	g.large = large
	key := pick(g, left.columns...)
	groups := scope{columns: []*node{key}, special: func(k kind) *node { return g.aggregate(k, scope{columns: right.columns}, nil) }}
	return sql("SELECT @ FROM @ "+pick(g, "INNER", "LEFT")+" JOIN @ ON @ GROUP BY @",
		g.items(kinds, groups, 0), left.node, right.node, g.inequality(right, left.columns), key)
}

func (g *generator) items(kinds []kind, s scope, depth int) *node {
	items := make([]*node, len(kinds))
	for i, k := range kinds {
		items[i] = sql(fmt.Sprint("@ AS v", i), g.expr(k, s, g.IntN(depth+1)))
	}
	return list(", ", items)
}

func (g *generator) plainSelect(kinds []kind, outer []*node, depth int) *node {
	from := g.from(outer, depth)
	where, s := g.where(from, outer), scope{columns: from.columns, subqueries: true}
	if g.chance(15) {
		s.outer = outer
	}
	return sql("SELECT @@ FROM @@", g.maybe(12, "DISTINCT @", func() *node { return sql("") }), g.items(kinds, s, 3), from.node, where)
}

func (g *generator) groupedSelect(kinds []kind, outer []*node, depth int) *node {
	from := g.from(outer, depth)
	rows := scope{columns: from.columns}
	groups := scope{special: func(k kind) *node { return g.aggregate(k, rows, nil) }}
	for range g.IntN(4) {
		key := pick(g, from.columns...)
		if wanted := ofKind(from.columns, pick(g, kinds...)); len(wanted) > 0 {
			key = pick(g, wanted...)
		}
		if g.chance(20) {
			key = sql("coalesce(@, @)", key, g.expr(key.kind, rows, 1)).of(key.kind)
		}
		if !slices.Contains(groups.columns, key) {
			groups.columns = append(groups.columns, key)
		}
	}
	keys := list(", ", groups.columns)
	by := sql(" GROUP BY @", keys)
	switch {
	case len(groups.columns) == 0:
		by = sql("")
	case g.chance(12):
		by = sql(" GROUP BY "+pick(g, "ROLLUP", "CUBE")+"(@)", keys)
		groups.columns = append(slices.Clip(groups.columns), sql("grouping_id()").of(long))
	case g.chance(8):
		by = sql(" GROUP BY GROUPING SETS ((@), (@)"+pick(g, "", ", ()")+")", keys, pick(g, groups.columns...))
	}
	having := g.maybe(25, " HAVING @", func() *node { return g.expr(boolean, groups, 1) })
	return sql("SELECT @ FROM @@@@", g.items(kinds, groups, 1), from.node, g.where(from, outer), by, having)
}
