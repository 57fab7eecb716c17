package session

import (
	"maps"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/builtin"
	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/internal/registry"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// functionSet is the built-in functions and a program's own. It is immutable, and nil has only the built-in ones.
type functionSet struct{ own map[string]*ir.Function }

func (s *functionSet) has(name string) bool { return s != nil && s.own[name] != nil }

func (s *functionSet) Overloads(name string) []*ir.Function {
	if s.has(name) {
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
func (s *Session) AddFunction(f *ir.Function) error {
	if f.Name == "" || strings.HasPrefix(f.Name, "$") {
		return sqlerr.New("INVALID_IDENTIFIER", "%q cannot be the name of a function", f.Name)
	}
	if BuiltinBinder().Has(f.Name) || f.Name == "range" {
		return sqlerr.New("ROUTINE_ALREADY_EXISTS", "%s is a built-in function", f.Name)
	}
	s.addingFunction.Lock()
	defer s.addingFunction.Unlock()
	s.functions.Store(s.functions.Load().with(f))
	s.NoteChange()
	return nil
}

// BuiltinBinder returns what resolves calls of the built-in functions alone.
func BuiltinBinder() *builtin.Binder { return &builtin.Binder{Functions: registry.Builtins} }

// Binder returns what resolves calls of the built-in functions, the session's, and the given ones.
func (s *Session) Binder(functions ...*ir.Function) *builtin.Binder {
	return &builtin.Binder{Functions: s.callable().with(functions...)}
}

// callable returns the session's own functions, and those of its host that it may call.
func (s *Session) callable() *functionSet {
	hosts := s.Host.functions.Load()
	if !s.IsConfined() {
		return hosts
	}
	var granted []*ir.Function
	for _, name := range s.grantedFunctions {
		if !s.functions.Load().has(name) {
			granted = append(granted, hosts.own[name])
		}
	}
	return s.functions.Load().with(granted...)
}

// HidesText reports whether a function's text is kept from this session.
func (s *Session) HidesText(function *catalog.Function) bool {
	isForeign := s.IsGuest() && function.Scope != s.Catalog
	return isForeign && (s.IsConfined() || function.Query != nil || tree.Has[*ir.Subquery](function.Body))
}
