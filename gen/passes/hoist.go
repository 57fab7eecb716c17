package passes

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir/pipeline"
)

// hoist marks the harmless calls on parameters, such as a literal that is brought to a column's scale.
// Go would make them for each row.
func hoist(_ *pipeline.Query, k *pipeline.Kernel) {
	for _, v := range k.Variants {
		markInvariants(v.Body, map[pipeline.Operand]bool{})
	}
}

func markInvariants(block []pipeline.Stmt, invariant map[pipeline.Operand]bool) {
	varies := func(operand pipeline.Operand) bool {
		_, isVar := operand.(*pipeline.Var)
		return isVar && !invariant[operand]
	}
	isConstant := func(operand pipeline.Operand) bool {
		_, ok := operand.(pipeline.Const)
		return ok
	}
	for stmt := range pipeline.All(block) {
		switch s := stmt.(type) {
		case *pipeline.If:
			markInvariants(s.Predicated, invariant)
		case *pipeline.Call:
			needsNoCode := len(slices.DeleteFunc(slices.Clone(s.Args), isConstant)) == 0
			s.Invariant = isSafeForAnyRow(s) && !s.Out.Nullable && !needsNoCode && !slices.ContainsFunc(s.Args, varies)
			invariant[s.Out] = s.Invariant
		default:
		}
	}
}
