package lower

import (
	"github.com/sqlc-go/sqlc-go/internal/gosyntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/fn/numeric"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// gainsFromLanes reports whether a call is faster as a step of its own, which uses vector instructions.
func (s *stream) gainsFromLanes(e *ir.Call) bool {
	// Within a branch or a loop, a kernel cannot end.
	if !s.hot || s.isolating || s.block.outer != nil || e.Func.Go.Package != gosyntax.Fn+"/numeric" {
		return false
	}
	if len(e.Args) == 2 && ir.Equivalent(e.Args[1], ir.Double(2)) { // a square is one multiplication
		return false
	}
	_, ok := numeric.FindLanewise(e.Func.Go.Name)
	return ok
}

// lanewise ends the open loop, and computes the call in a step.
func (s *stream) lanewise(a application) pipeline.Operand {
	key := "lanewise " + a.fn.Go.Name
	nullable := a.fn.Go.MayBeNull
	changing := false
	for _, arg := range a.args {
		key += " " + s.identity(arg)
		nullable = nullable || arg.MayBeNull()
		v, isVar := arg.(*pipeline.Var)
		changing = changing || isVar && v.Mutable
	}
	emit := func() pipeline.Operand {
		step := program.Lanewise{Func: a.fn.Go.Name}
		for _, arg := range a.args {
			step.Args = append(step.Args, s.slotOf(arg, types.Double))
		}
		result := s.input(a.resultName(), types.Double, nullable)
		step.Out = result.Slot
		s.add(step, "")
		return result
	}
	if changing {
		return emit()
	}
	return s.once(key, emit)
}
