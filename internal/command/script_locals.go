package command

import (
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// locals are the variables of one run of a block, or those of the current row of a FOR.
type locals struct {
	outer     *locals // or nil
	label     string
	variables map[string]catalog.Variable
	// handlers are those of the block, except while one of them runs.
	handlers []*syntax.Handler
	// account is charged with the values of all the variables of the script.
	account *memory.Account
}

// keyOf returns the key of a variable among those of its block, or of the session.
func keyOf(name catalog.Name) string { return strings.ToLower(name[len(name)-1]) }

// inner returns the variables of a block within l's. The caller must release them.
func (l *locals) inner(label string) *locals {
	return &locals{outer: l, label: label, account: l.account}
}

func (l *locals) release() {
	held := int(l.account.Held())
	for _, variable := range l.variables {
		held -= len(variable.Value.V)
	}
	l.account.Hold(held)
	clear(l.variables)
}

func (l *locals) declare(name string, variable catalog.Variable) error {
	key := keyOf(catalog.Name{name})
	if _, taken := l.variables[key]; taken {
		return sqlerr.New("VARIABLE_ALREADY_EXISTS", "there is already a variable named %s here", catalog.Name{name})
	}
	return l.set(key, variable)
}

func (l *locals) set(key string, variable catalog.Variable) error {
	growth := len(variable.Value.V)
	if old, ok := l.variables[key]; ok {
		growth -= len(old.Value.V)
	}
	held := int(l.account.Held())
	if growth != 0 && !l.account.Hold(held+growth) && growth > 0 {
		l.account.Hold(held)
		limit := memory.FormatSize(l.account.Budget.Limit())
		return sqlerr.New(memory.Exceeded, "the variables of this script hold more than the memory limit of %s leaves for them", limit)
	}
	if l.variables == nil {
		l.variables = map[string]catalog.Variable{}
	}
	l.variables[key] = variable
	return nil
}

// findVariable returns the variable that a name means to a statement: that of the innermost block, or else the session's,
// for which the block is nil.
func findVariable(s *Statement, name catalog.Name) (_ catalog.Variable, block *locals, found bool) {
	key := keyOf(name)
	for block = s.locals; block != nil && len(name) <= 2; block = block.outer {
		variable, ok := block.variables[key]
		if ok && (len(name) == 1 || block.label != "" && strings.EqualFold(name[0], block.label)) {
			return variable, block, true
		}
	}
	variable, found := s.Session.Catalog.Variable(name)
	return variable, nil, found
}
