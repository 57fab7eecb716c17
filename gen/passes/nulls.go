package passes

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir/pipeline"
)

// withoutNulls adds a variant for the batches that have no NULL, which checks for none.
func withoutNulls(_ *pipeline.Query, k *pipeline.Kernel) {
	var notNull []*pipeline.Var
	for _, v := range k.Reads {
		if v.Nullable && !pipeline.IsSet(k.Body, v) {
			notNull = append(notNull, v)
		}
	}
	if len(notNull) == 0 {
		return
	}
	// No variable is taken to be set to NULL until an attempt finds that it is.
	setToNull := map[*pipeline.Var]bool{}
	for {
		known := len(setToNull)
		variant := assumeNotNull(k, notNull, setToNull)
		if len(setToNull) == known {
			k.Variants = slices.Insert(k.Variants, 0, variant)
			return
		}
	}
}

// nullability rewrites a body with variables that are nullable only where they must be.
type nullability struct {
	*rewriter
	setToNull map[*pipeline.Var]bool
}

func assumeNotNull(k *pipeline.Kernel, notNull []*pipeline.Var, setToNull map[*pipeline.Var]bool) *pipeline.Variant {
	n := &nullability{setToNull: setToNull}
	n.rewriter = newRewriter(n.rewrite)
	variant := &pipeline.Variant{}
	for _, v := range notNull {
		variant.NotNull = append(variant.NotNull, n.renew(v, false))
	}
	for _, v := range k.Reads {
		variant.Reads = append(variant.Reads, n.variable(v))
	}
	variant.Body = n.block(k.Body)
	return variant
}

func (n *nullability) renew(v *pipeline.Var, nullable bool) *pipeline.Var {
	renewed := *v
	renewed.Nullable = nullable
	n.replaced[v] = &renewed
	return &renewed
}

func (n *nullability) rewrite(stmt pipeline.Stmt) {
	switch s := stmt.(type) {
	case *pipeline.Call:
		if known := simplified(s); known != nil && s.Out.Slot == pipeline.Local {
			n.replaced[s.Out] = known
			return
		}
		s.Out = n.renew(s.Out, mayGiveNull(s))
	case *pipeline.Declare:
		s.Var = n.renew(s.Var, n.setToNull[s.Var])
	case *pipeline.Set:
		if s.From.MayBeNull() {
			n.setToNull[s.Var] = true
		}
		s.Var = n.variable(s.Var)
	default:
	}
	n.emit(stmt)
}

// simplified returns what a call about NULLs comes to if its argument is none, or nil.
func simplified(call *pipeline.Call) pipeline.Operand {
	if len(call.Args) != 1 || call.Args[0].MayBeNull() {
		return nil
	}
	switch arg, name := call.Args[0], call.Func.Name; {
	case name == "$is_null":
		return boolean(false)
	case name == "$not" && (arg == boolean(false) || arg == boolean(true)):
		return boolean(arg == boolean(false))
	case (name == "$is_true" || name == "$value") && !isMutable(arg) && arg.DataType().Layout() == call.Out.Type.Layout():
		return arg
	default:
		return nil
	}
}
