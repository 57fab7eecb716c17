package lower

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// maxInlineLiteral is the longest string that is written into a kernel.
const maxInlineLiteral = 120

// expr emits the statements that compute e for the current row.
func (s *stream) expr(e ir.Expr) pipeline.Operand {
	s.check()
	if kept := s.invariants[e]; kept != nil {
		return s.invariant(e, kept)
	}
	if result, ok := s.byEntry(e); ok {
		return result
	}
	switch e := e.(type) {
	case *ir.Column:
		if s.row[e] == nil {
			failf("column %s is not in scope", e.Name)
		}
		return s.row[e]
	case *ir.Literal:
		return s.literal(e)
	case *ir.Param:
		return s.params[e.Name]
	case *ir.Call:
		if e.Func.Name == ir.InSet {
			return s.inParam(e.Args[0], e.Args[1])
		}
		if e.Func.Name == ir.Require && e.Mode != ir.TryMode && !s.derives && len(ir.Uses(e)) == 0 {
			return s.deriveRequired(e)
		}
		if e.Func.Has(ir.YieldsRows) {
			failf("the table function %s is used as a value", e.Func.Name)
		}
		call := s.applicationOf(e.Span, e.Func, e.Args, e.T)
		if isFixedArray(call) {
			return s.op("$fixed_array", e.T, call.args...)
		}
		if s.gainsFromLanes(e) {
			return s.lanewise(call)
		}
		call.try = e.Mode == ir.TryMode
		return s.apply(call)
	case *ir.Arith:
		return s.arith(e)
	case *ir.Cast:
		return s.cast(e)
	case *ir.GetField:
		if whole, ok := e.Input.(*ir.Column); ok && s.unpacked[whole] != nil {
			return s.unpacked[whole][e.Index]
		}
		return s.member(s.expr(e.Input), integer(e.Index), e.Type(), e.Input.Type().Fields[e.Index].Nullable)
	case *ir.Let:
		s.row[e.Var] = s.expr(e.Value)
		return s.expr(e.Body)
	case *ir.Not:
		return s.not(s.expr(e.Input))
	case *ir.IsNull:
		return s.isNull(s.expr(e.Input))
	case *ir.Compare:
		return s.compare(e.Op, s.expr(e.Left), s.expr(e.Right), e.Left.Type())
	case *ir.In:
		return s.in(e)
	default:
		if !ir.Deterministic(e) {
			return s.branching(e)
		}
		return s.once(ir.Key(e), func() pipeline.Operand { return s.branching(e) })
	}
}

// branching lowers the expressions that do not evaluate all their children.
func (s *stream) branching(e ir.Expr) pipeline.Operand {
	switch e := e.(type) {
	case *ir.Case:
		return s.caseWhen(e)
	case *ir.Coalesce:
		return s.coalesce(e)
	case *ir.And:
		return s.connective(e.Terms, false)
	case *ir.Or:
		return s.connective(e.Terms, true)
	case *ir.HigherOrder:
		return s.higherOrder(e)
	default:
		failf("%T cannot be evaluated for a row", e)
		return nil
	}
}

func (s *stream) literal(e *ir.Literal) pipeline.Operand {
	// A NULL or a boolean shapes the code around it, so it is never lifted.
	if !e.Null && (s.LiftLiterals && e.T.Kind != types.BooleanKind || e.T.IsNested() || len(e.V) > maxInlineLiteral) {
		return s.lifted(e.T, e.Cell)
	}
	return pipeline.Const{Type: e.T, Cell: e.Cell}
}

// isFixedArray reports whether a call makes an array of fixed-width values, which need no packing.
func isFixedArray(call application) bool {
	return call.fn.Name == "$array" && len(call.args) > 0 && call.result.Elem.Layout().Width() > 0 &&
		!slices.ContainsFunc(call.args, func(arg pipeline.Operand) bool {
			return arg.DataType().Layout() != call.result.Elem.Layout()
		})
}

// member returns the cell of a list at index.
func (s *stream) member(list, index pipeline.Operand, t *types.Type, nullable bool) pipeline.Operand {
	if nullable {
		return s.op("$member", t, list, index)
	}
	return s.op("$present", t, list, index)
}

// maxNestedWhens is the most branches of a CASE that become one chain of if and else.
const maxNestedWhens = 8

func (s *stream) caseWhen(e *ir.Case) pipeline.Operand {
	result := s.variable("result", e.Type())
	if len(e.Whens) <= maxNestedWhens {
		s.firstOf(e.Whens, result, func() { s.set(result, s.expr(e.Else)) })
		return result
	}
	// A long CASE is a row of short ones, which can be divided among kernels.
	pending := s.variable("pending", types.Boolean)
	s.set(pending, boolean(true))
	for whens := e.Whens; len(whens) > 0; whens = whens[min(maxNestedWhens, len(whens)):] {
		s.when(pending, func() {
			s.set(pending, boolean(false))
			s.firstOf(whens[:min(maxNestedWhens, len(whens))], result, func() { s.set(pending, boolean(true)) })
		}, nil)
	}
	s.when(pending, func() { s.set(result, s.expr(e.Else)) }, nil)
	return result
}

func (s *stream) firstOf(whens []ir.When, result *pipeline.Var, otherwise func()) {
	if len(whens) == 0 {
		otherwise()
		return
	}
	s.when(s.holds(whens[0].Cond), func() { s.set(result, s.expr(whens[0].Then)) }, func() { s.firstOf(whens[1:], result, otherwise) })
}

func (s *stream) coalesce(e *ir.Coalesce) pipeline.Operand {
	first := s.expr(e.Args[0])
	if !first.MayBeNull() || len(e.Args) == 1 {
		return first
	}
	// The candidate takes each argument in turn. It is copied at the end, so that the result can be known not to be NULL.
	candidate := first
	last := e.Args[len(e.Args)-1]
	if len(e.Args) > 2 {
		next := s.variable("candidate", e.Type())
		s.set(next, first)
		for _, arg := range e.Args[1 : len(e.Args)-1] {
			s.when(s.isNull(next), func() { s.set(next, s.expr(arg)) }, nil)
		}
		candidate = next
	}
	return s.choose(e.Type(), s.isNull(candidate),
		func() pipeline.Operand { return s.expr(last) },
		func() pipeline.Operand { return s.op("$value", e.Type(), candidate) })
}

// normalized returns the one form of e's value that a key holds.
func (s *stream) normalized(operand pipeline.Operand, t *types.Type) pipeline.Operand {
	if !value.HasManyForms(t) {
		return operand
	}
	normalize := overload("$normalize", t, operand)
	normalize.argTypes[0] = t
	return s.apply(normalize)
}
