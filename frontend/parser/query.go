package parser

import (
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
)

func (p *parser) query() ir.Plan {
	defer p.nest()()
	with := p.with()
	return under(with, p.resultClauses(p.queryTerm()))
}

// under returns body under the CTEs of with, which may be nil.
func under(with *syntax.With, body ir.Plan) ir.Plan {
	if with == nil {
		return body
	}
	with.Body = body
	return with
}

// with parses a WITH clause, if one comes next.
func (p *parser) with() *syntax.With {
	start := p.pos
	if !p.accept("WITH") {
		return nil
	}
	with := &syntax.With{Recursive: !p.peek(1).is("AS", "(") && p.accept("RECURSIVE")}
	with.CTEs, with.Span = commaList(p, p.cte), p.since(start)
	taken := map[string]bool{}
	for _, cte := range with.CTEs {
		name := strings.ToLower(cte.Name)
		if taken[name] {
			p.failAt(cte.Span, "DUPLICATED_CTE_NAMES", "this WITH defines `%s` twice", cte.Name)
		}
		taken[name] = true
		if cte.MaxRounds > 0 && !with.Recursive {
			p.failAt(cte.Span, invalidSyntax, "MAX RECURSION LEVEL needs WITH RECURSIVE")
		}
	}
	return with
}

func (p *parser) cte() syntax.CTE {
	cte := syntax.CTE{Span: p.here(), Name: p.identifier()}
	if p.at("(") && !p.holdsQuery(0) {
		cte.Columns = parenList(p, p.identifier)
	}
	if p.accept("MAX", "RECURSION", "LEVEL") {
		cte.MaxRounds = p.integer()
	}
	p.accept("AS")
	cte.Plan = parenthesized(p, p.query)
	return cte
}

// queryTerm parses set operators and pipe operators. INTERSECT binds more tightly than the others.
func (p *parser) queryTerm() ir.Plan {
	plan := p.queryPrimary()
	var run *syntax.SetOp // the UNION that this loop made last
	for {
		switch {
		case p.accept("|>"):
			plan = p.pipeOperator(plan)
		case p.at("INTERSECT"):
			plan = p.setOp(plan, p.queryPrimary)
		case p.peek(0).is("UNION", "EXCEPT", "MINUS"):
			op := p.setOp(plan, p.intersection)
			if plan == ir.Plan(run) && op.Kind == syntax.Union && run.Kind == op.Kind && run.All == op.All {
				run.Inputs = append(run.Inputs, op.Inputs[1])
			} else {
				plan, run = op, op
			}
		default:
			return plan
		}
	}
}

func (p *parser) intersection() ir.Plan {
	plan := p.queryPrimary()
	for p.at("INTERSECT") {
		plan = p.setOp(plan, p.queryPrimary)
	}
	return plan
}

func (p *parser) setOp(left ir.Plan, right func() ir.Plan) *syntax.SetOp {
	op := &syntax.SetOp{Span: p.here(), Kind: syntax.SetKind(p.next().key), All: p.acceptOne("ALL", "DISTINCT") == "ALL"}
	if op.Kind == "MINUS" {
		op.Kind = syntax.Except
	}
	op.Inputs = []ir.Plan{left, right()}
	return op
}

func (p *parser) queryPrimary() ir.Plan {
	switch {
	case p.atSelect():
		return p.selectBlock(nil)
	case p.at("FROM"):
		return p.fromFirst()
	case p.accept("TABLE"):
		return relationNamed(p.objectName())
	case p.at("VALUES"):
		return p.values()
	case !p.at("("):
		p.unexpected("a query")
	}
	return parenthesized(p, p.query)
}

func (p *parser) atSelect() bool { return p.peek(0).is("SELECT", "MAP", "REDUCE") }

// fromFirst parses FROM t, and any number of SELECTs over it, whose rows are joined end to end.
func (p *parser) fromFirst() ir.Plan {
	union := &syntax.SetOp{Span: p.here(), Kind: syntax.Union, All: true}
	from := p.from()
	for p.atSelect() {
		union.Inputs = append(union.Inputs, p.resultClauses(p.selectBlock(from)))
	}
	switch len(union.Inputs) {
	case 0:
		return from
	case 1:
		return union.Inputs[0]
	default:
		return union
	}
}

// resultClauses parses ORDER BY and what may follow it.
func (p *parser) resultClauses(plan ir.Plan) ir.Plan {
	return p.limit(p.windowClause(p.ordering(plan)))
}

func (p *parser) ordering(plan ir.Plan) ir.Plan {
	start, clauses := p.pos, 0
	has := func(keyword string) bool {
		found := p.accept(keyword, "BY")
		if found {
			clauses++
		}
		return found
	}
	if has("ORDER") {
		plan = &ir.Sort{Input: plan, Keys: p.sortKeys()}
	}
	if has("CLUSTER") {
		sort := &ir.Sort{Input: plan}
		for _, key := range commaList(p, p.expr) {
			sort.Keys = append(sort.Keys, ir.SortKey{Expr: key, NullsFirst: true})
		}
		plan = sort
	}
	total := clauses > 0
	if has("DISTRIBUTE") {
		keys := commaList(p, p.expr)
		plan = &syntax.Distribute{Span: p.since(start), Input: plan, Keys: keys}
	}
	if has("SORT") {
		plan = &ir.Sort{Input: plan, Keys: p.sortKeys()}
	}
	if total && clauses > 1 {
		p.failAt(p.since(start), unsupported+".COMBINATION_QUERY_RESULT_CLAUSES",
			"of ORDER BY, CLUSTER BY, DISTRIBUTE BY and SORT BY, only the last two go together")
	}
	return plan
}

func (p *parser) limit(plan ir.Plan) ir.Plan {
	limit := &ir.Limit{Input: plan}
	if p.accept("LIMIT") && !p.accept("ALL") {
		limit.Count = p.expr()
	}
	if p.accept("OFFSET") {
		limit.Offset = p.expr()
	}
	if limit.Count == nil && limit.Offset == nil {
		return plan
	}
	return limit
}

// selectBlock parses SELECT up to its WINDOW clause. It parses a FROM clause only if from is nil.
func (p *parser) selectBlock(from ir.Plan) ir.Plan {
	start, script := p.pos, (*syntax.Script)(nil)
	var block *syntax.Select
	if p.atScript() {
		block, script = p.script()
	} else {
		block = p.selectList()
	}
	switch block.Span = p.since(start); {
	case from != nil:
	case p.at("FROM"):
		from = p.from()
	default:
		from = ir.OneRow()
	}
	block.Input = p.where(p.lateralViews(from))
	if p.accept("GROUP", "BY") {
		block.GroupBy = p.groupBy(p.expr)
	}
	if p.accept("HAVING") {
		block.Having = p.expr()
	}
	if script == nil {
		return p.windowClause(block)
	}
	script.Input = p.windowClause(block)
	return script
}

func (p *parser) where(input ir.Plan) ir.Plan {
	if p.accept("WHERE") {
		return &ir.Filter{Input: input, Cond: p.expr()}
	}
	return input
}

func (p *parser) selectList() *syntax.Select {
	start := p.pos
	p.expect("SELECT")
	block := &syntax.Select{Hints: p.hints()}
	if p.atOperator("DISTINCT", "ALL") {
		block.Distinct = p.next().key == "DISTINCT"
	}
	block.Items = commaList(p, func() ir.Expr {
		if p.at("FROM") && p.startsClause(0) && p.peek(-1).key == "," && p.peek(1).key != "AS" {
			p.failAt(p.since(p.pos-1), "TRAILING_COMMA_IN_SELECT", "the select list ends in a comma")
		}
		if p.atSqlcMacro("EMBED") {
			return p.sqlcEmbed()
		}
		return p.namedExpr()
	})
	block.Span = p.since(start)
	return block
}

func (p *parser) hints() (hints []syntax.Hint) {
	for p.accept("/*+") {
		for more := true; more; more = !p.accept("*/") {
			start := p.pos
			hint := syntax.Hint{Name: strings.ToUpper(p.plainIdentifier())}
			if p.at("(") {
				hint.Args = parenList(p, p.expr)
			}
			hint.Span = p.since(start)
			hints = append(hints, hint)
			p.accept(",")
		}
	}
	return hints
}
