package random

import (
	"fmt"
	"slices"
	"strings"
)

// rounds is how many sets of arguments a query has. Planning and compiling cost far more than running again.
const rounds = 3

// parameter is a literal that has another value in each round. The query's own text has that of the first.
type parameter struct {
	name    string
	kind    kind
	sqlType string
	// literals has one for each round, or for a list its members.
	literals [rounds][]string
	// nullable is set if the last round's value is NULL.
	nullable bool
	// isList is set for the whole list of an IN.
	isList bool
}

func (p *parameter) literal(round int) string { return strings.Join(p.literals[round], ", ") }

func (p *parameter) isNull(round int) bool { return p.nullable && round == rounds-1 }

func (p *parameter) use() *node { return &node{text: p.literal(0), parameter: p} }

// placed returns a use whose place calls for the parameter's type. It has no kind, so shrinking leaves it there.
func (p *parameter) placed() *node {
	use := p.use()
	use.typedByPlace = true
	return use
}

func (g *generator) newParameter(k kind, sqlType string) *parameter {
	g.parameterCount++
	return &parameter{name: fmt.Sprint("p", g.parameterCount), kind: k, sqlType: sqlType}
}

// parameter returns a new parameter, or now and then one that the query already has.
func (g *generator) parameter(k kind, sqlType string) *parameter {
	earlier := slices.IndexFunc(g.parameters, func(p *parameter) bool { return p.kind == k && p.sqlType == sqlType })
	if earlier >= 0 && g.chance(25) {
		return g.parameters[earlier]
	}
	p := g.newParameter(k, sqlType)
	p.nullable = g.chance(30)
	for round := range rounds {
		literal := g.literalOfType(k, sqlType)
		if p.isNull(round) {
			literal = castTo(sqlType, "NULL")
		}
		p.literals[round] = []string{literal}
	}
	g.parameters = append(g.parameters, p)
	return p
}

func (g *generator) literalOfType(k kind, sqlType string) string {
	literal := g.someLiteral(k, extremes[sqlType])
	if len(families[k].types) == 1 {
		return literal
	}
	return castTo(sqlType, literal)
}

// rowCount returns the number of a LIMIT or an OFFSET.
func (g *generator) rowCount(choices ...string) *node {
	if g.chance(50) {
		return sql(pick(g, choices...))
	}
	p := g.newParameter(integer, "INT")
	for round := range rounds {
		p.literals[round] = []string{pick(g, choices...)}
	}
	return p.placed()
}

// parameterTest returns a condition as people write them, in which a column tells the type of a parameter.
func (g *generator) parameterTest(s scope) *node {
	column := pick(g, s.columns...)
	if focused := ofKind(s.columns, g.focus); len(focused) > 0 && g.chance(70) {
		column = pick(g, focused...)
	}
	dates, times := ofKind(s.columns, date), ofKind(s.columns, timestamp)
	sqlType := column.sqlType
	if types := families[column.kind].types; len(types) == 1 {
		sqlType = types[0]
	}
	operator := pick(g, "=", "=", "=", "<>", "<", "<=", ">", ">=", "<=>")
	switch {
	case len(dates) > 0 && len(times) > 0 && g.chance(25):
		both := g.parameter(timestamp, "TIMESTAMP").placed()
		return sql("(@ "+operator+" @ OR @ < @)", pick(g, dates...), both, pick(g, times...), both).of(boolean)
	case sqlType == "" || g.chance(20):
		return sql("(@ "+operator+" @)", column, g.expr(column.kind, scope{}, 1)).of(boolean)
	case g.chance(10):
		return sql("(@ "+operator+" @)", column, pick(g, ofKind(s.columns, column.kind)...)).of(boolean)
	case g.chance(15):
		return g.inListParameter(column, sqlType)
	}
	p := g.parameter(column.kind, sqlType).placed()
	switch other := g.parameter(column.kind, sqlType).placed(); g.IntN(6) {
	case 0:
		return sql("(@ IS NULL OR @ = @)", p, column, p).of(boolean)
	case 1:
		return sql("(@ BETWEEN @ AND @)", column, p, other).of(boolean)
	case 2:
		return sql("(@ IN (@, @))", column, p, other).of(boolean)
	default:
		return sql("(@ "+operator+" @)", column, p).of(boolean)
	}
}

func (g *generator) inListParameter(column *node, sqlType string) *node {
	p := g.newParameter(column.kind, sqlType)
	p.isList = true
	for round := range rounds {
		for range pick(g, 1, 2, 3, 12) {
			p.literals[round] = append(p.literals[round], g.literalOfType(column.kind, sqlType))
		}
	}
	tested := hole
	if column.kind == text {
		tested = "rtrim(@)" // a list is refused for a CHAR column
	}
	return sql("("+tested+pick(g, " IN", " NOT IN")+" (@))", column, p.placed()).of(boolean)
}
