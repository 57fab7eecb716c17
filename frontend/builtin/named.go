package builtin

import (
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/internal/spelling"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// arrange puts named arguments where the signature has them, with defaults in the gaps.
// Names are for generators, and for functions that have defaults to skip.
func (c *call) arrange(s *signature, args []ir.Expr, names []string) []ir.Expr {
	first := slices.IndexFunc(names, func(name string) bool { return name != "" })
	if first < 0 {
		return args
	}
	hasDefault := func(p parameter) bool { return p.fallback != nil }
	if !slices.ContainsFunc(s.params, hasDefault) && !c.binder.IsGenerator(c.Name) {
		c.fail("NAMED_PARAMETERS_NOT_SUPPORTED", "%s takes its arguments by position only", c.Name)
	}
	arranged := make([]ir.Expr, max(len(s.params), first))
	copy(arranged, args[:first])
	for i, name := range names[first:] {
		at := c.position(s, name)
		if at < first {
			c.fail("DUPLICATE_ROUTINE_PARAMETER_ASSIGNMENT.BOTH_POSITIONAL_AND_NAMED",
				"%s is given `%s` both by position and by name", c.Name, name)
		}
		if arranged[at] != nil {
			c.fail("DUPLICATE_ROUTINE_PARAMETER_ASSIGNMENT.DOUBLE_NAMED_ARGUMENT_REFERENCE", "%s is given `%s` twice", c.Name, name)
		}
		arranged[at] = args[first+i]
	}
	for i, param := range s.params {
		if arranged[i] != nil {
			continue
		}
		if !hasDefault(param) {
			c.fail("REQUIRED_PARAMETER_NOT_FOUND", "%s needs a value for `%s`", c.Name, param.name)
		}
		arranged[i] = param.fallback
	}
	return arranged
}

// position returns the index of the parameter of that name.
func (c *call) position(s *signature, name string) int {
	if name == "" {
		c.fail("UNEXPECTED_POSITIONAL_ARGUMENT", "%s is given an argument by position after one by name", c.Name)
	}
	var known []string
	for i, param := range s.params {
		if strings.EqualFold(param.name, name) {
			return i
		}
		known = append(known, param.name)
	}
	err := sqlerr.New("UNRECOGNIZED_PARAMETER_NAME", "%s has no parameter named `%s`", c.Name, name)
	if near := spelling.Nearest(name, known); near != "" {
		err = err.Suggest("did you mean `%s`?", near)
	}
	panic(refusal{err})
}
