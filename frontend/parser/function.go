package parser

import (
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

const invalidFunction sqlerr.Class = "USER_DEFINED_FUNCTIONS"

func (p *parser) createFunction(c syntax.Creation) syntax.Statement {
	if c.Temporary && len(c.Name.Parts) > 1 {
		p.failAt(c.Name.Span, invalidSyntax+".CREATE_TEMP_FUNC_WITH_DATABASE", "the name of a temporary function has one part")
	}
	if p.at("AS") {
		p.refuse("a function that is a Java class")
	}
	function := &syntax.CreateFunction{Creation: c}
	start := p.pos
	function.Params = parenListOrNone(p, func() syntax.ColumnDef { return p.functionField(true) })
	function.Parts.Parameters = unparenthesized(p.lastingText(start))
	isTable := p.accept("RETURNS", "TABLE")
	if isTable && p.at("(") {
		start = p.pos
		function.Columns = parenList(p, func() syntax.ColumnDef { return p.functionField(false) })
		function.Parts.Returns = unparenthesized(p.lastingText(start))
	} else if !isTable && !p.at("RETURNS", "NULL") && p.accept("RETURNS") {
		start = p.pos
		function.Returns = p.functionType()
		function.Parts.Returns = p.lastingText(start)
	}
	p.characteristics(function)
	start = p.pos
	switch {
	case isTable && !p.startsQuery(0) && !p.holdsQuery(0) && p.startsOperand(0):
		p.failAt(p.here(), invalidFunction+".SQL_TABLE_UDF_BODY_MUST_BE_A_QUERY", "the body of a table function must be a query")
	case isTable:
		function.Query = p.wholeQuery()
	case p.startsQuery(0):
		plan := p.wholeQuery()
		function.Body = &ir.Subquery{Span: p.since(start), Kind: ir.ScalarSubquery, Plan: plan}
	default:
		function.Body = p.checked(p.expr())
	}
	function.Parts.IsTable, function.Parts.ReadsData = isTable, function.ReadsData
	function.Parts.Body = p.lastingText(start)
	return function
}

func unparenthesized(text string) string { return strings.TrimSpace(text[1 : len(text)-1]) }

// functionField parses a parameter of a function, or a column of its result.
func (p *parser) functionField(isParameter bool) syntax.ColumnDef {
	field := syntax.ColumnDef{Span: p.here(), Field: types.Field{Name: p.identifier(), Nullable: true}}
	field.Type = p.functionType()
	for {
		switch {
		case p.at("COMMENT"):
			field.Comment = p.comment()
		case p.at("NOT", "NULL"):
			p.failAt(p.here(), invalidFunction+".NOT_NULL_ON_FUNCTION_PARAMETERS", "a function's parameters and columns cannot be NOT NULL")
		case !isParameter:
			return field
		case p.accept("DEFAULT"):
			field.Default = p.checked(p.expr())
			if tree.Has[*ir.Subquery](field.Default) {
				p.failAt(field.Span, invalidFunction+".NOT_A_VALID_DEFAULT_EXPRESSION", "the default of a parameter cannot hold a query")
			}
		case p.at("GENERATED"):
			p.failAt(p.here(), invalidSyntax+".CREATE_FUNC_WITH_GENERATED_COLUMNS_AS_PARAMETERS", "a parameter cannot be generated")
		case p.peek(0).is("PRIMARY", "UNIQUE", "REFERENCES", "CHECK", "CONSTRAINT"):
			p.failAt(p.here(), invalidSyntax+".CREATE_FUNC_WITH_COLUMN_CONSTRAINTS", "a parameter cannot have a constraint")
		default:
			return field
		}
	}
}

func (p *parser) functionType() *types.Type {
	start := p.pos
	t := p.dataType()
	if types.WithoutLengths(t).SQL() != t.SQL() {
		p.fail(sqlerr.New("UNSUPPORTED_CHAR_OR_VARCHAR_AS_STRING", "a function cannot take or give CHAR or VARCHAR").
			At(p.since(start)).Suggest("write STRING"))
	}
	return t
}

// otherCharacteristics are those that Spark parses and then refuses.
var otherCharacteristics = []string{"RETURNS NULL ON NULL INPUT", "SQL SECURITY", "SPECIFIC", "NO SQL", "MODIFIES SQL DATA"}

// characteristics parses the facts about a function, and the RETURN after them. Whether it is deterministic, its body tells us.
func (p *parser) characteristics(function *syntax.CreateFunction) {
	seen := map[string]bool{}
	for !p.accept("RETURN") {
		start := p.pos
		var topic string
		switch {
		case p.at("COMMENT"):
			topic, function.Comment = "COMMENT", p.comment()
		case p.accept("LANGUAGE", "SQL"):
			topic = "LANGUAGE"
		case p.accept("DETERMINISTIC"), p.accept("NOT", "DETERMINISTIC"):
			topic = "DETERMINISTIC"
		case p.accept("CALLED", "ON", "NULL", "INPUT"):
			topic = "NULL INPUT"
		case p.accept("CONTAINS", "SQL"):
			topic, function.ContainsSQL = "data access", true
		case p.accept("READS", "SQL", "DATA"):
			topic, function.ReadsData = "data access", true
		default:
			p.refuseCharacteristic()
		}
		if seen[topic] {
			p.failAt(p.since(start), "DUPLICATE_CLAUSES", "the function has two clauses on %s", topic)
		}
		seen[topic] = true
	}
}

func (p *parser) refuseCharacteristic() {
	if p.at("LANGUAGE") {
		p.refuse("a function in " + p.peek(1).key)
	}
	for _, words := range otherCharacteristics {
		if p.at(strings.Fields(words)...) {
			p.refuse("a function with " + words)
		}
	}
	p.unexpected("RETURN")
}
