package analyzer

import (
	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/frontend/internal/coerce"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

const viewSchemaChange sqlerr.Class = "INCOMPATIBLE_VIEW_SCHEMA_CHANGE"

const recreateView = "create the view again"

// viewColumns returns the columns that a view was made with, from the rows that its query gives now.
func (e env) viewColumns(r *relation, view *catalog.View, name string, at ir.Span) *relation {
	if view.Columns == nil {
		return r
	}
	if view.Mode == catalog.Evolution {
		checkDistinctColumns(r, name, at)
		return r
	}
	given, wanted := map[string][]*ir.Column{}, map[string]int{}
	for _, f := range r.fields {
		given[fold(f.name)] = append(given[fold(f.name)], f.column)
	}
	for _, column := range view.Columns {
		wanted[fold(column.Output)]++
	}
	for _, column := range view.Columns {
		if key := fold(column.Output); len(given[key]) != wanted[key] {
			check(sqlerr.New(viewSchemaChange, "the query of view %s gave %s named `%s` when it was made, and now gives %d",
				name, several(wanted[key], "column"), column.Output, len(given[key])).At(at).Suggest(recreateView))
		}
	}
	items, passed := make([]ir.Named, len(view.Columns)), ir.ColumnSet{}
	for i, column := range view.Columns {
		key := fold(column.Output)
		source := given[key][0]
		given[key] = given[key][1:] // columns of one name keep their order
		switch {
		case view.Mode != catalog.TypeEvolution && !source.T.Equal(column.Type):
			items[i] = ir.Define(column.Name, e.convertForView(source, column, view.Mode, name, at))
		case source.Name == column.Name && !passed[source]:
			items[i] = ir.Named{Column: source, Expr: source}
			passed.Add(source)
		default:
			items[i] = ir.Rename(column.Name, source)
		}
	}
	return newRelation(project(r.plan, items))
}

func checkDistinctColumns(r *relation, view string, at ir.Span) {
	taken := map[string]bool{}
	for _, f := range r.fields {
		if taken[fold(f.name)] {
			fail(at, "COLUMN_ALREADY_EXISTS", "the query of view %s now gives two columns named `%s`", view, f.name)
		}
		taken[fold(f.name)] = true
	}
}

// convertForView gives a column whose type has changed the one that its view was made with.
func (e env) convertForView(source *ir.Column, column catalog.ViewColumn, mode catalog.SchemaMode, view string, at ir.Span) ir.Expr {
	refuse := func(class sqlerr.Class) {
		check(sqlerr.New(class, "column `%s` of view %s is %s, but its query now gives %s",
			column.Name, view, column.Type.SQL(), source.T.SQL()).At(at).Suggest(recreateView))
	}
	switch {
	case mode == catalog.Binding && !coerce.CanUpCast(source.T, column.Type):
		refuse("CANNOT_UP_CAST_DATATYPE")
	case !e.coercion().CanCast(source.T, column.Type):
		refuse("DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION")
	case !fieldsAlign(source.T, column.Type): // a cast would put each value under the name of another field
		refuse(viewSchemaChange)
	}
	return must(e.coercion().Cast(at, source, column.Type))
}
