package passes

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/kernel"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// narrow computes in 64 bits, with no check, what a type's precision makes wide or able to overflow. Real values are
// mostly far smaller than their types allow, and the guard measures each batch to be sure.
func narrow(q *pipeline.Query, k *pipeline.Kernel) {
	if has[*pipeline.While](k.Body, nil) {
		return
	}
	refine(k, true, func(old *pipeline.Variant) *pipeline.Variant {
		n := &narrower{types: q.Program.Types}
		n.magnitudes = newMagnitudes(old, n.rewrite)
		body := n.nested(func() {
			n.top = n.scope
			n.copy(old.Body)
		})
		if !n.pays {
			return nil
		}
		return &pipeline.Variant{Guard: pipeline.Guard{NotNull: old.NotNull, Small: n.small}, Reads: old.Reads, Body: body}
	})
}

type narrower struct {
	*magnitudes
	types []*types.Type
	top   *[]pipeline.Stmt
	// pays says that something was saved that costs more than measuring does.
	pays bool
}

var (
	exactForms = map[string]string{
		"$plus": "$plus", "$add": "$plus", "$decimal_add": "$plus",
		"$minus": "$minus", "$subtract": "$minus", "$decimal_subtract": "$minus",
		"$times": "$times", "$multiply": "$times", "$decimal_multiply": "$times",
	}
	magnitudeOps = map[string]pipeline.MagnitudeOp{"$plus": pipeline.Plus, "$minus": pipeline.Plus, "$times": pipeline.Times}
)

func (n *narrower) rewrite(stmt pipeline.Stmt) {
	call, ok := stmt.(*pipeline.Call)
	if !ok {
		n.keep(stmt)
		return
	}
	if known := n.folded(call); known != nil {
		n.replaced[call.Out] = known
		return
	}
	if call.Func.Name == "$cast_decimal_double" && n.toDouble(call) {
		return
	}
	if exactForms[call.Func.Name] == "" || !n.areMeasured(call.Args) || !n.narrowed(call) {
		n.keep(stmt)
	}
}

func (n *narrower) areMeasured(args []pipeline.Operand) bool {
	return !slices.ContainsFunc(args, func(arg pipeline.Operand) bool { return n.of(arg) == nil })
}

// folded returns the value of a call that need not be made, or nil.
func (n *narrower) folded(call *pipeline.Call) pipeline.Operand {
	switch name := call.Func.Name; {
	case call.Out.Slot != pipeline.Local:
		return nil
	case name == "$both_narrow" && n.areMeasured(call.Args):
		// It chooses between two products, and each is NULL if a side is.
		n.require(n.of(call.Args[0]))
		n.require(n.of(call.Args[1]))
		return boolean(true)
	case name == "$is_true" && call.Args[0] == boolean(true):
		return boolean(true)
	case name == "$narrow" && n.unwidened(call.Args[0]) != nil:
		return n.word(call.Args[0])
	default:
		return nil
	}
}

// narrowed emits the narrow form of a call on two integers, if it has one.
func (n *narrower) narrowed(call *pipeline.Call) bool {
	switch {
	case len(call.ArgTypes) > 0:
		return n.decimals(call)
	case isWide(call.Out.Type), call.Func.Go.MayFail && call.Out.Type.Layout() == types.Int64Layout:
		return n.exact(call, [2]int{}, 0)
	case call.Func.Go.MayFail && call.Out.Type.Layout() == types.Int32Layout && n.scope != n.top:
		return n.unchecked(call)
	default:
		return false
	}
}

// toDouble emits the cast of a small decimal as one division. Both sides of that are exact, so it rounds only once.
func (n *narrower) toDouble(cast *pipeline.Call) bool {
	digits := cast.Args[0]
	scale := n.types[cast.ArgTypes[0]].Scale
	if n.of(digits) == nil || scale >= smallDigits {
		return false
	}
	n.require(n.of(digits))
	n.pays = true
	n.keep(&pipeline.Call{Invocation: builtin("$float_quotient", cast.Out.Type, n.word(digits), powerOfTen(scale)), Out: cast.Out})
	return true
}

// unchecked emits an operation on INTs without its check, which keeps a branch from being predicated.
func (n *narrower) unchecked(call *pipeline.Call) bool {
	const smallOverLargestInt = kernel.Small >> 31
	scaled := combine(pipeline.Times, n.ofResult(call), constantMagnitude(smallOverLargestInt))
	if scaled == nil || scaled.Constant > 0 {
		return false
	}
	n.require(scaled)
	n.pays = true
	n.keep(&pipeline.Call{Invocation: builtin(exactForms[call.Func.Name], call.Out.Type, call.Args...), Out: call.Out})
	return true
}

// smallDigits is how many digits a small integer can have.
const smallDigits = 16

// decimals narrows the arithmetic that may round or overflow.
func (n *narrower) decimals(call *pipeline.Call) bool {
	left := n.types[call.ArgTypes[0]].Scale
	right := n.types[call.ArgTypes[1]].Scale
	result := n.types[call.Type]
	scale := left + right
	shifts := [2]int{}
	if exactForms[call.Func.Name] != "$times" {
		scale = max(left, right)
		shifts = [2]int{scale - left, scale - right}
	}
	rounded := scale - result.Scale
	if result.Precision < smallDigits || rounded < 0 || max(rounded, shifts[0], shifts[1]) >= smallDigits {
		return false
	}
	return n.exact(call, shifts, rounded)
}

// exact emits the call's operation on its arguments, each times a power of ten, and rounds off some digits.
func (n *narrower) exact(call *pipeline.Call, shifts [2]int, rounded int) bool {
	function := exactForms[call.Func.Name]
	name := call.Out.Name
	var sides [2]*pipeline.Magnitude
	for i, arg := range call.Args {
		sides[i] = combine(pipeline.Times, n.of(arg), n.of(powerOfTen(shifts[i])))
	}
	magnitude := combine(magnitudeOps[function], sides[0], sides[1])
	if magnitude == nil || magnitude.Constant > 0 {
		return false
	}
	n.require(magnitude)
	// A check by itself costs less than measuring, but it keeps a branch from being predicated.
	n.pays = n.pays || isWide(call.Out.Type) || n.scope != n.top

	var words [2]pipeline.Operand
	for i, arg := range call.Args {
		words[i] = n.word(arg)
		if shifts[i] > 0 {
			words[i] = n.op("scaled", "$times", words[i], powerOfTen(shifts[i]))
		}
	}
	last := builtin(function, types.BigInt, words[0], words[1])
	if rounded > 0 {
		last = builtin("$rounded_quotient", types.BigInt, n.op(name, function, words[0], words[1]), powerOfTen(rounded))
	}
	if isWide(call.Out.Type) {
		last = builtin("$widen", call.Out.Type, n.op(name, last.Func.Name, last.Args...))
	}
	n.keep(&pipeline.Call{Invocation: last, Out: call.Out})
	return true
}

func powerOfTen(exponent int) pipeline.Operand { return bigint(decimal.Pow10(exponent).Int64()) }
