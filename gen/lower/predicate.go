package lower

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/runtime/fn/op"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

func (s *stream) not(v pipeline.Operand) pipeline.Operand { return s.op("$not", types.Boolean, v) }

func (s *stream) isNull(v pipeline.Operand) pipeline.Operand {
	if !v.MayBeNull() || isNullConst(v) {
		return boolean(v.MayBeNull())
	}
	return s.op("$is_null", types.Boolean, v)
}

func (s *stream) isTrue(v pipeline.Operand) pipeline.Operand {
	if !v.MayBeNull() {
		return v
	}
	return s.op("$is_true", types.Boolean, v)
}

// holds returns whether cond is true, which is never NULL. Most conditions are only ever asked this,
// and so need no three-valued logic.
func (s *stream) holds(cond ir.Expr) pipeline.Operand {
	switch cond := cond.(type) {
	case *ir.And:
		return s.twoValued(cond.Terms, false)
	case *ir.Or:
		return s.twoValued(cond.Terms, true)
	default:
		return s.isTrue(s.expr(cond))
	}
}

// cheap reports whether e is better evaluated for every row than behind a branch.
func cheap(e ir.Expr) bool {
	return !ir.MayFail(e) && !tree.Exists(e, func(e ir.Expr) bool {
		switch e.(type) {
		case *ir.Call, *ir.HigherOrder, *ir.Case:
			return true
		}
		return false
	})
}

// chain folds the terms of an AND or an OR from left to right. A term that is not cheap is evaluated only while the result is undecided.
func (s *stream) chain(terms []ir.Expr, evaluate func(ir.Expr) pipeline.Operand, or bool) pipeline.Operand {
	combine := s.combiner(or)
	undecided := s.undecided(or)
	result := evaluate(terms[0])
	for _, term := range terms[1:] {
		// An OR leaves most rows undecided, and behind a branch a term could not run once for each dictionary entry.
		if before := result; cheap(term) || or && s.runsByEntry(term) && !ir.MayFail(term) {
			result = combine(before, evaluate(term))
		} else {
			result = s.choose(types.Boolean, undecided(before),
				func() pipeline.Operand { return combine(before, evaluate(term)) }, func() pipeline.Operand { return before })
		}
	}
	return result
}

func (s *stream) twoValued(terms []ir.Expr, or bool) pipeline.Operand {
	return s.chain(terms, s.holds, or)
}

func (s *stream) connective(terms []ir.Expr, or bool) pipeline.Operand {
	return s.chain(terms, s.expr, or)
}

func (s *stream) combiner(or bool) func(a, b pipeline.Operand) pipeline.Operand {
	twoValued, threeValued := "$both", "$and"
	if or {
		twoValued, threeValued = "$either", "$or"
	}
	return func(a, b pipeline.Operand) pipeline.Operand {
		switch {
		case a == b:
			return a
		case a.MayBeNull() || b.MayBeNull():
			return s.op(threeValued, types.Boolean, a, b)
		default:
			return s.op(twoValued, types.Boolean, a, b)
		}
	}
}

func (s *stream) undecided(or bool) func(pipeline.Operand) pipeline.Operand {
	return func(sofar pipeline.Operand) pipeline.Operand {
		switch {
		case or:
			return s.not(s.isTrue(sofar))
		case sofar.MayBeNull():
			return s.not(s.isTrue(s.not(sofar)))
		default:
			return sofar
		}
	}
}

var comparisons = map[ir.CompareOp]string{
	ir.Equal: "$equal", ir.NotEqual: "$not_equal", ir.Less: "$less", ir.LessOrEqual: "$less_or_equal",
	ir.Greater: "$greater", ir.GreaterOrEqual: "$greater_or_equal",
}

func (s *stream) compare(op ir.CompareOp, a, b pipeline.Operand, t *types.Type) pipeline.Operand {
	equality := op == ir.Equal || op == ir.NotEqual
	switch {
	case op == ir.Same:
		bothNull := s.combiner(false)(s.isNull(a), s.isNull(b))
		return s.combiner(true)(s.isTrue(s.compare(ir.Equal, a, b, t)), bothNull)
	case t.IsNested() && (!equality || t.Contains((*types.Type).IsFloating)):
		order := overload("$compare", types.Int, a, b)
		order.argTypes = []*types.Type{t, t}
		return s.compare(op, s.apply(order), integer(0), types.Int)
	case t.Layout().IsInteger(), t.Layout() == types.StringLayout, equality && !t.IsFloating(), op == ir.Equal, op == ir.Less:
		return s.op(comparisons[op], types.Boolean, a, b)
	// The other layouts have only = and <.
	case op == ir.NotEqual:
		return s.not(s.compare(ir.Equal, a, b, t))
	case op == ir.GreaterOrEqual:
		return s.not(s.compare(ir.Less, a, b, t))
	default:
		return s.compare(op.Flip(), b, a, t)
	}
}

// maxInComparisons is the longest IN list that is tested value by value.
const maxInComparisons = 12

func (s *stream) in(e *ir.In) pipeline.Operand {
	t := e.Input.Type()
	input := s.expr(e.Input)
	// Go does this by itself for strings that are written into the code.
	if numbers := shortTexts(e.List); numbers != nil && s.LiftLiterals {
		number := ir.NewColumn("text", types.BigInt)
		s.row[number] = s.op("$short_text", types.BigInt, input)
		return s.in(&ir.In{Input: number, List: numbers})
	}
	var arena value.Arena
	var constants []value.Cell
	var tests []ir.Expr
	probe := ir.NewColumn("value", t)
	s.row[probe] = input
	for _, item := range e.List {
		if literal, ok := item.(*ir.Literal); !ok || len(e.List) <= maxInComparisons {
			tests = append(tests, &ir.Compare{Op: ir.Equal, Left: probe, Right: item})
		} else if literal.Null {
			constants = append(constants, value.Null)
		} else {
			constants = append(constants, value.Some(value.Normalize(&arena, literal.V, t)))
		}
	}
	if len(constants) > 0 {
		slices.SortFunc(constants, func(a, b value.Cell) int { return value.CompareCells(a, b, types.Binary) })
		set := s.lifted(types.Array(t, true), value.Some(value.ListOf(constants...)))
		found := ir.NewColumn("found", types.Boolean)
		s.row[found] = s.op(ir.InSet, types.Boolean, s.normalized(input, t), set)
		tests = slices.Insert(tests, 0, ir.Expr(found))
	}
	return s.connective(tests, true)
}

// shortTexts returns a list of short strings as numbers, which are compared without a call or a branch, or else nil.
func shortTexts(list []ir.Expr) (numbers []ir.Expr) {
	for _, item := range list {
		literal, ok := item.(*ir.Literal)
		if !ok || literal.Null || !isText(literal.T) || len(literal.V) > op.MaxShortText {
			return nil
		}
		numbers = append(numbers, &ir.Literal{T: types.BigInt, Cell: value.Some(value.Pack(op.ShortText(string(literal.V))))})
	}
	return numbers
}

// inParam searches an array parameter, which the runtime makes a set when the query starts.
func (s *stream) inParam(input, list ir.Expr) pipeline.Operand {
	if arg := s.arg(list); !slices.Contains(s.Program.Sets, arg) {
		s.Program.Sets = append(s.Program.Sets, arg)
	}
	return s.op(ir.InSet, types.Boolean, s.normalized(s.expr(input), input.Type()), s.expr(list))
}

func (s *stream) filter(cond ir.Expr) *stream {
	for _, term := range ir.Conjuncts(cond) {
		s.emit(&pipeline.Filter{Cond: s.holds(term)})
		s.note("keep " + term.Format(&s.printer))
	}
	return s
}
