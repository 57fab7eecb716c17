package analyzer

import (
	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
)

// Variables returns what stands for the variable of a name among some names: its value, a parameter, or nil if there is none.
type Variables func(among *catalog.Catalog, name catalog.Name) ir.Expr

// ValueOfVariable is the [Variables] that knows only those of the catalog.
func ValueOfVariable(among *catalog.Catalog, name catalog.Name) ir.Expr {
	if variable, ok := among.Variable(name); ok {
		return variable.Value
	}
	return nil
}

// variable returns the variable, or the field of one, that a name means, or nil.
func (s *scope) variable(name *syntax.Name) ir.Expr {
	const mostParts = 3 // system.session.x
	find := s.Variables
	if find == nil {
		find = ValueOfVariable
	}
	for n := min(len(name.Parts), mostParts); n > 0; n-- {
		found := find(s.Catalog, name.Parts[:n])
		if found == nil {
			continue
		}
		// An integer literal that meets a decimal has only the digits that it shows, and a variable has all of its type's.
		if literal, ok := found.(*ir.Literal); ok && literal.T.IsIntegral() {
			found = &ir.Cast{Span: name.Span, Input: literal, T: literal.T}
		}
		return s.extractPath(found, name.Parts[n:], name.Span)
	}
	return nil
}
