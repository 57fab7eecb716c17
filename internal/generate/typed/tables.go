package typed

import (
	"reflect"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"
	"github.com/jinzhu/inflection"

	"github.com/sqlc-go/sqlc-go/gen/golang"
	"github.com/sqlc-go/sqlc-go/internal/godecl"
	"github.com/sqlc-go/sqlc-go/internal/gosyntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/gotype"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Table is a table that queries may read.
type Table struct {
	*ir.Table
	// Go is nil if SQL declares the table. It then gets a struct for its rows.
	Go *godecl.Table
}

type table struct {
	Table
	field string // of Tables

	// The generated struct, if there is one.
	row     goType
	members []member
	names   []string
}

// isNeededBy reports whether the table gets a field of Tables. One of an imported package does only if a query reads it.
func (t Table) isNeededBy(queries []Query) bool {
	if t.Go == nil || !t.Go.Imported {
		return true
	}
	return slices.ContainsFunc(queries, func(q Query) bool { return slices.Contains(q.Lowered.Program.Tables, t.Name) })
}

// tablePrinter declares the structs of the tables' rows, and gathers the fields of Tables.
type tablePrinter struct {
	structs    *structPrinter
	byName     map[string]*table
	fieldNames gosyntax.Names
	fields     []jen.Code
	// bindings give the sources what their declarations say.
	bindings []jen.Code
}

func newTablePrinter(structs *structPrinter) *tablePrinter {
	return &tablePrinter{structs: structs, byName: map[string]*table{}}
}

func (p *tablePrinter) add(declared Table) {
	t := &table{Table: declared, field: unique(&p.fieldNames, gotype.GoName(declared.Name))}
	p.byName[t.Name] = t
	rowName := p.declareRow(t)
	doc := gosyntax.CommentLines(t.field + " is the table " + t.Name + ", whose rows are like [" + rowName + "].")
	p.fields = append(p.fields, comment(jen.Null(), doc).Id(t.field).Qual(gosyntax.Source, "Table"))
	if storage, ok := t.Source.(*source.Unbound); ok && len(storage.Options)+len(storage.Columns) > 0 {
		bound := jen.Id("tables").Dot(t.field)
		p.bindings = append(p.bindings, jen.Add(bound).Op("=").Add(golang.Literal(storage.Declaration)).Dot("Bind").Call(bound))
	}
}

// declareRow returns the name of the struct of a table's rows, and declares it unless it is the user's.
func (p *tablePrinter) declareRow(t *table) string {
	if t.Go != nil {
		return strings.TrimPrefix(t.Go.Object.Pkg().Name()+"."+t.Go.Object.Name(), p.structs.pkg.Name+".")
	}
	name := unique(p.structs.names, gotype.GoName(inflection.Singular(t.Name)), t.field+"Row")
	t.members = p.structs.membersOf(name, t.Schema)
	t.row, t.names = p.structs.declareStruct(name, "is a row of the table "+t.Name+".", t.members, true)
	return name
}

// wholeRows returns the table declared in SQL whose very rows a query gives, if there is one.
func wholeRows(q Query, tables map[string]*table) *table {
	program := q.Lowered.Program
	for _, name := range program.Tables {
		t := tables[name]
		if t.Go == nil && len(t.Schema) > 1 && slices.EqualFunc(t.Schema, program.Output, func(declared, given types.Field) bool {
			declared.Type = types.WithoutLengths(declared.Type)
			return reflect.DeepEqual(declared, given)
		}) {
			return t
		}
	}
	return nil
}
