package analyzer

import (
	"github.com/sqlc-go/sqlc-go/frontend/builtin"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Argument is a Go value that stands for one of several SQL types, as a time does. Its places choose among them.
type Argument struct {
	// Literal is the value where no place calls for a type.
	*ir.Literal
	// Open is the type of the value, with that of NULL wherever there is a choice.
	Open *types.Type
	// For returns the value, or a parameter of its type, for places that call for these types.
	For func(places []*types.Type) (ir.Expr, error)
}

func resolveArgument(s *scope, node *Argument) ir.Expr { return s.argument(node, node.Span) }

func (s *scope) argument(node *Argument, at ir.Span) ir.Expr {
	u := use{unknown{argument: node}, at}
	if !s.probed[u] {
		return s.probe(u, node.Open, node.Null)
	}
	value, err := node.For(s.places[u.unknown])
	checkAt(at, err)
	return value
}

// shiftedProbe returns the probe of an argument that the call moves by an interval, or else nil.
// The place of the result is then the argument's, whereas the binder would take the probe for an interval too.
func (a *analysis) shiftedProbe(call builtin.Call) ir.Expr {
	if call.Name == "timestampadd" && len(call.Args) == 3 {
		if u, _ := a.useOf(call.Args[2]); u.isTime() {
			return call.Args[2]
		}
	}
	if len(call.Args) != 2 || call.Name != "+" && call.Name != "-" {
		return nil
	}
	for i, operand := range call.Args {
		u, _ := a.useOf(operand)
		other := call.Args[1-i].Type()
		if u.argument != nil && (other.IsInterval() || other.Kind == types.CalendarKind) {
			return operand
		}
	}
	return nil
}
