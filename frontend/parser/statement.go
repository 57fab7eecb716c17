package parser

import (
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
)

// otherStatements are the first words of the statements that Spark has and we do not.
var otherStatements = []string{
	"ADD", "ALTER", "CALL", "COMMENT", "COMMIT", "EXPORT", "GRANT", "IMPORT",
	"LIST", "LOAD", "LOCK", "MSCK", "REPAIR", "REPLACE", "REVOKE", "ROLLBACK", "START", "UNLOCK",
}

func (p *parser) statement() syntax.Statement {
	switch first := p.peek(0); {
	case p.accept("CREATE"):
		return p.create()
	case p.accept("DECLARE"):
		return p.declare()
	case p.accept("DROP"):
		return p.drop()
	case p.accept("TRUNCATE", "TABLE"):
		return &syntax.Truncate{Table: p.objectName()}
	case p.accept("USE"):
		if p.peek(1).isName() {
			p.acceptOne("DATABASE", "SCHEMA", "NAMESPACE")
		}
		return &syntax.Use{Database: p.objectName()}
	case p.at("SET"):
		return p.set()
	case p.accept("RESET"):
		return &syntax.Reset{Key: strings.Trim(p.rest(), "`")}
	case p.acceptOne("DESCRIBE", "DESC") != "":
		return p.describe()
	case p.accept("SHOW"):
		return p.show()
	case p.accept("EXPLAIN"):
		return p.explain()
	case p.accept("CACHE"):
		return p.cacheTable()
	case p.accept("UNCACHE", "TABLE"):
		return p.uncacheTable()
	case p.accept("CLEAR", "CACHE"):
		return &syntax.ClearCache{}
	case p.accept("REFRESH"):
		return p.refresh()
	case p.accept("ANALYZE"):
		return p.analyze()
	case blockKind(lexer{text: p.source.Text, pos: p.peek(0).start}) != "":
		return p.compound()
	case p.accept("EXECUTE", "IMMEDIATE"):
		return p.executeImmediate()
	case p.accept("UPDATE"), p.accept("DELETE", "FROM"), p.accept("MERGE", "INTO"), p.accept("MERGE", "WITH", "SCHEMA", "EVOLUTION", "INTO"):
		return p.changeRows(first.key)
	case p.at("SOURCE"):
		p.failAt(p.here(), unsupported, "source is a command of sqlc-go query and the console, and cannot stand within a statement")
	case p.at("BEGIN"):
		p.refuse("a transaction")
	case p.peek(0).is(otherStatements...):
		p.refuse("the " + p.peek(0).key + " statement")
	}
	return p.queryOrInsert()
}

// wholeQuery parses a query that stands in no other.
func (p *parser) wholeQuery() ir.Plan { return p.checkedQuery(p.query()) }

func (p *parser) queryOrInsert() syntax.Statement {
	with := p.with()
	if !p.accept("INSERT") {
		return &syntax.Query{Plan: p.checkedQuery(under(with, p.resultClauses(p.queryTerm())))}
	}
	p.hints()
	insert := &syntax.Insert{Overwrite: p.expectOne("INTO", "OVERWRITE") == "OVERWRITE"}
	toDirectory := p.at("LOCAL", "DIRECTORY") || p.at("DIRECTORY") && (p.peek(1).is("USING") || p.peek(1).kind == stringToken)
	if insert.Overwrite && toDirectory {
		directory := p.directory()
		directory.Query = p.checkedQuery(under(with, p.query()))
		return directory
	}
	p.accept("TABLE")
	insert.Table = p.objectName()
	if p.accept("PARTITION") {
		insert.Partition = parenList(p, p.partitionValue)
	}
	if p.at("IF") || p.at("REPLACE") {
		p.refuse("INSERT with IF NOT EXISTS or REPLACE WHERE")
	}
	if insert.ByName = p.accept("BY", "NAME"); !insert.ByName && p.at("(") && !p.holdsQuery(0) {
		insert.Columns = parenList(p, p.simpleName)
	}
	insert.Query = p.checkedQuery(under(with, p.query()))
	return insert
}

func (p *parser) directory() *syntax.InsertDirectory {
	directory := &syntax.InsertDirectory{}
	p.accept("LOCAL")
	p.expect("DIRECTORY")
	if !p.at("USING") {
		directory.Path = p.stringText()
	}
	if !p.accept("USING") && !p.accept("STORED", "AS") {
		p.refuse("INSERT OVERWRITE DIRECTORY without USING")
	}
	directory.Using = strings.ToLower(p.identifier())
	if p.accept("OPTIONS") {
		directory.Options = parenList(p, p.option)
	}
	return directory
}

func (p *parser) partitionValue() syntax.PartitionValue {
	partition := syntax.PartitionValue{Column: p.simpleName()}
	if p.accept("=") {
		partition.Value = p.checked(p.value())
	}
	return partition
}

func (p *parser) analyze() syntax.Statement {
	analyze := &syntax.Analyze{}
	if p.expectOne("TABLE", "TABLES") == "TABLE" {
		analyze.Table = p.objectName()
		if p.at("PARTITION") {
			p.refuse("ANALYZE TABLE of a partition")
		}
	} else if p.acceptOne("FROM", "IN") != "" {
		analyze.Database = p.objectName()
	}
	p.expect("COMPUTE", "STATISTICS")
	if analyze.NoScan = p.accept("NOSCAN"); analyze.NoScan || analyze.Table == nil {
		return analyze
	}
	if analyze.AllColumns = p.accept("FOR", "ALL", "COLUMNS"); !analyze.AllColumns && p.accept("FOR", "COLUMNS") {
		analyze.Columns = commaList(p, p.simpleName)
	}
	return analyze
}

// rest takes what is left of the statement as text.
func (p *parser) rest() string {
	start := p.pos
	for p.peek(0).kind != endToken && !p.at(";") {
		p.pos++
	}
	if p.pos == start {
		return ""
	}
	return p.since(start).Text()
}

func (p *parser) set() syntax.Statement {
	start := p.pos
	p.expect("SET")
	switch {
	case p.accept("TIME", "ZONE"):
		if p.accept("LOCAL") {
			return &syntax.SetTimeZone{}
		}
		return &syntax.SetTimeZone{Zone: p.checked(p.expr())}
	case p.peek(0).is("VAR", "VARIABLE") && (p.peek(1).isName() || p.peek(1).key == "(" && p.peek(2).isName()):
		p.pos++
		return p.setVariables()
	case p.peek(0).is("CATALOG", "ROLE") && p.peek(1).kind != symbolToken && p.peek(1).kind != endToken:
		p.refuse("SET " + p.peek(0).key)
	}
	key, value, hasValue := strings.Cut(p.rest(), "=")
	unquote := func(text string) string { return strings.Trim(strings.TrimSpace(text), "`") }
	set := &syntax.Set{Span: p.since(start), Key: unquote(key), Value: unquote(value), HasValue: hasValue}
	if hasValue && set.Key == "" || !strings.Contains(key, "`") && len(strings.Fields(key)) > 1 {
		p.failAt(set.Span, "INVALID_SET_SYNTAX", "write SET, SET key or SET key=value")
	}
	return set
}

func (p *parser) describe() syntax.Statement {
	if p.at("QUERY") && p.peek(1).kind != endToken {
		p.pos++
		return &syntax.DescribeQuery{Query: p.wholeQuery()}
	}
	if p.at("(") || p.startsQuery(0) && !p.at("TABLE") {
		return &syntax.DescribeQuery{Query: p.wholeQuery()}
	}
	describe := &syntax.Describe{Object: syntax.TableObject}
	if object, ok := objects[p.peek(0).key]; ok && p.peek(1).kind != endToken {
		describe.Object = object
		p.pos++
	}
	if p.peek(1).kind != endToken {
		p.acceptOne("EXTENDED", "FORMATTED")
	}
	if t := p.peek(0); describe.Object == syntax.FunctionObject && !t.isName() && t.kind != endToken {
		at, name := p.here(), p.text(p.next())
		if t.kind == stringToken {
			name = string(p.appendUnquoted(nil, name))
		}
		describe.Name = &syntax.Name{Span: at, Parts: []string{name}}
		return describe
	}
	describe.Name = p.objectName()
	switch {
	case p.at("PARTITION", "("), p.at("AS", "JSON"):
		p.refuse("DESCRIBE with PARTITION or AS JSON")
	case describe.Object == syntax.TableObject && p.peek(0).isName():
		describe.Column = p.objectName()
	}
	return describe
}

var listings = map[string]syntax.Object{
	"DATABASES": syntax.DatabaseObject, "SCHEMAS": syntax.DatabaseObject, "NAMESPACES": syntax.DatabaseObject,
	"TABLES": syntax.TableObject, "VIEWS": syntax.ViewObject, "FUNCTIONS": syntax.FunctionObject, "COLUMNS": syntax.ColumnObject,
}

func (p *parser) show() syntax.Statement {
	show := &syntax.Show{Pattern: "*", Only: p.acceptOne("USER", "SYSTEM", "ALL")}
	if show.Object = listings[p.peek(0).key]; show.Object == "" {
		if p.peek(0).kind != wordToken {
			p.unexpected("DATABASES, TABLES, VIEWS, COLUMNS or FUNCTIONS")
		}
		p.refuse("SHOW " + p.peek(0).key)
	}
	p.pos++
	if show.Object == syntax.ColumnObject {
		p.expectOne("FROM", "IN")
		show.In = p.objectName()
		if p.acceptOne("FROM", "IN") != "" {
			show.In.Parts = append(p.objectName().Parts, show.In.Parts[len(show.In.Parts)-1])
		}
		return show
	}
	if p.acceptOne("FROM", "IN") != "" {
		show.In = p.objectName()
	}
	switch like := p.accept("LIKE"); {
	case show.Object == syntax.FunctionObject && p.peek(0).isName():
		show.Pattern = p.identifier()
	case like || p.peek(0).kind == stringToken:
		show.Pattern = p.stringText()
	}
	return show
}

func (p *parser) explain() syntax.Statement {
	explain := &syntax.Explain{Mode: p.acceptOne("EXTENDED", "FORMATTED", "COST", "CODEGEN", "ANALYZE")}
	switch {
	case p.accept("CREATE"):
		explain.Statement = p.create()
	case p.peek(0).kind == wordToken && !p.startsQuery(0) && !p.atSelect() && !p.at("INSERT"):
		p.refuse("EXPLAIN " + p.peek(0).key)
	default:
		explain.Statement = p.queryOrInsert()
	}
	return explain
}
