package catalog

import (
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Variable is a variable of a session or of a script.
type Variable struct {
	Value *ir.Literal
	// Default is unresolved, since it is computed again for each SET x = DEFAULT.
	Default ir.Expr
	// Declared is the variable's type if that has a CHAR or a VARCHAR, for which Value has a STRING. Otherwise it is nil.
	Declared *types.Type
}

// NewVariable returns a variable that is NULL, and has no other default.
func NewVariable(t *types.Type) Variable {
	t = types.WithNullableMembers(t)
	null := ir.Null(types.WithoutLengths(t))
	variable := Variable{Value: null, Default: null}
	if null.T.SQL() != t.SQL() {
		variable.Declared = t
	}
	return variable
}

// With returns the variable with a copy of a value of its type.
func (v Variable) With(cell value.Cell) Variable {
	v.Value = &ir.Literal{T: v.Value.T, Cell: value.Null}
	if !cell.Null {
		v.Value.Cell = value.Some(strings.Clone(string(cell.V)))
	}
	return v
}

// size returns about how many bytes the variable keeps alive.
func (v Variable) size() int {
	if literal, ok := v.Default.(*ir.Literal); ok {
		return len(v.Value.V) + len(literal.V)
	}
	return len(v.Value.V) + len(v.Default.Where().Source.Text)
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

// DeclareVariable adds a variable to the session.
func (c *Catalog) DeclareVariable(name Name, variable Variable, replace bool) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	key := variableKey(name)
	if key == "" {
		return sqlerr.New("UNRESOLVED_VARIABLE", "%s cannot name a variable; write NAME or session.NAME", name)
	}
	if _, taken := c.variables[key]; taken && !replace {
		return sqlerr.New("VARIABLE_ALREADY_EXISTS", "there is already a variable named %s", name)
	}
	c.variables[key] = variable
	return nil
}

// Variable returns the variable of that name, if there is one.
func (c *Catalog) Variable(name Name) (Variable, bool) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	variable, ok := c.variables[variableKey(name)]
	return variable, ok
}

// SetVariable gives a variable a value that [Variable.With] has made.
func (c *Catalog) SetVariable(name Name, to *ir.Literal) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	variable, ok := c.variables[variableKey(name)]
	if !ok {
		return sqlerr.New("UNRESOLVED_VARIABLE", "no variable named %s", name)
	}
	if to.T != variable.Value.T && !to.T.Equal(variable.Value.T) {
		return sqlerr.New("UNRESOLVED_VARIABLE", "%s was declared anew while its value was computed", name)
	}
	variable.Value = to
	c.variables[variableKey(name)] = variable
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
