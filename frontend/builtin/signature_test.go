package builtin

import (
	"slices"
	"testing"

	"github.com/sqlc-go/sqlc-go/internal/registry"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

func TestMacroSignaturesParse(t *testing.T) {
	for name, overloads := range macros {
		for _, m := range overloads {
			if s, err := signatureOf(m.signature); err != nil || s.result != nil || m.doc == "" {
				t.Errorf("%s%s needs a signature without a result, and a doc: %v", name, m.signature, err)
			}
		}
	}
}

func TestSignaturesFitTheirGoFunctions(t *testing.T) {
	for _, name := range registry.Builtins.Names() {
		for _, f := range registry.Builtins.Overloads(name) {
			s, err := signatureOf(f.Signature)
			if err != nil {
				t.Errorf("%s: %v", name, err)
				continue
			}
			if problem := misfit(s, f); problem != "" {
				t.Errorf("%s%s does not fit %s: %s", name, f.Signature, f.Go.Name, problem)
			}
		}
	}
}

func misfit(s *signature, f *ir.Function) string {
	arguments := slices.DeleteFunc(slices.Clone(f.Go.Params), func(p ir.GoParam) bool { return p.Role != ir.Argument })
	if _, most := s.arity(); !f.Go.Variadic && most != len(arguments) || len(s.params) < len(arguments)-1 {
		return "the number of parameters differs"
	}
	if s.result == nil && f.Name[0] != '$' && len(macros[f.Name]) == 0 {
		return "nothing states its result"
	}
	for i, param := range s.params {
		if !holds(f, f.Go.Argument(i).Type, s, param.pattern) {
			return "parameter " + param.name
		}
	}
	if s.result != nil && !holds(f, f.Go.Result, s, s.result) {
		return "the result"
	}
	return ""
}

var sampleTypes = []*types.Type{
	types.Boolean, types.TinyInt, types.SmallInt, types.Int, types.BigInt, types.Decimal(5, 2), types.Decimal(30, 2), types.Float,
	types.Double, types.String, types.Date, types.YearMonth, types.DayTime, types.Array(types.Int, true),
}

// holds reports whether a Go type can hold every type that p admits. Of a $ function that takes any type, the compiler
// picks the overload by its layouts.
func holds(f *ir.Function, goType ir.GoType, s *signature, p *pattern) bool {
	admitted := sampleTypes
	switch class := typeClasses[p.name]; {
	case s.limits[p.name] != nil:
		return !slices.ContainsFunc(s.limits[p.name], func(limit *pattern) bool { return !holds(f, goType, s, limit) })
	case p.exact != nil:
		admitted = []*types.Type{p.exact}
	case p.members != nil:
		admitted = []*types.Type{types.Array(types.Int, true)}
	case f.Name[0] == '$' && (p.name == "any" || p.isVariable()):
		return true
	case class.has != nil:
		admitted = slices.DeleteFunc(slices.Clone(sampleTypes), func(t *types.Type) bool { return !class.has(t) })
	}
	for _, t := range admitted {
		if !slices.ContainsFunc(registry.Instances(f.Go), func(instance registry.Instance) bool {
			concrete := instance.TypeArgs.Resolve(goType)
			return concrete == ir.GoPacked || concrete.Layout() == t.Layout() ||
				t.Kind == types.DecimalKind && (concrete.Layout() == types.Int128Layout || f.Name[0] == '$')
		}) {
			return false
		}
	}
	return true
}

func TestMalformedSignaturesAreRefused(t *testing.T) {
	for _, text := range []string{
		"", "(x", "(x integer) int", "(x int = y) int", "(x T) T where T:", "(x int) int int", "(x decimal(a,b))",
	} {
		if _, err := signatureOf(text); err == nil {
			t.Errorf("%q parses", text)
		}
	}
}
