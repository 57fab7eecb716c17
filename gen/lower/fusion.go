package lower

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// fusion is where a loop's elements come from. The transforms and filters that would have built its array run
// inside it instead, and so does a zip of several arrays.
type fusion struct {
	arrays []ir.Expr
	links  []*ir.HigherOrder // innermost first
	// zipped has the parameters that take the structs of zipped arrays, of which only fields are read.
	zipped []*ir.Column
}

func fuse(e *ir.HigherOrder) (f fusion) {
	first := e
	counts := readsIndex(e)
	bound := ir.SetOf(e.Lambda().Params...)
	for e.Loop != ir.SortWith && ir.Deterministic(e) {
		inner, ok := first.Args[0].(*ir.HigherOrder)
		// A filter changes the index of what follows it.
		if !ok || inner.Loop != ir.Transform && (inner.Loop != ir.Keep || counts) {
			break
		}
		// A loop that ends early would miss the errors of later elements. And one parameter cannot have two values at once.
		params := inner.Lambda().Params
		if e.Loop == ir.Any && ir.MayFail(inner.Lambda()) || bound[params[0]] {
			break
		}
		bound.Add(params...)
		f.links = slices.Insert(f.links, 0, inner)
		first = inner
		counts = counts || readsIndex(inner)
	}
	f.arrays = first.Args[:1]
	if arrays, params := zippedArrays(first.Args[0]), fieldReaders(append(slices.Clip(f.links), e)); len(arrays) > 0 && params != nil {
		f.arrays, f.zipped = arrays, params
	}
	return f
}

// fieldReaders returns the parameters that take the first array's elements, or nil if a chain needs those whole.
func fieldReaders(chain []*ir.HigherOrder) (params []*ir.Column) {
	for _, loop := range chain {
		if loop.Loop == ir.SortWith || !ir.ReadsOnlyFields(loop.Lambda().Body, loop.Element()) {
			return nil
		}
		params = append(params, loop.Element())
		if loop.Loop != ir.Keep {
			return params
		}
	}
	return nil
}

func readsIndex(e *ir.HigherOrder) bool {
	lambda := e.Lambda()
	return e.Loop != ir.Fold && len(lambda.Params) > 1 && ir.Uses(lambda.Body)[lambda.Params[1]]
}

// element returns the array's element. Of zipped arrays it binds the fields, where NULLs pad the shorter ones, and returns nil.
func (l loop) element(index pipeline.Operand, lengths []pipeline.Operand) pipeline.Operand {
	member := func(i int) pipeline.Operand {
		array := l.arrays[i].Type()
		return l.member(l.lists[i], index, array.Elem, array.ElemNullable)
	}
	if l.zipped == nil {
		return member(0)
	}
	fields := make([]pipeline.Operand, len(l.lists))
	for i, length := range lengths {
		if len(lengths) == 1 {
			fields[i] = member(i)
			break
		}
		t := l.arrays[i].Type().Elem
		fields[i] = l.choose(t, l.op("$less", types.Boolean, index, length),
			func() pipeline.Operand { return member(i) }, func() pipeline.Operand { return null(t) })
	}
	for _, param := range l.zipped {
		l.unpacked[param] = fields
	}
	return nil
}

// through passes an element through the links, and then to body.
func (l loop) through(links []*ir.HigherOrder, element, index pipeline.Operand, body func(element, index pipeline.Operand)) {
	if len(links) == 0 {
		body(element, index)
		return
	}
	lambda := links[0].Lambda()
	l.bindOf(lambda, element, index)
	if links[0].Loop == ir.Transform {
		l.through(links[1:], l.expr(lambda.Body), index, body)
	} else {
		l.when(l.holds(lambda.Body), func() { l.through(links[1:], element, index, body) }, nil)
	}
}
