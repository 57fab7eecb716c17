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

// tableFields declares the structs of the tables' rows, and returns the fields of Tables.
// bindings give the sources what their declarations say.
func (p *Printer) tableFields(tables []Table, queries []Query) (fields, bindings []jen.Code) {
	var names gosyntax.Names
	for _, declared := range tables {
		reads := func(q Query) bool { return slices.Contains(q.Lowered.Program.Tables, declared.Name) }
		if declared.Go != nil && declared.Go.Imported && !slices.ContainsFunc(queries, reads) {
			continue
		}
		t := &table{Table: declared, field: unique(&names, gotype.GoName(declared.Name))}
		p.tables[t.Name] = t
		var rowName string
		if t.Go != nil {
			rowName = strings.TrimPrefix(t.Go.Object.Pkg().Name()+"."+t.Go.Object.Name(), p.pkg.Name+".")
		} else {
			rowName = unique(p.names, gotype.GoName(inflection.Singular(t.Name)), t.field+"Row")
			t.members = p.membersOf(rowName, t.Schema)
			t.row, t.names = p.declareStruct(rowName, "is a row of the table "+t.Name+".", t.members, true)
		}
		doc := gosyntax.CommentLines(t.field + " is the table " + t.Name + ", whose rows are like [" + rowName + "].")
		fields = append(fields, comment(jen.Null(), doc).Id(t.field).Qual(gosyntax.Source, "Table"))
		if storage, ok := t.Source.(*source.Unbound); ok && len(storage.Options)+len(storage.Columns) > 0 {
			bound := func() jen.Code { return jen.Id("tables").Dot(t.field) }
			bindings = append(bindings, jen.Add(bound()).Op("=").Add(golang.Literal(storage.Declaration)).Dot("Bind").Call(bound()))
		}
	}
	return fields, bindings
}

// wholeRows returns the table declared in SQL whose very rows a query gives, if there is one.
func (p *Printer) wholeRows(q Query) *table {
	program := q.Lowered.Program
	for _, name := range program.Tables {
		t := p.tables[name]
		if t.Go == nil && len(t.Schema) > 1 && slices.EqualFunc(t.Schema, program.Output, func(declared, given types.Field) bool {
			declared.Type = types.WithoutLengths(declared.Type)
			return reflect.DeepEqual(declared, given)
		}) {
			return t
		}
	}
	return nil
}
