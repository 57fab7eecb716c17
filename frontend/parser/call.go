package parser

import (
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
)

// call parses what follows a function's name, up to and with its window.
func (p *parser) call(start int, name *syntax.Name) ir.Expr {
	call := p.arguments(start, name)
	if p.accept("WITHIN", "GROUP") {
		p.expect("(", "ORDER", "BY")
		call.WithinGroup = p.sortKeys()
		p.expect(")")
	}
	if p.accept("FILTER", "(", "WHERE") {
		call.Filter = p.expr()
		p.expect(")")
	}
	call.IgnoreNulls = p.accept("IGNORE", "NULLS") || call.IgnoreNulls
	call.RespectNulls = !call.IgnoreNulls && p.accept("RESPECT", "NULLS")
	call.Span = p.since(start)
	if !p.at("OVER") || p.peek(1).key != "(" && (!p.peek(1).isName() || p.startsClause(1)) {
		return call
	}
	p.pos++
	window := p.window()
	return &syntax.Over{Span: p.since(start), Input: call, Window: window}
}

// arguments parses the parentheses of a call.
func (p *parser) arguments(start int, name *syntax.Name) *syntax.Call {
	call := p.callOf(name)
	p.expect("(")
	if p.atOperator("DISTINCT", "ALL") {
		call.Distinct = p.next().key == "DISTINCT"
	}
	if !p.at(")") {
		names, anyNamed := []string{}, false
		call.Args = commaList(p, func() ir.Expr {
			name := p.argumentName()
			names, anyNamed = append(names, name), anyNamed || name != ""
			return p.argument(call)
		})
		if anyNamed {
			call.ArgNames = names
		}
	}
	if call.Name == "first" || call.Name == "last" || call.Name == "any_value" {
		call.IgnoreNulls = p.accept("IGNORE", "NULLS")
	}
	p.expect(")")
	call.Span = p.since(start)
	return call
}

func (p *parser) callOf(name *syntax.Name) *syntax.Call {
	parts := name.Parts
	if len(parts) == 3 && strings.EqualFold(parts[0], "spark_catalog") {
		parts = parts[1:]
	}
	if len(parts) > 2 {
		p.failAt(name.Span, "REQUIRES_SINGLE_PART_NAMESPACE", "%s has too many parts; write database.function", name)
	}
	last := len(parts) - 1
	return &syntax.Call{Database: strings.Join(parts[:last], ""), Name: strings.ToLower(parts[last])}
}

func (p *parser) argumentName() (name string) {
	if p.peek(1).key == "=>" {
		name = p.identifier()
		p.pos++
	}
	return name
}

func (p *parser) argument(call *syntax.Call) ir.Expr {
	if p.at("TABLE") && p.startsQuery(0) {
		p.refuse("a table as an argument")
	}
	if call.Name == "struct" {
		return p.namedExpr()
	}
	return p.expr()
}

// keywordCall parses a function whose arguments have a syntax of their own. It returns nil if this call is a plain one.
func (p *parser) keywordCall() ir.Expr {
	has := func(key string) bool { return p.countInParens(1, key) > 0 }
	var inner func() (name string, args []ir.Expr)
	switch key := p.peek(0).key; {
	case key == "CAST" || key == "TRY_CAST":
		return p.cast()
	case key == "EXTRACT" && p.peek(3).key == "FROM":
		inner = p.extract
	case (key == "SUBSTRING" || key == "SUBSTR") && (has("FROM") || has("FOR")):
		inner = p.substring
	case key == "POSITION" && has("IN") && !has(","):
		inner = p.position
	case key == "OVERLAY" && has("PLACING"):
		inner = p.overlay
	case key == "TRIM" && has("FROM"):
		inner = p.trim
	case unitFunctions[key] != "" && p.countInParens(1, ",") == 2 && (p.peek(2).is(datetimeUnits...) || p.peek(2).kind == stringToken):
		inner = func() (string, []ir.Expr) { return unitFunctions[key], p.unitArguments() }
	default:
		return nil
	}
	start := p.pos
	p.pos += 2
	name, args := inner()
	p.expect(")")
	return p.operator(start, syntax.Keywords, name, args...)
}

func (p *parser) cast() ir.Expr {
	start := p.pos
	mode := ir.ANSIMode
	if keyword := p.next(); keyword.key == "TRY_CAST" {
		mode = ir.TryMode
	}
	p.expect("(")
	input := p.expr()
	p.expect("AS")
	cast := p.castTo(start, input, mode)
	p.expect(")")
	cast.Span = p.since(start)
	return cast
}

// wordAsString parses a name as the string literal that spells it.
func (p *parser) wordAsString() ir.Expr {
	start := p.pos
	return p.placed(start, ir.String(p.plainIdentifier()))
}

// valueAfter parses one of the keys and a value.
func (p *parser) valueAfter(keys ...string) ir.Expr {
	p.expectOne(keys...)
	return p.value()
}

func (p *parser) extract() (string, []ir.Expr) {
	if p.peek(0).kind == stringToken {
		return "extract", []ir.Expr{p.stringLiteral(), p.valueAfter("FROM")}
	}
	return "extract", []ir.Expr{p.wordAsString(), p.valueAfter("FROM")}
}

func (p *parser) substring() (string, []ir.Expr) {
	args := []ir.Expr{p.value(), p.valueAfter("FROM", ",")}
	if !p.at(")") {
		args = append(args, p.valueAfter("FOR", ","))
	}
	return "substring", args
}

func (p *parser) position() (string, []ir.Expr) {
	return "locate", []ir.Expr{p.value(), p.valueAfter("IN")}
}

func (p *parser) overlay() (string, []ir.Expr) {
	args := []ir.Expr{p.value(), p.valueAfter("PLACING"), p.valueAfter("FROM")}
	if !p.at(")") {
		args = append(args, p.valueAfter("FOR"))
	}
	return "overlay", args
}

var trimFunctions = map[string]string{"": "trim", "BOTH": "trim", "LEADING": "ltrim", "TRAILING": "rtrim"}

func (p *parser) trim() (name string, args []ir.Expr) {
	name = trimFunctions[p.acceptOne("BOTH", "LEADING", "TRAILING")]
	if !p.at("FROM") {
		args = append(args, p.value())
	}
	return name, append(args, p.valueAfter("FROM"))
}

var (
	unitFunctions = map[string]string{
		"TIMESTAMPADD": "timestampadd", "DATEADD": "timestampadd", "DATE_ADD": "timestampadd",
		"TIMESTAMPDIFF": "timestampdiff", "DATEDIFF": "timestampdiff", "DATE_DIFF": "timestampdiff", "TIMEDIFF": "timestampdiff",
	}
	datetimeUnits = []string{
		"YEAR", "QUARTER", "MONTH", "WEEK", "DAY", "DAYOFYEAR", "HOUR", "MINUTE", "SECOND", "MILLISECOND", "MICROSECOND",
	}
)

func (p *parser) unitArguments() []ir.Expr {
	if p.peek(0).kind == stringToken {
		p.failAt(p.here(), "INVALID_PARAMETER_VALUE.DATETIME_UNIT",
			"the unit is one of %s, without quotes", strings.Join(datetimeUnits, ", "))
	}
	return []ir.Expr{p.wordAsString(), p.valueAfter(","), p.valueAfter(",")}
}
