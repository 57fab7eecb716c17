package typed

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/gotype"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Embed is a sqlc.embed(Alias), which stands for the columns of a result from Start up to End.
type Embed struct {
	ir.Span
	Alias      string
	Start, End int
}

// embedded is a field of a query's struct that holds a row of a table.
type embedded struct {
	member
	printer *methodPrinter
	table   *table
	// columns has the position in the result of each of the table's columns.
	columns []int
	// witness, if the row may be missing, is a column of the result that is NULL just then.
	witness int
}

// embedded returns nil after an error.
func (p *methodPrinter) embedded(e Embed) *embedded {
	t, columns := p.tableOf(e)
	switch {
	case t == nil:
		p.fail(sqlerr.New(gotype.Mismatch, "sqlc.embed needs all the columns of one table, unchanged, and %s has others", e.Alias).At(e.Span))
		return nil
	case t.row == nil:
		p.fail(sqlerr.New(gotype.Mismatch, "the struct of table %s has a field that package %s cannot set", t.Name, p.pkg.Name).At(e.Span))
		return nil
	}
	field := &embedded{printer: p, table: t, columns: columns, witness: -1}
	isAlwaysThere := false
	for i, column := range columns {
		if override := p.query.columnOverrides[column]; override != nil {
			p.fail(sqlerr.New(invalidAnnotation, "this column is a field of the struct of table %s", t.Name).At(override.Span).
				Suggest("override the table's column"))
		}
		switch {
		case t.Schema[i].Nullable:
		case !p.query.Lowered.Program.Output[column].Nullable:
			isAlwaysThere = true
		case field.witness < 0:
			field.witness = column
		}
	}
	mayBeMissing := field.witness >= 0 && !isAlwaysThere
	field.member = member{
		Field:  types.Field{Name: p.embeddedName(e, t), Type: types.Struct(t.Schema...), Nullable: mayBeMissing},
		goType: t.row.orNull(mayBeMissing),
	}
	return field
}

// tableOf returns the table whose columns an embed has, with the position of each in the result, or nil.
func (p *methodPrinter) tableOf(e Embed) (*table, []int) {
	output := p.query.Analysed.Output()
	t := p.origins.columns[output[e.Start]].table
	if t == nil || len(t.Schema) != e.End-e.Start {
		return nil, nil
	}
	columns := slices.Repeat([]int{-1}, len(t.Schema))
	for position := e.Start; position < e.End; position++ {
		from := p.origins.columns[output[position]]
		if from.table != t || columns[from.index] >= 0 {
			return nil, nil
		}
		columns[from.index] = position
	}
	return t, columns
}

// embeddedName is that of the table's struct, as in sqlc, unless only the aliases tell two fields apart.
func (p *methodPrinter) embeddedName(e Embed, t *table) string {
	for _, other := range p.query.Embeds {
		if same, _ := p.tableOf(other); other != e && same == t {
			return e.Alias
		}
	}
	return gotype.SQLName(t.row.name)
}

// read spells the statements that fill the field of that name.
func (e *embedded) read(name string) (reads []jen.Code) {
	p := e.printer
	for i, field := range e.table.row.fields {
		reads = append(reads, p.readField(e.columns[i], field.goType, append([]string{name}, field.path...)...))
	}
	if !e.Nullable {
		return reads
	}
	allocate := p.rowField(name).Op("=").New(p.spell(e.table.row.Type))
	return []jen.Code{p.ifNotNull(e.witness, append([]jen.Code{allocate}, reads...)...)}
}
