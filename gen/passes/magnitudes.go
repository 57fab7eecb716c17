package passes

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// magnitudes is a rewriter that knows how large the integers that it has emitted can be, as formulas over a batch's
// inputs. It serves only a body with no loop, where a variable is read after every assignment that can reach it.
type magnitudes struct {
	*rewriter
	// known has nil for a variable that can be of any size.
	known map[*pipeline.Var]*pipeline.Magnitude
	// small is what must be small for the rewritten statements to be right.
	small []*pipeline.Magnitude
}

func newMagnitudes(of *pipeline.Variant, visit func(pipeline.Stmt)) *magnitudes {
	m := &magnitudes{rewriter: newRewriter(visit), known: map[*pipeline.Var]*pipeline.Magnitude{}, small: slices.Clone(of.Small)}
	for _, v := range of.Reads {
		if isInteger(v.Type) && !pipeline.IsSet(of.Body, v) {
			m.known[v] = &pipeline.Magnitude{Of: v}
		}
	}
	return m
}

func isInteger(t *types.Type) bool {
	return t.IsIntegral() || t.Kind == types.DecimalKind
}

func isWide(t *types.Type) bool { return t.Layout() == types.Int128Layout }

const (
	// maxConstant is far enough below kernel.Small to leave room for data.
	maxConstant = 1 << 44
	// maxParts bounds a formula, which doubles with each step of x*x.
	maxParts = 31
)

func constantMagnitude(n int64) *pipeline.Magnitude {
	if n > maxConstant || n < -maxConstant {
		return nil
	}
	return &pipeline.Magnitude{Constant: max(n, -n, 1)}
}

// of returns an operand's magnitude, or nil.
func (m *magnitudes) of(operand pipeline.Operand) *pipeline.Magnitude {
	if !isInteger(operand.DataType()) {
		return nil
	}
	switch o := operand.(type) {
	case *pipeline.Var:
		return m.known[o]
	case pipeline.Const:
		if o.Null {
			return constantMagnitude(0)
		}
		if !o.V.Int128().IsInt64() {
			return nil
		}
		return constantMagnitude(o.V.Int128().Int64())
	default:
		return &pipeline.Magnitude{Of: operand}
	}
}

// combine returns nil if a or b is, or if the formula would be too long.
func combine(op pipeline.MagnitudeOp, a, b *pipeline.Magnitude) *pipeline.Magnitude {
	switch {
	case a == nil || b == nil:
		return nil
	case op != pipeline.Plus && b.Constant == 1, op == pipeline.Greatest && a.Equal(b):
		return a
	case op != pipeline.Plus && a.Constant == 1:
		return b
	case a.Constant > 0 && b.Constant > 0:
		return combineConstants(op, a.Constant, b.Constant)
	}
	combined := &pipeline.Magnitude{Op: op, Left: a, Right: b}
	if len(slices.Collect(combined.Parts())) > maxParts {
		return nil
	}
	return combined
}

func combineConstants(op pipeline.MagnitudeOp, a, b int64) *pipeline.Magnitude {
	switch {
	case op == pipeline.Plus:
		return constantMagnitude(a + b)
	case op == pipeline.Greatest:
		return constantMagnitude(max(a, b))
	case a > maxConstant/b:
		return nil
	default:
		return constantMagnitude(a * b)
	}
}

// keep emits a statement as it is, and notes what it says of its variable.
func (m *magnitudes) keep(stmt pipeline.Stmt) {
	m.emit(stmt)
	switch s := stmt.(type) {
	case *pipeline.Declare:
		m.known[s.Var] = constantMagnitude(0)
	case *pipeline.Set:
		m.known[s.Var] = combine(pipeline.Greatest, m.known[s.Var], m.of(s.From))
	case *pipeline.Call:
		m.known[s.Out] = m.ofResult(s)
	default:
	}
}

func (m *magnitudes) ofResult(call *pipeline.Call) *pipeline.Magnitude {
	if !isInteger(call.Out.Type) {
		return nil
	}
	switch call.Func.Name {
	case "$plus", "$minus", "$add", "$subtract", "$wrapping_add", "$wrapping_subtract": // what has wrapped around is no larger
		return combine(pipeline.Plus, m.of(call.Args[0]), m.of(call.Args[1]))
	case "$times", "$multiply", "$wrapping_multiply":
		return combine(pipeline.Times, m.of(call.Args[0]), m.of(call.Args[1]))
	case "$greater_number", "$lesser_number":
		return combine(pipeline.Greatest, m.of(call.Args[0]), m.of(call.Args[1]))
	case "$abs", "$legacy_abs", "$widen", "$narrow", "$convert", "$value", "$or_zero", "$rounded_quotient", "$modulo":
		return m.of(call.Args[0])
	default:
		return nil
	}
}

// require adds to the guard that a magnitude is small, unless that follows from the rest.
func (m *magnitudes) require(magnitude *pipeline.Magnitude) {
	covers := func(whole, part *pipeline.Magnitude) bool {
		return slices.ContainsFunc(slices.Collect(whole.Parts()), part.Equal)
	}
	if magnitude.Constant > 0 || slices.ContainsFunc(m.small, func(known *pipeline.Magnitude) bool { return covers(known, magnitude) }) {
		return
	}
	m.small = slices.DeleteFunc(m.small, func(known *pipeline.Magnitude) bool { return covers(magnitude, known) })
	m.small = append(m.small, magnitude)
}

// op emits a call with a BIGINT as its result.
func (m *magnitudes) op(variable, function string, args ...pipeline.Operand) *pipeline.Var {
	result := m.call(variable, function, types.BigInt, args...)
	m.known[result] = m.ofResult(m.definitions[result])
	return result
}

// word returns an integer, which is small, in 64 bits.
func (m *magnitudes) word(operand pipeline.Operand) pipeline.Operand {
	if operand.DataType().Layout() == types.Int64Layout {
		return operand
	}
	name := "value"
	switch o := operand.(type) {
	case pipeline.Const:
		if o.Null {
			return pipeline.Const{Type: types.BigInt, Cell: o.Cell}
		}
		return bigint(o.V.Int128().Int64())
	case *pipeline.Var:
		name = o.Name
		if original := m.unwidened(o); original != nil {
			return m.word(original)
		}
	default:
	}
	if isWide(operand.DataType()) {
		return m.op(name, "$narrow", operand)
	}
	return m.op(name, "$convert", operand)
}

// unwidened returns the integer that an operand was widened from, or nil.
func (m *magnitudes) unwidened(operand pipeline.Operand) pipeline.Operand {
	v, _ := operand.(*pipeline.Var)
	if call := m.definitions[v]; call != nil && call.Func.Name == "$widen" && !isMutable(call.Args[0]) {
		return call.Args[0]
	}
	return nil
}
