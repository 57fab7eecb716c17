package random

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// generator makes tables, and queries over them.
type generator struct {
	*rand.Rand
	zone    zone
	nonANSI bool
	// focus, if set, is a kind of which there are many columns and tests, and few values.
	// A fault that needs two of them to be nearly equal is rare otherwise.
	focus  kind
	tables []*table
	// parameterCount numbers the parameters of all queries, since those of one program share their names.
	parameterCount int

	// The rest is for the query in hand.
	names      int
	mayFail    bool
	relations  int // how many more it may read
	large      int // how many of those may be large
	ctes       []cte
	parameters []*parameter
}

const focusedLiterals = 4

func newGenerator(seed uint64) *generator { return &generator{Rand: rand.New(rand.NewPCG(seed, 0))} }

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) chance(percent int) bool { return g.IntN(100) < percent }

func (g *generator) kinds(n int) []kind {
	chosen := make([]kind, n)
	for i := range chosen {
		chosen[i] = pick(g, kinds...)
		if g.focus != "" && g.chance(65) {
			chosen[i] = pick(g, g.focus, g.focus, boolean)
		}
	}
	return chosen
}

// resultKinds is [generator.kinds] for the columns that are compared, of which none may be collated.
func (g *generator) resultKinds(n int) []kind {
	chosen := g.kinds(n)
	for i, k := range chosen {
		if k == caseless || k == accentless {
			chosen[i] = pick(g, text, long, boolean)
		}
	}
	return chosen
}

func (g *generator) name(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

// scope is what an expression may use.
type scope struct {
	columns []*node
	// outer are the columns of enclosing queries.
	outer []*node
	// special, if set, makes an aggregate or a window function.
	special    func(kind) *node
	subqueries bool
}

func ofKind(columns []*node, k kind) []*node {
	return slices.DeleteFunc(slices.Clone(columns), func(c *node) bool { return c.kind != k })
}

// someKind favours the kinds of which there is a column.
func (g *generator) someKind(s scope) kind {
	if len(s.columns) > 0 && g.chance(85) {
		return pick(g, s.columns...).kind
	}
	return pick(g, kinds...)
}

func (g *generator) literal(k kind) *node {
	switch {
	case g.chance(6):
		return sql(castTo(families[k].types[0], "NULL")).of(k)
	case k != variant && g.chance(40):
		return g.parameter(k, pick(g, families[k].types...)).use().of(k)
	default:
		return sql(g.someLiteral(k, nil)).of(k)
	}
}

// someLiteral returns one of a kind's literals or of the further ones, and favours the first.
func (g *generator) someLiteral(k kind, further []string) string {
	literals := slices.Concat(families[k].literals, further)
	if k == g.focus && g.chance(80) {
		literals = literals[:focusedLiterals]
	}
	return literals[min(g.IntN(len(literals)), g.IntN(len(literals)+4))]
}

func castTo(sqlType, value string) string { return "CAST(" + value + " AS " + sqlType + ")" }

func (g *generator) leaf(k kind, s scope) *node {
	own, outer := ofKind(s.columns, k), ofKind(s.outer, k)
	switch {
	case s.special != nil && g.chance(60):
		return s.special(k)
	case len(outer) > 0 && g.chance(25):
		return sql(hole, pick(g, outer...)).of(k)
	case len(own) > 0 && len(families[k].types) == 1 && g.chance(5):
		return sql("coalesce(@, @)", pick(g, own...), g.parameter(k, families[k].types[0]).placed()).of(k)
	case len(own) > 0 && g.chance(75):
		return sql(hole, pick(g, own...)).of(k)
	default:
		return g.literal(k)
	}
}

func (g *generator) expr(k kind, s scope, depth int) (e *node) {
	switch {
	case safeForms[k] == nil, k == variant && (depth <= 0 || g.chance(30)):
		e = g.literal(k)
	case k == variant:
		e = g.fill(pick(g, safeForms[k]...), k, s, depth-1)
	case depth <= 0 || k != boolean && g.chance(25):
		e = g.leaf(k, s)
	case s.subqueries && g.relations > 0 && g.chance(10+20*count(k == boolean)):
		e = g.subquery(k, s)
	case g.nonANSI && legacyForms[k] != nil && g.chance(35):
		e = g.fill(pick(g, legacyForms[k]...), k, s, depth-1)
	case g.mayFail && failingForms[k] != nil && g.chance(25):
		e = g.fill(pick(g, failingForms[k]...), k, s, depth-1)
	case k == boolean && g.chance(6):
		e = g.inList(s, depth-1)
	case k == boolean && len(s.columns) > 0 && g.chance(20+30*count(g.focus != "")):
		e = g.parameterTest(s)
	case g.chance(1):
		e = g.fill("CASE"+strings.Repeat(" WHEN {bool} THEN {T}", 7+g.IntN(14))+" END", k, s, min(depth-1, 1))
	case g.chance(25 - 15*count(k == boolean)):
		e = g.fill(pick(g, anyForms...), k, s, depth-1)
	default:
		e = g.fill(pick(g, safeForms[k]...), k, s, depth-1)
	}
	e.least = sql(families[k].literals[0]).of(k)
	return e
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

var operand = regexp.MustCompile(`\{[^}]*\}|#`)

// fill gives a form its operands.
func (g *generator) fill(form string, k kind, s scope, depth int) *node {
	e, chosen := &node{kind: k}, map[string]kind{"T": k, "U": g.someKind(s)}
	e.text = operand.ReplaceAllStringFunc(form, func(spec string) string {
		if spec == "#" {
			e.kids = append(e.kids, e.kids[0])
		} else {
			words := strings.Fields(strings.Trim(spec, "{}"))
			e.kids = append(e.kids, g.expr(cmp.Or(chosen[words[0]], kind(words[0])), s.within(words[1:]), depth-g.IntN(2)))
		}
		return hole
	})
	return e
}

// within returns the scope of a lambda with parameters such as x=int.
func (s scope) within(params []string) scope {
	for _, param := range params {
		name, k, _ := strings.Cut(param, "=")
		s.columns = slices.Concat(s.columns, slices.Repeat([]*node{sql(name).of(kind(k))}, 3))
		s.special, s.subqueries = nil, false
	}
	return s
}

// inList tests against literals, sometimes enough of them to make a set.
func (g *generator) inList(s scope, depth int) *node {
	k, items := g.someKind(s), make([]*node, pick(g, 1, 3, 14))
	for i := range items {
		items[i] = g.literal(k)
	}
	return sql("(@ "+pick(g, "IN", "NOT IN")+" (@))", g.expr(k, s, depth), list(", ", items)).of(boolean)
}

func (g *generator) subquery(k kind, s scope) *node {
	outer := s.columns
	if g.chance(20) {
		outer = slices.Concat(outer, s.outer)
	} else if g.chance(20) {
		outer = nil
	}
	s.subqueries = false
	switch tested := g.someKind(s); {
	case k == boolean && g.chance(40):
		return sql("("+pick(g, "", "NOT ")+"EXISTS (@))", g.query(g.kinds(1), outer, 1)).of(k)
	case k == boolean && g.chance(30):
		kinds := []kind{tested, g.someKind(s), g.someKind(s)}[:2+g.IntN(2)]
		values := make([]*node, len(kinds))
		for i, k := range kinds {
			values[i] = g.expr(k, s, 0)
		}
		return sql("((@) "+pick(g, "IN", "NOT IN", "NOT IN")+" (@))", list(", ", values), g.query(kinds, outer, 1)).of(k)
	case k == boolean && g.chance(80):
		return sql("(@ "+pick(g, "IN", "NOT IN")+" (@))", g.expr(tested, s, 1), g.query([]kind{tested}, outer, 1)).of(k)
	case len(outer) > 0 && g.chance(15):
		return g.nearest(k, outer)
	case g.chance(25):
		return sql("(@ ORDER BY 1 LIMIT 1)", g.plainSelect([]kind{k}, outer, 0)).of(k)
	case g.mayFail && g.chance(30):
		return sql("(@)", g.plainSelect([]kind{k}, outer, 0)).of(k)
	default:
		from := g.from(outer, 0)
		totals := scope{special: func(k kind) *node { return g.aggregate(k, scope{columns: from.columns}, nil) }}
		value := sql("coalesce(@, @)", totals.special(k), g.expr(k, totals, 1)).of(k)
		return sql("(SELECT @ FROM @@)", pick(g, value, value.kids[0]), from.node, g.where(from, outer)).of(k)
	}
}

// aggregate returns an aggregate of the rows of s, over a window if that is not nil.
func (g *generator) aggregate(k kind, s scope, over *node) *node {
	form := pick(g, slices.Concat(anyAggregates, aggregates[k], aggregates[k])...)
	if g.nonANSI && legacyAggregates[k] != nil && g.chance(40) {
		form = pick(g, legacyAggregates[k]...)
	}
	if over != nil && (strings.Contains(form, "DISTINCT") || strings.Contains(form, "median")) {
		form = anyAggregates[0]
	}
	// A % marks where the clauses go in a form that does more than call the aggregate.
	before, after, _ := strings.Cut(form, ")%)")
	if after != "" {
		before, after = before+")", ")"+after
	}
	clause := over
	if over == nil {
		clause = g.maybe(15, " FILTER (WHERE @)", func() *node { return g.expr(boolean, s, 1) })
	}
	call := g.fill(before, k, s, 1)
	call.text, call.kids = call.text+hole+after, append(call.kids, clause)
	return call
}

// maybe returns an optional clause, or nothing.
func (g *generator) maybe(percent int, clause string, content func() *node) *node {
	if !g.chance(percent) {
		return sql("")
	}
	return optional(clause, content())
}
