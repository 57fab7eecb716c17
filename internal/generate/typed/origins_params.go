package typed

import (
	"cmp"

	"github.com/sqlc-go/sqlc-go/ir"
)

// noteParamsOf gives the parameters among the operands of e the origins of what they stand beside.
func (o origins) noteParamsOf(e ir.Expr) {
	switch e := e.(type) {
	case *ir.Compare:
		o.pair(e.Left, e.Right)
	case *ir.In:
		for _, item := range e.List {
			o.note(o.params, item, o.of(e.Input))
			o.note(o.params, e.Input, o.of(item).picked())
		}
	case *ir.Subquery:
		for i, value := range e.Values {
			o.note(o.params, value, o.of(e.Plan.Output()[i]).picked())
		}
	case *ir.Coalesce, *ir.Case:
		o.note(o.params, e, o.of(e))
	case *ir.Call:
		if e.Func.Name == ir.InSet {
			o.note(o.elements, e.Args[1], o.of(e.Args[0]))
		} else if a := o.adapters[e.Func.Go]; a != nil {
			for i, arg := range e.Args {
				o.note(o.params, arg, origin{shape: a.user.ParamFor(i).Shape})
			}
		}
	}
}

// pair is for two values that are compared, which may be rows such as (ts, id).
func (o origins) pair(left, right ir.Expr) {
	lefts, rights := membersOfRow(left), membersOfRow(right)
	if lefts == nil || len(lefts) != len(rights) {
		o.note(o.params, left, o.of(right))
		o.note(o.params, right, o.of(left))
		return
	}
	for i := range lefts {
		o.note(o.params, lefts[i], o.of(rights[i]).picked())
		o.note(o.params, rights[i], o.of(lefts[i]).picked())
	}
}

func membersOfRow(e ir.Expr) []ir.Expr {
	if cast, ok := e.(*ir.Cast); ok && cast.T.SameShape(cast.Input.Type()) {
		return membersOfRow(cast.Input)
	}
	if call, ok := e.(*ir.Call); ok && call.Func.Name == "$struct" {
		return call.Args
	}
	return nil
}

// note gives an origin to the parameters whose values e has. The first that each gets counts.
func (o origins) note(in map[string]origin, e ir.Expr, from origin) {
	if param, ok := e.(*ir.Param); ok {
		known := in[param.Name]
		in[param.Name] = origin{shape: cmp.Or(known.shape, from.shape), override: cmp.Or(known.override, from.override)}
		return
	}
	if from.override == nil {
		return
	}
	sources := branchesOf(e)
	if same := sameValue(e); same != nil {
		sources = []ir.Expr{same}
	} else if column, ok := e.(*ir.Column); ok && o.columns[column].override == nil {
		sources = o.definitions[column]
	}
	for _, source := range sources {
		o.note(in, source, from.picked())
	}
}
