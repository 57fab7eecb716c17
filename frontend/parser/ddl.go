package parser

import (
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

var objects = map[string]syntax.Object{
	"DATABASE": syntax.DatabaseObject, "SCHEMA": syntax.DatabaseObject, "NAMESPACE": syntax.DatabaseObject,
	"TABLE": syntax.TableObject, "VIEW": syntax.ViewObject, "FUNCTION": syntax.FunctionObject, "VARIABLE": syntax.VariableObject,
}

// object parses the kind of thing that verb makes or removes.
func (p *parser) object(verb string) syntax.Object {
	if p.peek(0).is("INDEX", "MATERIALIZED", "STREAMING", "ROLE", "MACRO", "PROCEDURE", "FLOW") {
		p.refuse(verb + " " + p.peek(0).key)
	}
	if p.accept("VAR") {
		return syntax.VariableObject
	}
	object, ok := objects[p.peek(0).key]
	if !ok {
		p.unexpected("DATABASE, TABLE, VIEW or FUNCTION")
	}
	p.pos++
	return object
}

func (p *parser) drop() syntax.Statement {
	drop := &syntax.DropObject{Temporary: p.acceptOne("TEMPORARY", "TEMP") != ""}
	drop.Object, drop.IfExists = p.object("DROP"), p.accept("IF", "EXISTS")
	drop.Name = p.objectName()
	p.checkDropped(drop)
	drop.Cascade = p.acceptOne("CASCADE", "RESTRICT", "PURGE") == "CASCADE"
	return drop
}

func (p *parser) create() syntax.Statement {
	start := p.pos - 1
	c := syntax.Creation{OrReplace: p.accept("OR", "REPLACE"), Global: p.accept("GLOBAL")}
	if c.Temporary = p.acceptOne("TEMPORARY", "TEMP") != ""; c.Global && !c.Temporary {
		p.unexpected("TEMPORARY")
	}
	p.accept("EXTERNAL")
	object := p.object("CREATE")
	c.IfNotExists = p.accept("IF", "NOT", "EXISTS")
	if c.IfNotExists && (c.OrReplace || c.Temporary && object != syntax.TableObject) {
		p.failAt(p.since(start), invalidSyntax, "IF NOT EXISTS cannot go with OR REPLACE or TEMPORARY")
	}
	switch c.Name = p.objectName(); object {
	case syntax.DatabaseObject:
		p.comment()
		if p.at("LOCATION") || p.at("WITH") {
			p.refuse("a database's location or properties")
		}
		return &syntax.CreateDatabase{Creation: c}
	case syntax.FunctionObject:
		return p.createFunction(c)
	case syntax.VariableObject:
		p.failAt(p.since(start), syntaxError, "a variable is made by DECLARE")
	default:
	}
	return p.createRelation(c, object)
}

func (p *parser) comment() string {
	if p.accept("COMMENT") {
		return p.stringText()
	}
	return ""
}

// createRelation parses a table or a view, which share their clauses. A view with USING is a table.
func (p *parser) createRelation(c syntax.Creation, object syntax.Object) syntax.Statement {
	table := &syntax.CreateTable{Creation: c}
	if p.accept("LIKE") {
		table.Like = p.objectName()
	} else if p.at("(") && !p.holdsQuery(0) {
		typed := object == syntax.TableObject || p.afterParens(0).key == "USING"
		table.Columns = parenList(p, func() syntax.ColumnDef { return p.columnDef(typed) })
	}
	var schema syntax.SchemaMode
	for more := true; more; {
		if object == syntax.ViewObject && !c.Temporary && table.Using == "" && p.accept("WITH", "SCHEMA") {
			schema = p.schemaMode()
		}
		more = p.tableClause(table)
	}
	if schema != "" && table.Using != "" {
		p.refuse("WITH SCHEMA with USING")
	}
	if object == syntax.ViewObject && table.Using == "" {
		p.expect("AS")
		start := p.pos
		query := p.wholeQuery()
		return &syntax.CreateView{Creation: c, Columns: table.Columns, Query: query, Text: p.since(start).Text(), Schema: schema}
	}
	if p.accept("AS") || p.at("(") || p.startsQuery(0) {
		table.Query = p.wholeQuery()
	}
	return table
}

func (p *parser) schemaMode() syntax.SchemaMode {
	if p.accept("TYPE", "EVOLUTION") {
		return syntax.TypeEvolution
	}
	return syntax.SchemaMode(p.expectOne("BINDING", "COMPENSATION", "EVOLUTION"))
}

func (p *parser) tableClause(table *syntax.CreateTable) (found bool) {
	switch {
	case p.accept("USING"):
		table.Using = strings.ToLower(strings.Join(p.objectName().Parts, "."))
	case p.accept("STORED", "AS"):
		if p.at("INPUTFORMAT") {
			p.refuse("STORED AS INPUTFORMAT")
		}
		table.Using, table.StoredAs = strings.ToLower(p.identifier()), true
	case p.accept("ROW", "FORMAT"):
		p.tableRowFormat(table)
	case p.accept("OPTIONS"):
		table.Options = append(table.Options, parenList(p, p.option)...)
	case p.accept("TBLPROPERTIES"):
		table.Properties = parenList(p, p.option)
	case p.accept("LOCATION"):
		table.Location = p.stringText()
	case p.accept("PARTITIONED", "BY"):
		table.PartitionBy = parenList(p, func() syntax.ColumnDef { return p.columnDef(p.peek(1).isName()) })
	case p.at("COMMENT"):
		p.comment()
	case p.peek(0).is("CLUSTERED", "CLUSTER", "SKEWED", "STORED"), p.at("DEFAULT", "COLLATION"), p.at("WITH", "SCHEMA"):
		p.refuse(p.peek(0).key + " " + p.peek(1).key)
	default:
		return false
	}
	return true
}

// delimiterClauses are those of ROW FORMAT DELIMITED, in order, with the property of the SerDe that each sets.
var delimiterClauses = []struct{ words, property string }{
	{"FIELDS TERMINATED BY", "field.delim"}, {"ESCAPED BY", "escape.delim"},
	{"COLLECTION ITEMS TERMINATED BY", "colelction.delim"}, // Hive 2 spells it so
	{"MAP KEYS TERMINATED BY", "mapkey.delim"}, {"LINES TERMINATED BY", "line.delim"}, {"NULL DEFINED AS", "serialization.null.format"},
}

func (p *parser) tableRowFormat(table *syntax.CreateTable) {
	if table.Using != "" && !table.StoredAs {
		p.refuse("ROW FORMAT with USING")
	} else if table.Using == "" {
		table.Using, table.StoredAs = "textfile", true
	}
	if p.accept("SERDE") {
		table.SerDe = p.stringText()
		if p.accept("WITH", "SERDEPROPERTIES") {
			table.Options = append(table.Options, parenList(p, p.option)...)
		}
		return
	}
	p.expect("DELIMITED")
	table.SerDe = "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe"
	for _, clause := range delimiterClauses {
		if p.accept(strings.Fields(clause.words)...) {
			table.Options = append(table.Options, syntax.Option{Key: clause.property, Value: p.stringText()})
		}
	}
}

func (p *parser) option() (option syntax.Option) {
	if p.peek(0).kind == stringToken {
		option.Key = string(p.appendUnquoted(nil, p.text(p.next())))
	} else {
		option.Key = strings.Join(p.dottedName().Parts, ".")
	}
	switch p.accept("="); {
	case p.atNumber():
		option.Value = p.acceptOne("-") + p.text(p.next())
	case p.peek(0).is("TRUE", "FALSE"):
		option.Value = strings.ToLower(p.next().key)
	default:
		option.Value = p.stringText()
	}
	return option
}

func (p *parser) columnDef(typed bool) syntax.ColumnDef {
	if p.at("PRIMARY", "KEY") || p.at("FOREIGN", "KEY") || p.at("CHECK", "(") || p.at("UNIQUE", "(") {
		p.refuse("a table constraint")
	}
	column := syntax.ColumnDef{Span: p.here(), Field: types.Field{Name: p.identifier(), Nullable: true}}
	if typed {
		column.Type = p.dataType()
	}
	for {
		switch {
		case p.at("COMMENT"):
			column.Comment = p.comment()
		case typed && p.accept("NOT", "NULL"):
			column.Nullable = false
		case typed && p.accept("DEFAULT"):
			column.Default = p.checked(p.expr())
		case p.peek(0).is("GENERATED", "PRIMARY", "UNIQUE", "REFERENCES", "CHECK", "CONSTRAINT"):
			p.refuse(p.peek(0).key + " on a column")
		default:
			return column
		}
	}
}
