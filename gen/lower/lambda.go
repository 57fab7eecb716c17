package lower

import (
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// loop is a higher-order function over lists that are not NULL.
type loop struct {
	*stream
	*ir.HigherOrder
	fusion
	lists  []pipeline.Operand // of the fusion's arrays
	lambda *ir.Lambda
}

func (s *stream) higherOrder(e *ir.HigherOrder) pipeline.Operand {
	forget := s.keepInvariants(e)
	defer forget()
	l := loop{stream: s, HigherOrder: e, fusion: fuse(e), lambda: e.Lambda()}
	return l.withArrays(l.arrays)
}

// withArrays computes each array in turn, and runs the loop unless one is NULL.
func (l loop) withArrays(arrays []ir.Expr) pipeline.Operand {
	if len(arrays) == 0 {
		return l.run()
	}
	list := l.expr(arrays[0])
	run := func() pipeline.Operand {
		l.lists = append(l.lists, l.op("$value", list.DataType(), list))
		return l.withArrays(arrays[1:])
	}
	if !list.MayBeNull() {
		return run()
	}
	return l.choose(l.T, l.isNull(list), func() pipeline.Operand { return null(l.T) }, run)
}

func (l loop) run() pipeline.Operand {
	switch l.Loop {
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

// bind names the lambda's parameters, of which it may leave out the last.
func (l loop) bind(values ...pipeline.Operand) { l.bindOf(l.lambda, values...) }

func (s *stream) bindOf(lambda *ir.Lambda, values ...pipeline.Operand) {
	for i, param := range lambda.Params {
		s.row[param] = values[i]
		if values[i] != nil {
			delete(s.unpacked, param) // a copy of the lambda may have run over a zip
		}
	}
}

// each emits a loop over the elements, which ends early if more is not nil and gives false.
func (l loop) each(more func() pipeline.Operand, body func(element, index pipeline.Operand)) {
	lengths := make([]pipeline.Operand, len(l.lists))
	for i, list := range l.lists {
		lengths[i] = l.op("$length", types.Int, list)
	}
	index := l.variable("index", types.Int)
	l.set(index, integer(0))
	l.while(func() pipeline.Operand {
		inRange := l.op("$less", types.Boolean, index, lengths[0])
		for _, length := range lengths[1:] {
			inRange = l.op("$either", types.Boolean, inRange, l.op("$less", types.Boolean, index, length))
		}
		if more == nil {
			return inRange
		}
		return l.op("$both", types.Boolean, inRange, more())
	}, func() {
		l.through(l.links, l.element(index, lengths), index, body)
		l.set(index, l.op("$plus", types.Int, index, integer(1)))
	})
}

// handle returns a variable for a list that is being built. Each call on it is assigned back, which keeps the calls in order and alive.
func (l loop) handle(opened pipeline.Operand) *pipeline.Var {
	handle := l.variable("draft", types.Int)
	l.set(handle, opened)
	return handle
}

func (l loop) collect() pipeline.Operand {
	builder := l.handle(l.op("$open_list", types.Int))
	push := func(v pipeline.Operand) { l.set(builder, l.op("$push", types.Int, builder, v)) }
	l.each(nil, func(element, index pipeline.Operand) {
		l.bind(element, index)
		if l.Loop == ir.Transform {
			push(l.expr(l.lambda.Body))
		} else {
			l.when(l.holds(l.lambda.Body), func() { push(element) }, nil)
		}
	})
	return l.op("$close_list", l.T, builder)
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
	builder := l.handle(l.op("$open_sort", types.Int, l.lists[0]))
	l.while(func() pipeline.Operand { return l.op("$sorting", types.Boolean, builder) }, func() {
		// The later element comes first, as in Java's sort, which matters to a comparator that is not consistent.
		l.bind(l.op("$candidate", l.T.Elem, builder, boolean(true)), l.op("$candidate", l.T.Elem, builder, boolean(false)))
		l.set(builder, l.op("$decide", types.Int, builder, l.op("$value", types.Int, l.expr(l.lambda.Body))))
	})
	return l.op("$close_list", l.T, builder)
}
