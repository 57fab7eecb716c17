package analyzer

import (
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/builtin"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// scope is what an expression can see from where it stands.
type scope struct {
	env
	input *relation
	// clause is the place, for errors: "WHERE".
	clause string
	// variables are those of the enclosing lambdas, innermost first.
	variables []*relation
	// lookups are tried in order. They are where the clauses of a query block differ.
	lookups []lookup
	// block collects aggregates and windows. It is nil where neither may stand.
	block *block
	// lateral marks the left side of a LATERAL join.
	lateral bool
}

// lookup returns what a name means in one place, or nil.
type lookup func(name *syntax.Name) ir.Expr

// over returns the scope of a clause that sees the columns of input.
func (e env) over(input *relation, clause string) *scope {
	return &scope{env: e, input: input, clause: clause, lookups: []lookup{e.in(input)}}
}

// constants returns the scope of a clause that sees no columns of its own.
func (e env) constants(clause string) *scope { return e.over(newRelation(ir.OneRow()), clause) }

// looking returns s with other lookups.
func (s *scope) looking(lookups ...lookup) *scope {
	inner := *s
	inner.lookups = lookups
	return &inner
}

// inner returns the environment of a subquery that stands in s.
func (s *scope) inner() env {
	e := s.env
	e.outer = s
	if s.clause == "SELECT" {
		e.outer = s.looking(s.in(s.input)) // it cannot see the list's aliases
	}
	return e
}

// in returns the lookup among the fields of r.
func (e env) in(r *relation) lookup {
	return func(name *syntax.Name) ir.Expr {
		f, rest := r.find(name, e.Dialect)
		if f.column == nil {
			f, rest = e.findMetadata(r, name)
		}
		if f.column == nil {
			return nil
		}
		e.spellings[name] = strings.Join(name.Parts[len(name.Parts)-len(rest)-1:], ".")
		return e.extractPath(f.column, rest, name.Span)
	}
}

// leniently returns a lookup that passes over a name that is ambiguous there, or lacks a field.
func leniently(find lookup) lookup {
	return func(name *syntax.Name) (found ir.Expr) {
		if attempt(func() { found = find(name) }) != nil {
			return nil
		}
		return found
	}
}

// bareFunctions may be called without parentheses.
var bareFunctions = map[string]bool{
	"current_date": true, "current_timestamp": true, "current_time": true,
	"current_user": true, "user": true, "session_user": true, "grouping__id": true,
}

// resolveName tries, in order: lambda variables, the clause's own columns and aliases, functions that need
// no parentheses, enclosing queries, and session variables.
func resolveName(s *scope, name *syntax.Name) ir.Expr {
	if found := s.local(name); found != nil {
		return found
	}
	if function := fold(name.Parts[0]); len(name.Parts) == 1 && bareFunctions[function] {
		if function == "grouping__id" {
			return s.groupingID(builtin.Call{Span: name.Span, Name: "grouping_id"})
		}
		s.spellings[name] = function + "()"
		return s.expr(&syntax.Call{Span: name.Span, Name: function})
	}
	for outer := range s.enclosing {
		if found := leniently(outer.local)(name); found != nil {
			return found
		}
	}
	if found := s.variable(name); found != nil {
		return found
	}
	check(errUnresolvedColumn(name, s.input))
	return nil
}

func (s *scope) local(name *syntax.Name) ir.Expr {
	for _, variables := range s.variables {
		if found := s.in(variables)(name); found != nil {
			return found
		}
	}
	for _, find := range s.lookups {
		if found := find(name); found != nil {
			return found
		}
	}
	return nil
}

// enclosing yields the scopes of the queries around s, innermost first.
// As in Spark, the left side of a LATERAL join is seen from one level down only.
func (s *scope) enclosing(yield func(*scope) bool) {
	for outer := s.outer; outer != nil; outer = outer.outer {
		if (!outer.lateral || outer == s.outer) && !yield(outer) {
			return
		}
	}
}

func errUnresolvedColumn(name *syntax.Name, among *relation) *sqlerr.Error {
	class, written := sqlerr.Class("UNRESOLVED_COLUMN.WITH_SUGGESTION"), strings.Join(name.Parts, ".")
	if len(among.fields) == 0 {
		class = "UNRESOLVED_COLUMN.WITHOUT_SUGGESTION"
	}
	if last := name.Parts[max(len(name.Parts)-2, 0):]; slices.ContainsFunc(last, isMetadataName) {
		return sqlerr.New(class, "no column named `%s`", written).At(name.Span).Suggest(whereMetadataIs)
	}
	known := mapSlice(among.fields, func(f field) string {
		f.qualifier = f.qualifier[max(len(f.qualifier)-len(name.Parts)+1, 0):]
		return f.String()
	})
	return suggesting(sqlerr.New(class, "no column named `%s`", written).At(name.Span), written, known)
}

// resolveColumn checks that a column which a DataFrame has resolved already can be seen from here.
func resolveColumn(s *scope, c *ir.Column) ir.Expr {
	for around := s; around != nil; around = around.outer {
		if around.input.defines(c) {
			return c
		}
	}
	fail(ir.Span{}, "MISSING_ATTRIBUTES.RESOLVED_ATTRIBUTE_MISSING_FROM_INPUT",
		"column `%s` is not in the input of %s", c.Name, s.clause)
	return nil
}

// resolveAlias drops a name that nothing can refer to.
func resolveAlias(s *scope, alias *syntax.Alias) ir.Expr { return s.expr(alias.Input) }

// isName reports whether the expressions are just the one bare name.
func isName(exprs []ir.Expr, word string) bool {
	if len(exprs) != 1 {
		return false
	}
	name, ok := exprs[0].(*syntax.Name)
	return ok && len(name.Parts) == 1 && strings.EqualFold(name.Parts[0], word)
}
