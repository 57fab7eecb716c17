package typed

import (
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
	// Go is nil if SQL declares the table. It then gets a struct for its rows, unless it has a Shared one of another package.
	Go     *godecl.Table
	Shared *gotype.Shape
	// JSONNames has those that the user has chosen, by the positions of their columns.
	JSONNames map[int]string

	overrides overrides
}

type table struct {
	Table
	field string // of Tables
	// row is nil if the struct is the user's, and has a field that the package cannot set.
	row *record
}

// existingStruct returns the struct of the rows if that is not this package's to generate, and else nil.
func (t Table) existingStruct() *gotype.Shape {
	if t.Go != nil {
		return t.Go.Row
	}
	return t.Shared
}

// isNeededBy reports whether the table gets a field of Tables. One of another package does only if a query uses it.
func (t Table) isNeededBy(queries []Query) bool {
	if t.Shared == nil && (t.Go == nil || !t.Go.Imported) {
		return true
	}
	return slices.ContainsFunc(queries, func(q Query) bool {
		return q.Target == t.Name || slices.Contains(q.Lowered.Program.Tables, t.Name)
	})
}

// tablePrinter declares the structs of the tables' rows, and gathers the fields of Tables.
type tablePrinter struct {
	structs *structPrinter
	byName  map[string]*table
	// structNames has those that it has declared, by the names of their tables.
	structNames map[string]string
	fieldNames  gosyntax.Names
	fields      []jen.Code
	// bindings give the sources what their declarations say.
	bindings []jen.Code
}

func newTablePrinter(structs *structPrinter) *tablePrinter {
	return &tablePrinter{structs: structs, byName: map[string]*table{}, structNames: map[string]string{}}
}

// add takes note of every table, since one that the optimizer has dropped from a query still gives its columns their types.
func (p *tablePrinter) add(declared Table, isNeeded bool) {
	t := &table{Table: declared}
	p.byName[t.Name] = t
	if isNeeded {
		t.field = unique(&p.fieldNames, gotype.GoName(t.Name))
	}
	rowName := p.declareRow(t)
	if !isNeeded {
		return
	}
	p.structs.noteConverted(types.Struct(t.Schema...))
	doc := gosyntax.CommentLines(t.field + " is the table " + t.Name + ", whose rows are like [" + rowName + "].")
	p.fields = append(p.fields, comment(jen.Null(), doc).Id(t.field).Qual(gosyntax.Source, "Table"))
	if storage, ok := t.Source.(*source.Unbound); ok && len(storage.Options)+len(storage.Columns) > 0 {
		bound := jen.Id("tables").Dot(t.field)
		p.bindings = append(p.bindings, jen.Add(bound).Op("=").Add(golang.Literal(storage.Declaration)).Dot("Bind").Call(bound))
	}
}

// declareRow returns the name of the struct of a table's rows, and declares it unless it exists.
func (p *tablePrinter) declareRow(t *table) string {
	if shape := t.existingStruct(); shape != nil {
		t.row = p.recordOf(shape)
		return strings.TrimPrefix(shape.Go.String(), p.structs.pkg.Name+".")
	}
	name := unique(p.structs.names, gotype.GoName(inflection.Singular(t.Name)), t.field+"Row")
	members := make([]member, len(t.Schema))
	for i, f := range t.Schema {
		goType := p.structs.typeOf(f, origin{override: t.overrides[i]}, name+fieldName(f.Name))
		members[i] = member{Field: f, goType: goType, jsonName: t.JSONNames[i]}
	}
	t.row = p.structs.declareStruct(name, "is a row of the table "+t.Name+".", members, ofColumns)
	p.structNames[t.Name] = name
	return name
}

// recordOf returns nil unless the package can name a struct and set all of its fields.
func (p *tablePrinter) recordOf(shape *gotype.Shape) *record {
	pkg := p.structs.pkg
	if !pkg.CanName(shape) {
		return nil
	}
	_, name := shape.Go.Name()
	r := &record{goType: ofShape(shape), name: name}
	for _, field := range shape.Fields {
		path, canSelect := pkg.CanSelect(shape, field)
		if !canSelect {
			return nil
		}
		r.fields = append(r.fields, recordField{ofShape(field.Shape), path})
	}
	return r
}
