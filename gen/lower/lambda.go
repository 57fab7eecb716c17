package lower

import (
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// loop is a higher-order function over a list that is not NULL.
type loop struct {
	*stream
	*ir.HigherOrder
	list   pipeline.Operand
	lambda *ir.Lambda
}

func (s *stream) higherOrder(e *ir.HigherOrder) pipeline.Operand {
	list := s.expr(e.Args[0])
	run := func() pipeline.Operand {
		l := loop{s, e, s.op("$value", list.DataType(), list), e.Args[len(e.Args)-1].(*ir.Lambda)}
		switch e.Loop {
		case ir.Transform, ir.Keep:
			return l.collect()
		case ir.Any:
			return l.exists()
		case ir.Fold:
			return l.fold()
		default:
			return l.sortWith()
		}
	}
	if !list.MayBeNull() {
		return run()
	}
	return s.choose(e.T, s.isNull(list), func() pipeline.Operand { return null(e.T) }, run)
}

// bind names the lambda's parameters, of which it may leave out the last.
func (l loop) bind(values ...pipeline.Operand) {
	for i, param := range l.lambda.Params {
		l.row[param] = values[i]
	}
}

// each emits a loop over the list's elements, which ends early if more is not nil and gives false.
func (l loop) each(more func() pipeline.Operand, body func(element, index pipeline.Operand)) {
	array, length := l.Args[0].Type(), l.op("$length", types.Int, l.list)
	index := l.variable("index", types.Int)
	l.set(index, integer(0))
	l.while(func() pipeline.Operand {
		inRange := l.op("$less", types.Boolean, index, length)
		if more == nil {
			return inRange
		}
		return l.op("$both", types.Boolean, inRange, more())
	}, func() {
		body(l.member(l.list, index, array.Elem, array.ElemNullable), index)
		l.set(index, l.op("$plus", types.Int, index, integer(1)))
	})
}

// handle returns a variable for a draft list. Each call on it is assigned back, which keeps the calls in order and alive.
func (l loop) handle(opened pipeline.Operand) *pipeline.Var {
	handle := l.variable("draft", types.Int)
	l.set(handle, opened)
	return handle
}

func (l loop) collect() pipeline.Operand {
	draft := l.handle(l.op("$open_list", types.Int))
	push := func(v pipeline.Operand) { l.set(draft, l.op("$push", types.Int, draft, v)) }
	l.each(nil, func(element, index pipeline.Operand) {
		if l.bind(element, index); l.Loop == ir.Transform {
			push(l.expr(l.lambda.Body))
		} else {
			l.when(l.holds(l.lambda.Body), func() { push(element) }, nil)
		}
	})
	return l.op("$close_list", l.T, draft)
}

// carried returns a variable that a loop both reads and sets, so that it must be nullable from the start.
func (l loop) carried(name string, start pipeline.Operand) *pipeline.Var {
	v := l.variable(name, l.T)
	v.Nullable = true
	l.set(v, start)
	return v
}

func (l loop) exists() pipeline.Operand {
	found := l.carried("found", boolean(false))
	l.each(func() pipeline.Operand { return l.undecided(true)(found) }, func(element, index pipeline.Operand) {
		l.bind(element, index)
		l.set(found, l.combiner(true)(found, l.expr(l.lambda.Body)))
	})
	return found
}

func (l loop) fold() pipeline.Operand {
	accumulator := l.carried("accumulator", l.expr(l.Args[1]))
	l.each(nil, func(element, _ pipeline.Operand) {
		l.bind(accumulator, element)
		l.set(accumulator, l.expr(l.lambda.Body))
	})
	return accumulator
}

func (l loop) sortWith() pipeline.Operand {
	draft := l.handle(l.op("$open_sort", types.Int, l.list))
	l.while(func() pipeline.Operand { return l.op("$sorting", types.Boolean, draft) }, func() {
		// The later element comes first, as in Java's sort, which matters to a comparator that is not consistent.
		l.bind(l.op("$candidate", l.T.Elem, draft, boolean(true)), l.op("$candidate", l.T.Elem, draft, boolean(false)))
		l.set(draft, l.op("$decide", types.Int, draft, l.op("$value", types.Int, l.expr(l.lambda.Body))))
	})
	return l.op("$close_list", l.T, draft)
}
