package random

import (
	"fmt"
	"slices"
)

// relation is a FROM clause.
type relation struct {
	*node
	columns []*node
	// key are columns that tell the rows apart, if any are known to.
	key []*node
	// joinable are columns in which few rows share a value.
	joinable []*node
	large    bool
}

// cte is a named query that is in scope.
type cte struct {
	name  string
	kinds []kind
	large bool
}

const fromKind kind = "from"

func columnsOf(alias string, kinds []kind) (columns []*node) {
	for i, k := range kinds {
		columns = append(columns, sql(fmt.Sprintf("%s.v%d", alias, i)).of(k))
	}
	return columns
}

func (g *generator) from(outer []*node, depth int) relation {
	from := g.source(outer, depth)
	for g.relations > 0 && g.chance(20+15*depth) {
		if g.chance(12) {
			return g.exploded(from)
		}
		from = g.join(from, outer, depth)
	}
	return from
}

func (g *generator) source(outer []*node, depth int) relation {
	alias := g.name("r")
	switch {
	case len(g.ctes) > 0 && g.chance(50):
		if c := pick(g, g.ctes...); !c.large || g.large > 0 {
			g.relations, g.large = g.relations-1, g.large-count(c.large)
			return relation{node: sql(c.name + " " + alias).of(fromKind), columns: columnsOf(alias, c.kinds), large: c.large}
		}
	case depth > 0 && g.chance(35):
		return g.derived("", outer, depth-1)
	}
	t := pick(g, g.tables...)
	if t.isLarge() && g.large <= 0 {
		t = g.tables[len(g.tables)-1]
	}
	g.relations, g.large = g.relations-1, g.large-count(t.isLarge())
	return t.as(alias)
}

func (t *table) as(alias string) relation {
	from := relation{node: sql(t.name + " " + alias).of(fromKind), large: t.isLarge()}
	for _, c := range t.columns {
		if c.kind == variant {
			for _, view := range variantViews {
				from.columns = append(from.columns, sql(fmt.Sprintf(view.form, alias+"."+c.name)).of(view.kind))
			}
			continue
		}
		from.columns = append(from.columns, &node{text: alias + "." + c.name, kind: c.kind, sqlType: c.sqlType})
	}
	from.key, from.joinable = from.columns[:1], from.columns[:2]
	return from
}

func (g *generator) derived(prefix string, outer []*node, depth int) relation {
	alias, kinds, large := g.name("r"), append(g.kinds(1+g.IntN(3)), pick(g, integer, long)), g.large
	query := sql(prefix+"(@) "+alias, g.query(kinds, outer, depth)).of(fromKind)
	return relation{node: query, columns: columnsOf(alias, kinds), large: g.large < large}
}

func (g *generator) exploded(from relation) relation {
	alias, array := g.name("r"), g.expr(integers, scope{columns: from.columns}, 1)
	from.node = sql("@ LATERAL VIEW "+pick(g, "", "OUTER ")+"posexplode(@) "+alias+" AS v0, v1", from.node, array).of(fromKind)
	from.columns, from.key = slices.Concat(from.columns, columnsOf(alias, []kind{integer, integer})), nil
	return from
}

func (g *generator) join(left relation, outer []*node, depth int) relation {
	how := pick(g, "INNER", "INNER", "INNER", "LEFT", "LEFT", "RIGHT", "FULL", "LEFT SEMI", "LEFT ANTI")
	var right relation
	if !left.large && g.chance(10) {
		how, right = pick(g, "INNER", "LEFT"), g.derived("LATERAL ", left.columns, 0)
	} else {
		right = g.source(outer, depth-1)
	}
	both := relation{
		columns: slices.Concat(left.columns, right.columns), joinable: slices.Concat(left.joinable, right.joinable),
		large: left.large || right.large,
	}
	if left.key != nil && right.key != nil {
		both.key = slices.Concat(left.key, right.key)
	}
	s := scope{columns: both.columns, subqueries: how == "INNER" && g.chance(20)}
	on := g.expr(boolean, s, 2)
	if left.large && right.large || g.chance(80) {
		second := g.maybe(20, " AND @", func() *node { return g.link(left, right, "=") })
		on = sql("@@@", g.equalities(left, right), second, g.maybe(35, " AND @", func() *node { return on }))
	}
	if how == "LEFT SEMI" || how == "LEFT ANTI" {
		both = left
	}
	both.node = sql("@ "+how+" JOIN @ ON @", left.node, right.node, on).of(fromKind)
	return both
}

// equalities returns one, or several in an OR. Between large relations, each of those matches few rows.
func (g *generator) equalities(a, b relation) *node {
	equality := func() *node { return g.link(a, b, pick(g, "=", "=", "=", "<=>")) }
	if g.chance(75) {
		return equality()
	}
	ofOneSide := func() *node { return g.expr(boolean, scope{columns: pick(g, a, b).columns}, 1) }
	var terms []*node
	for range 2 + g.IntN(2) {
		switch n := g.IntN(100); {
		case n < 10 && !a.large && !b.large:
			terms = append(terms, ofOneSide())
		case n < 25:
			terms = append(terms, sql("@ AND @", ofOneSide(), equality()))
		case n < 40:
			terms = append(terms, sql("@ AND @", equality(), g.link(a, b, pick(g, "=", "<"))))
		default:
			terms = append(terms, equality())
		}
	}
	return sql("(@)", list(" OR ", terms))
}

// inequality ties a subquery to the outer row by one inequality, and perhaps an equality.
func (g *generator) inequality(from relation, outer []*node) *node {
	link := func(operators ...string) *node { return g.link(from, relation{columns: outer}, pick(g, operators...)) }
	return sql("@@", link("<", "<=", ">", ">="), g.maybe(50, " AND @", func() *node { return link("=", "=", "<=>") }))
}

// nearest returns a subquery for a value of the row that is nearest to the outer one, or furthest from it.
func (g *generator) nearest(k kind, outer []*node) *node {
	t, alias := g.tables[len(g.tables)-1], g.name("r")
	from := t.as(alias)
	link := g.link(from, relation{columns: outer}, pick(g, "<", "<=", ">", ">="))
	equality := g.maybe(40, " AND @", func() *node { return g.link(from, relation{columns: outer}, "=") })
	return sql("(SELECT @ FROM @ WHERE @@ ORDER BY @"+g.direction()+", @"+g.direction()+" LIMIT 1)",
		g.expr(k, scope{columns: from.columns}, 1), from.node, link, equality, link.kids[0], from.key[0]).of(k)
}

// link compares something of one relation with something of another.
func (g *generator) link(a, b relation, operator string) *node {
	if a.joinable != nil && b.joinable != nil && (a.large && b.large || g.chance(40)) {
		return sql("@ "+operator+" @", pick(g, a.joinable...), pick(g, b.joinable...))
	}
	column := pick(g, a.columns...)
	if partners := ofKind(b.columns, column.kind); len(partners) > 0 && g.chance(85) {
		return sql("@ "+operator+" @", column, pick(g, partners...))
	}
	return sql("@ "+operator+" @", column, g.expr(column.kind, scope{columns: b.columns}, 1))
}

// where returns a filter, which in a subquery mostly ties it to the outer row.
func (g *generator) where(from relation, outer []*node) *node {
	condition := func() *node {
		return g.expr(boolean, scope{columns: from.columns, outer: outer, subqueries: true}, 1+g.IntN(2))
	}
	if len(outer) == 0 || g.chance(25) {
		return g.maybe(40, " WHERE @", condition)
	}
	if !from.large && g.chance(25) {
		return optional(" WHERE @", g.inequality(from, outer))
	}
	operator := pick(g, "=", "=", "=", "=", "<", "<>", "<=>")
	link := g.link(from, relation{columns: outer}, operator)
	return optional(" WHERE @@", link, g.maybe(35, pick(g, " AND @", " AND @", " OR @"), condition))
}
