package engine

import (
	"maps"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/builtin"
	"github.com/sqlc-go/sqlc-go/internal/registry"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// functionSet is the built-in functions and a program's own. It is immutable, and nil has only the built-in ones.
type functionSet struct{ own map[string]*ir.Function }

func (s *functionSet) Overloads(name string) []*ir.Function {
	if s != nil && s.own[name] != nil {
		return []*ir.Function{s.own[name]}
	}
	return registry.Builtins.Overloads(name)
}

func (s *functionSet) Names() []string {
	names := registry.Builtins.Names()
	if s != nil {
		names = slices.AppendSeq(names, maps.Keys(s.own))
		slices.Sort(names)
	}
	return names
}

func (s *functionSet) with(functions ...*ir.Function) *functionSet {
	if len(functions) == 0 {
		return s
	}
	own := map[string]*ir.Function{}
	if s != nil {
		maps.Copy(own, s.own)
	}
	for _, f := range functions {
		own[f.Name] = f
	}
	return &functionSet{own}
}

// AddFunction lets queries call a user's function, in place of any of its name, which is in lower case.
// A built-in function cannot be replaced, since macros and the optimizer rely on what it means.
func (e *Engine) AddFunction(f *ir.Function) error {
	if f.Name == "" || strings.HasPrefix(f.Name, "$") {
		return sqlerr.New("INVALID_IDENTIFIER", "%q cannot be the name of a function", f.Name)
	}
	if (&builtin.Binder{Functions: registry.Builtins}).Has(f.Name) || f.Name == "range" {
		return sqlerr.New("ROUTINE_ALREADY_EXISTS", "%s is a built-in function", f.Name)
	}
	e.writing.Lock()
	defer e.writing.Unlock()
	e.functions.Store(e.functions.Load().with(f))
	e.changes.Add(1)
	return nil
}
