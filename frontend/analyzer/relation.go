package analyzer

import (
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
)

// relation is a resolved plan and the names by which SQL knows its columns.
// Two fields may share a column, and the plan may have columns that no field names.
type relation struct {
	plan   ir.Plan
	fields []field
	// hidden fields are left out of *, and are found only with their qualifier: the keys that USING merged.
	hidden []field
	// implicit, if set, has fields that are left out of * and found last: a time window.
	implicit *relation
	// metadata is found only where no field is.
	metadata []metadata

	searches int
	byName   map[string][]field // made once it pays
	outputs  ir.ColumnSet       // made on first use
}

// field is a column under a name.
type field struct {
	qualifier []string
	name      string
	column    *ir.Column
	// repeat marks a copy of an earlier field, which does not make their name ambiguous.
	repeat bool
}

func (f field) String() string { return strings.Join(append(slices.Clip(f.qualifier), f.name), ".") }

// within reports whether the field's qualifier ends with the one given.
func (f field) within(qualifier []string, dialect ir.Dialect) bool {
	skip := len(f.qualifier) - len(qualifier)
	return skip >= 0 && slices.EqualFunc(f.qualifier[skip:], qualifier, dialect.SameName)
}

func newRelation(plan ir.Plan) *relation {
	return &relation{plan: plan, fields: fieldsOf(plan.Output())}
}

func fieldsOf(columns []*ir.Column) []field {
	return mapSlice(columns, func(c *ir.Column) field { return field{name: c.Name, column: c} })
}

func columnsOf(fields []field) []*ir.Column {
	return mapSlice(fields, func(f field) *ir.Column { return f.column })
}

// withPlan returns r's names over a plan that keeps their columns.
func (r *relation) withPlan(plan ir.Plan) *relation {
	return &relation{plan: plan, fields: r.fields, hidden: r.hidden, metadata: r.metadata, byName: r.byName}
}

// qualified returns r as the table of that name.
func (r *relation) qualified(qualifier ...string) *relation {
	table := &relation{plan: r.plan, fields: slices.Clone(r.fields), metadata: slices.Clone(r.metadata)}
	for i := range table.fields {
		table.fields[i].qualifier = qualifier
	}
	for i := range table.metadata {
		table.metadata[i].qualifier = qualifier
	}
	return table
}

// withoutMetadata returns r as the rows of a query, which belong to no file.
func (r *relation) withoutMetadata() *relation {
	rows := r.withPlan(r.plan)
	rows.metadata = nil
	return rows
}

// renamed returns r with a new name for each field, or r itself if there are no names.
func (r *relation) renamed(names []string, at ir.Span) *relation {
	if len(names) == 0 {
		return r
	}
	if len(names) != len(r.fields) {
		fail(at, "ASSIGNMENT_ARITY_MISMATCH", "%s given for %s", several(len(names), "name"), several(len(r.fields), "column"))
	}
	items := make([]ir.Named, len(names))
	for i, name := range names {
		items[i] = ir.Rename(name, r.fields[i].column)
	}
	return newRelation(project(r.plan, items))
}

// over returns r's names for the output of another plan, which matches its fields by position.
func (r *relation) over(plan ir.Plan) *relation {
	type named struct {
		name   string
		column *ir.Column
	}
	fields, seen := slices.Clone(r.fields), map[named]bool{}
	for i, c := range plan.Output() {
		f := named{fold(fields[i].name), fields[i].column}
		fields[i].column, fields[i].repeat, seen[f] = c, fields[i].repeat || seen[f], true
	}
	return &relation{plan: plan, fields: fields}
}

// defines reports whether c is a column of r's plan.
func (r *relation) defines(c *ir.Column) bool {
	if r.outputs == nil {
		r.outputs = ir.SetOf(r.plan.Output()...)
	}
	return r.outputs[c]
}

// result returns the plan whose output is exactly r's fields, by position and name.
func (r *relation) result() ir.Plan {
	isField := func(c *ir.Column, f field) bool { return c == f.column && c.Name == f.name }
	if slices.EqualFunc(r.plan.Output(), r.fields, isField) {
		return r.plan
	}
	items, used := make([]ir.Named, len(r.fields)), ir.ColumnSet{}
	for i, f := range r.fields {
		items[i] = (ir.Named{Column: f.column, Expr: f.column})
		if used[f.column] || f.name != f.column.Name {
			items[i] = ir.Rename(f.name, f.column)
		}
		used.Add(items[i].Column)
	}
	return project(r.plan, items)
}

// project returns the items computed from input, with no operator if they are its output already.
func project(input ir.Plan, items []ir.Named) ir.Plan {
	passes := func(item ir.Named, c *ir.Column) bool { return item == ir.Named{Column: c, Expr: c} }
	if slices.EqualFunc(items, input.Output(), passes) {
		return input
	}
	return &ir.Project{Input: input, Items: items}
}

// extend returns input with more columns.
func extend(input ir.Plan, items ...ir.Named) ir.Plan {
	return project(input, append(ir.Pass(input.Output()...), items...))
}

// filter returns the rows of input that meet cond, with no operator if all do.
func filter(input ir.Plan, cond ir.Expr) ir.Plan {
	if ir.IsTrue(cond) {
		return input
	}
	return &ir.Filter{Input: input, Cond: cond}
}

// find returns the field that a name starts with, and the parts that are left to extract from it.
// The reading with the longest qualifier wins. The column is nil if there is none.
func (r *relation) find(name *syntax.Name, dialect ir.Dialect) (found field, rest []string) {
	for n := len(name.Parts) - 1; n >= 0; n-- {
		if found = only(name, n, r.mayBeNamed(name.Parts[n]), dialect); found.column != nil {
			return found, name.Parts[n+1:]
		}
	}
	for n := len(name.Parts) - 1; n > 0; n-- {
		if found = only(name, n, r.hidden, dialect); found.column != nil {
			return found, name.Parts[n+1:]
		}
	}
	if r.implicit != nil {
		return r.implicit.find(name, dialect)
	}
	return field{}, nil
}

// mayBeNamed returns fields among which are all of that name. An index is worth making only after a few searches.
func (r *relation) mayBeNamed(name string) []field {
	const fewSearches = 8
	r.searches++
	if r.byName == nil && r.searches <= fewSearches {
		return r.fields
	}
	if r.byName == nil {
		r.byName = make(map[string][]field, len(r.fields))
		for _, f := range r.fields {
			r.byName[fold(f.name)] = append(r.byName[fold(f.name)], f)
		}
	}
	return r.byName[fold(name)]
}

// only returns the one candidate that is called by the name's part n, and qualified by the parts before.
func only(name *syntax.Name, n int, candidates []field, dialect ir.Dialect) (found field) {
	for _, f := range candidates {
		if f.repeat || !dialect.SameName(f.name, name.Parts[n]) || !f.within(name.Parts[:n], dialect) {
			continue
		}
		if found.column != nil && found.column != f.column {
			fail(name.Span, "AMBIGUOUS_REFERENCE", "`%s` could be `%s` or `%s`", strings.Join(name.Parts, "."), found, f)
		}
		found = f
	}
	return found
}
