package analyzer

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/frontend/builtin"
	"github.com/sqlc-go/sqlc-go/frontend/internal/coerce"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// The type that a place calls for is found by putting a probe there, which has the type of NULL, and seeing what
// coercion converts it to. The analysis then starts again with what it has learnt.

// unknown is what a type is sought for: a parameter that has no value, or else an argument.
type unknown struct {
	name     string
	argument *Argument
}

// use is one place of an unknown.
type use struct {
	unknown
	at ir.Span
}

// inference is what the passes over one statement have learnt.
type inference struct {
	typeRules coerce.Rules
	places    map[unknown][]*types.Type // the distinct types that are called for, as they were met
	probed    map[use]bool
	guesses
}

func newInference(rules coerce.Rules) *inference {
	return &inference{typeRules: rules, places: map[unknown][]*types.Type{}, probed: map[use]bool{}}
}

// typeOf returns the type of a parameter, or nil. It is that of its first place, unless a value of that type would
// silently lose something that another place needs: the time of day, or digits.
func (in *inference) typeOf(parameter unknown) (t *types.Type) {
	for _, place := range in.places[parameter] {
		switch {
		case t == nil:
			t = place
		case t.IsDatetime() && place.IsDatetime(), t.IsFloating() && place.IsFloating():
			t = in.typeRules.Tightest(t, place)
		}
	}
	return t
}

// mayWiden reports whether a further place could change a parameter's type from t.
func mayWiden(t *types.Type) bool {
	return t.Kind == types.DateKind || t.Kind == types.TimestampNTZKind || t.Kind == types.FloatKind
}

// probe returns what stands for a use in this pass.
func (a *analysis) probe(u use, t *types.Type, nullable bool) ir.Expr {
	probe := &ir.Param{Span: u.at, Name: u.name, T: t, Nullable: nullable}
	a.probes = append(a.probes, probe)
	a.uses[probe] = u
	return probe
}

func (a *analysis) useOf(e ir.Expr) (_ use, isProbe bool) {
	param, _ := e.(*ir.Param)
	u, isProbe := a.uses[param]
	return u, isProbe
}

// infer notes that e should be a t, if it is a probe or a row or an array that is written with some.
func (a *analysis) infer(e ir.Expr, t *types.Type) {
	u, isProbe := a.useOf(e)
	if isProbe {
		t = types.WithoutCollations(t) // like a literal, a parameter takes on the collation of what it meets
	}
	if isProbe && t.Kind != types.NullKind && !slices.ContainsFunc(a.places[u.unknown], t.Equal) {
		a.places[u.unknown] = append(a.places[u.unknown], t)
	}
	if len(a.probes) > 0 && e.Type().Kind == t.Kind {
		for i, member := range builtin.WrittenMembers(e) {
			if t.Kind == types.ArrayKind || i < len(t.Fields) {
				a.infer(member, t.Member(i))
			}
		}
	}
}

// probeAs returns e or, if it is a probe, what stands for it in a place that calls for a t.
func (a *analysis) probeAs(e ir.Expr, t *types.Type) ir.Expr {
	if _, isProbe := a.useOf(e); !isProbe {
		return e
	}
	return a.inferring(a.coercion().To(e, t))
}

// inferring returns e, having noted each type to which it converts a probe.
func (a *analysis) inferring(e ir.Expr) ir.Expr {
	if len(a.probes) > 0 {
		for _, cast := range tree.Collect[*ir.Cast](e) {
			a.infer(cast.Input, cast.T)
		}
	}
	return e
}

// learn ends a pass, and reports whether another would know more.
func (a *analysis) learn() bool {
	hasPlace := func(u use) bool { return a.places[u.unknown] != nil }
	// An argument that no place calls a type for has its own, which may then settle that of a parameter.
	isArgument := func(u use) bool { return u.argument != nil }
	if a.settle(hasPlace) || a.settle(isArgument) {
		return true
	}
	if a.guessOne() {
		return a.settle(hasPlace)
	}
	if len(a.probes) == 0 || a.UninferredParams == nil {
		return false
	}
	a.infer(a.probes[0], a.UninferredParams)
	return a.settle(hasPlace)
}

// settle gives the chosen uses no probe in later passes, and reports whether there were any.
func (a *analysis) settle(chosen func(use) bool) (found bool) {
	for _, u := range a.uses {
		if chosen(u) {
			a.probed[u] = true
			found = true
		}
	}
	return found
}

func (a *analysis) checkParamsTyped() {
	if len(a.probes) > 0 {
		param := a.probes[0]
		check(sqlerr.New("UNBOUND_SQL_PARAMETER", "nothing tells the type of parameter %s", param.Text()).At(param.Span).
			Suggest("write CAST(%s AS type)", param.Text()))
	}
}
