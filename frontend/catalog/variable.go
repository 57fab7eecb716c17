package catalog

import (
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Variable is a session variable. Value and Default have its type.
type Variable struct {
	Value, Default *ir.Literal
}

// variableKey returns the key of a variable, which may be called x, session.x or system.session.x, or else "".
func variableKey(name Name) string {
	qualifier, last := Name{"system", "session"}, len(name)-1
	if last > len(qualifier) || !slices.EqualFunc(name[:last], qualifier[len(qualifier)-last:], sameName) {
		return ""
	}
	return fold(name[last])
}

func sameName(a, b string) bool { return fold(a) == fold(b) }

// DeclareVariable adds a variable that starts at its default.
func (c *Catalog) DeclareVariable(name Name, initial *ir.Literal, replace bool) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	key := variableKey(name)
	if key == "" {
		return sqlerr.New("UNRESOLVED_VARIABLE", "%s cannot name a variable; write NAME or session.NAME", name)
	}
	if _, taken := c.variables[key]; taken && !replace {
		return sqlerr.New("VARIABLE_ALREADY_EXISTS", "there is already a variable named %s", name)
	}
	initial = detached(initial)
	c.variables[key] = Variable{initial, initial}
	return nil
}

// detached returns a value that does not keep the text of its statement alive.
func detached(l *ir.Literal) *ir.Literal {
	kept := &ir.Literal{T: l.T, Cell: l.Cell}
	kept.V = value.Packed(strings.Clone(string(l.V)))
	return kept
}

// Variable returns the variable of that name, if there is one.
func (c *Catalog) Variable(name Name) (Variable, bool) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	variable, ok := c.variables[variableKey(name)]
	return variable, ok
}

// SetVariable gives a variable a value, which has its type.
func (c *Catalog) SetVariable(name Name, to *ir.Literal) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	variable, ok := c.variables[variableKey(name)]
	if !ok {
		return sqlerr.New("UNRESOLVED_VARIABLE", "no variable named %s", name)
	}
	c.variables[variableKey(name)] = Variable{detached(to), variable.Default}
	return nil
}

// DropVariable removes a variable.
func (c *Catalog) DropVariable(name Name, ifExists bool) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, ok := c.variables[variableKey(name)]; !ok && !ifExists {
		return sqlerr.New("VARIABLE_NOT_FOUND", "no variable named %s", name)
	}
	delete(c.variables, variableKey(name))
	return nil
}
