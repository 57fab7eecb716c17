package passes

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// liveness drops what nothing reads, and gives slots to the variables that outlive their kernels. It goes from last to
// first, so that a variable has a slot, by the time that its definition is reached, if and only if a later step needs it.
func liveness(q *pipeline.Query) {
	for _, outline := range q.Outlines {
		for i, step := range slices.Backward(outline.Steps) {
			for _, k := range slices.Backward(step.Kernels) {
				k.Body = live{}.prune(k.Body)
				k.Reads = readsOf(k.Body)
				for _, v := range k.Reads {
					outline.Slots.Place(v)
				}
			}
			outline.Steps[i].Kernels = slices.DeleteFunc(step.Kernels, func(k *pipeline.Kernel) bool { return len(k.Body) == 0 })
		}
	}
}

// deadCode drops what the passes before it have left unread.
func deadCode(_ *pipeline.Query, k *pipeline.Kernel) {
	for _, v := range k.Variants {
		v.Body = live{}.prune(v.Body)
	}
}

// readsOf returns the variables that a block reads or sets, and does not define.
func readsOf(block []pipeline.Stmt) (reads []*pipeline.Var) {
	known := map[*pipeline.Var]bool{}
	for stmt := range pipeline.All(block) {
		known[pipeline.Defined(stmt)] = true
	}
	for stmt := range pipeline.All(block) {
		operands := pipeline.Operands(stmt)
		if set, ok := stmt.(*pipeline.Set); ok {
			operands = append(operands, set.Var)
		}
		for _, operand := range operands {
			if v, ok := operand.(*pipeline.Var); ok && !known[v] {
				known[v] = true
				reads = append(reads, v)
			}
		}
	}
	return reads
}

// live is the local variables that later statements of a kernel read.
type live map[*pipeline.Var]bool

func (l live) needs(v *pipeline.Var) bool { return l[v] || v.Slot != pipeline.Local }

func (l live) read(operands []pipeline.Operand) {
	for _, operand := range operands {
		if v, ok := operand.(*pipeline.Var); ok {
			l[v] = true
		}
	}
}

// prune drops the statements whose results are never read.
func (l live) prune(block []pipeline.Stmt) (kept []pipeline.Stmt) {
	for _, stmt := range slices.Backward(block) {
		needed := true
		switch s := stmt.(type) {
		case *pipeline.Call:
			// Nothing reads a value of the NULL type, so such a call is made for its error, as raise_error is.
			needed = l.needs(s.Out) || s.Func.Go.MayFail && s.Out.Type.Kind == types.NullKind
		case *pipeline.Declare:
			needed = l.needs(s.Var)
		case *pipeline.Set:
			needed = l.needs(s.Var)
		case *pipeline.If:
			s.Else = l.prune(s.Else)
			s.Then = l.prune(s.Then)
			needed = len(s.Then)+len(s.Else) > 0
		case *pipeline.While:
			for inner := range pipeline.All([]pipeline.Stmt{s}) {
				l.read(pipeline.Operands(inner))
			}
			s.Body = l.prune(s.Body)
			s.Test = l.prune(s.Test)
		case *pipeline.Accumulate, *pipeline.AddTo, *pipeline.Filter:
			// These are always needed.
		}
		if needed {
			l.read(pipeline.Operands(stmt))
			kept = append(kept, stmt)
		}
	}
	slices.Reverse(kept)
	return kept
}
