package typed

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/runtime/gotype"
)

// ofAny returns the origin of a value that is one of several. Any type holds a NULL, and a parameter takes the others' type.
func (o origins) ofAny(exprs []ir.Expr) origin {
	sources := slices.DeleteFunc(slices.Clone(exprs), o.fitsAnyType)
	if len(sources) == 0 {
		return origin{}
	}
	common := o.of(sources[0]).indirect()
	for _, source := range sources[1:] {
		common = either(common, o.of(source))
	}
	if len(sources) < len(exprs) {
		return common.picked()
	}
	return common
}

func (o origins) fitsAnyType(e ir.Expr) bool {
	switch e := e.(type) {
	case *ir.Param:
		return true
	case *ir.Cast:
		return o.fitsAnyType(e.Input)
	case *ir.Call:
		isBound := func(arg ir.Expr) bool { return !o.fitsAnyType(arg) }
		return (e.Func.Name == "$array" || e.Func.Name == "$struct") && !slices.ContainsFunc(e.Args, isBound)
	case *ir.Column:
		return len(o.definitions[e]) == 1 && o.fitsAnyType(o.definitions[e][0])
	default:
		return ir.IsNullLiteral(e)
	}
}

// pickers are the aggregates whose result is one of the values of their first argument.
var pickers = []string{"min", "max", "first", "last", "$first_not_null", "$last_not_null", "min_by", "max_by", "$mode"}

func (o origins) of(e ir.Expr) origin {
	if let, ok := e.(*ir.Let); ok {
		o.combine(let.Var, let.Value)
	}
	if text := unpadded(e); text != nil {
		return o.of(text).indirect()
	}
	if branches := branchesOf(e); branches != nil {
		return o.ofAny(branches).picked()
	}
	switch e := e.(type) {
	case *ir.Column:
		return o.columns[e]
	case *ir.Cast:
		return o.of(e.Input).cast(e.Input.Type(), e.T)
	case *ir.GetField:
		whole := o.of(e.Input)
		field := whole.part(e.Index)
		if owner := stripNull(whole.shape); owner != nil && owner.Form == gotype.Struct {
			field.shape = owner.Fields[e.Index].Shape
		}
		return field
	case *ir.HigherOrder:
		return o.ofLoop(e)
	case *ir.Call:
		if a := o.adapters[e.Func.Go]; a != nil {
			return origin{shape: a.user.Result}
		}
		return o.ofCall(e)
	case *ir.AggregateCall:
		return o.ofAggregate(e)
	default:
		return origin{}
	}
}

func (o origins) ofAggregate(call *ir.AggregateCall) origin {
	switch a, name := o.adapters[call.Func.Go], call.Func.Name; {
	case a != nil:
		return origin{shape: a.user.Result}
	case name == "collect_list", name == "collect_set":
		return nested(o.of(call.Args[0]))
	case slices.Contains(pickers, name):
		return o.of(call.Args[0]).cast(call.Args[0].Type(), call.T).picked()
	default:
		return o.ofComputed(name, call.Args, call.T)
	}
}

// unpadded returns the operand of an expression that only pads it as a CHAR, and else nil.
func unpadded(e ir.Expr) ir.Expr {
	call, ok := e.(*ir.Call)
	// The length to which a CHAR is padded is never less than its own.
	if ok && call.Func.Name == "rpad" && tree.Exists(call.Args[1], func(part ir.Expr) bool { return part == call.Args[0] }) {
		return call.Args[0]
	}
	return nil
}

// branchesOf returns the expressions among whose values, or whose elements, those of e are, or nil if it computes others.
func branchesOf(e ir.Expr) (branches []ir.Expr) {
	switch e := e.(type) {
	case *ir.Coalesce:
		return e.Args
	case *ir.Case:
		for _, when := range e.Whens {
			branches = append(branches, when.Then)
		}
		return append(branches, e.Else)
	case *ir.Let:
		return []ir.Expr{e.Body}
	case *ir.Call:
		switch e.Func.Name {
		case "$greater_number", "$greater_value", "$lesser_number", "$lesser_value",
			"$array_concat", "$array_union", "$array_intersect", "$map_concat":
			return e.Args
		case "$require", "$array_distinct", "$array_reverse", "$array_compact", "$array_remove", "$array_except", "$slice",
			"$sort_array", "$array_sort", "$shuffle", "$shuffle_seeded":
			return e.Args[:1]
		}
	case *ir.Subquery:
		if e.Kind == ir.ScalarSubquery {
			return []ir.Expr{e.Plan.Output()[0]}
		}
	case *ir.WindowCall:
		switch e.Func {
		case ir.Lead:
			return []ir.Expr{e.Args[0], e.Args[2]}
		case ir.NthValue, ir.OverFrame:
			return e.Args[:1]
		default:
		}
	}
	return nil
}
