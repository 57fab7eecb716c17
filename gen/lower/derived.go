package lower

import (
	"fmt"
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// isDerived reports whether e is computed, and yet the same for all rows of a run, as current_date - 7 is.
func isDerived(e ir.Expr) bool {
	switch e.(type) {
	case *ir.Literal, *ir.Param:
		return false
	default:
		return len(ir.Uses(e)) == 0 && ir.Deterministic(e) && !e.Type().IsNested()
	}
}

// derive returns the parameter that is bound to e's value when the query starts, or to NULL if that fails.
func (l *lowerer) derive(e ir.Expr) *ir.Param {
	if known := l.derived[e]; known != nil {
		return known
	}
	arg := l.Constant(null(e.Type()))
	s := l.open("bound", nil)
	s.derives = true
	s.note("compute " + e.Format(&l.printer))
	slot := s.slotOf(s.expr(e), e.Type())
	s.flush()
	l.Program.Derived = append(l.Program.Derived, program.Derived{Arg: arg, Pipeline: s.id, Slot: slot})

	param := &ir.Param{Name: fmt.Sprint("derived ", arg), T: e.Type(), Nullable: true}
	for l.params[param.Name] != nil {
		param.Name += "_"
	}
	l.params[param.Name] = &pipeline.Param{Field: types.Field{Name: "bound", Type: param.T, Nullable: true}, Arg: arg}
	l.derived[e] = param
	return param
}

// deriveRequired is derive for a value without which the query cannot start.
func (l *lowerer) deriveRequired(e ir.Expr) *pipeline.Param {
	param := l.params[l.derive(e).Name]
	i := slices.IndexFunc(l.Program.Derived, func(d program.Derived) bool { return d.Arg == param.Arg })
	l.Program.Derived[i].Required = true
	return param
}

// withDerived returns a scan's filter with its bound taken from such a parameter. The bound is still computed for
// a row where that is NULL, so it fails only if a row reaches it.
func (l *lowerer) withDerived(filter ir.Expr) ir.Expr {
	compare, ok := filter.(*ir.Compare)
	if !ok {
		return filter
	}
	sides := compare.Children()
	for i, side := range sides {
		if isDerived(side) {
			sides[i] = &ir.Coalesce{Args: []ir.Expr{l.derive(side), side}}
			return compare.WithChildren(sides)
		}
	}
	return filter
}
