package lower

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// fusion is where a loop's elements come from. The transforms and filters that would have built its array run
// inside it instead, and so does a zip of several arrays.
type fusion struct {
	arrays []ir.Expr
	links  []*ir.HigherOrder // innermost first
	// zipped, if the arrays are, stands for the struct of their elements, of which only fields are read.
	zipped *ir.Column
}

func fuse(e *ir.HigherOrder) (f fusion) {
	first, counts, bound := e, readsIndex(e), ir.SetOf(lambdaOf(e).Params...)
	for e.Loop != ir.SortWith && ir.Deterministic(e) {
		inner, ok := first.Args[0].(*ir.HigherOrder)
		// A filter changes the index of what follows it.
		if !ok || inner.Loop != ir.Transform && (inner.Loop != ir.Keep || counts) {
			break
		}
		// A loop that ends early would miss the errors of later elements. And one parameter cannot have two values at once.
		params := lambdaOf(inner).Params
		if e.Loop == ir.Any && ir.MayFail(lambdaOf(inner)) || bound[params[0]] {
			break
		}
		bound.Add(params...)
		f.links = slices.Insert(f.links, 0, inner)
		first, counts = inner, counts || readsIndex(inner)
	}
	f.arrays = first.Args[:1]
	zip, ok := first.Args[0].(*ir.Call)
	if ok && zip.Func.Name == "$arrays_zip" && len(zip.Args) > 0 && first.Loop == ir.Transform && readsOnlyFields(lambdaOf(first)) {
		f.arrays, f.zipped = zip.Args, lambdaOf(first).Params[0]
	}
	return f
}

func readsIndex(e *ir.HigherOrder) bool {
	lambda := lambdaOf(e)
	return e.Loop != ir.Fold && len(lambda.Params) > 1 && ir.Uses(lambda.Body)[lambda.Params[1]]
}

// readsOnlyFields reports whether a lambda never uses its first parameter as a whole.
func readsOnlyFields(lambda *ir.Lambda) bool {
	whole := 0
	for _, column := range tree.Collect[*ir.Column](lambda.Body) {
		if column == lambda.Params[0] {
			whole++
		}
	}
	for _, field := range tree.Collect[*ir.GetField](lambda.Body) {
		if field.Input == ir.Expr(lambda.Params[0]) {
			whole--
		}
	}
	return whole == 0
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
		t := l.arrays[i].Type().Elem
		fields[i] = l.choose(t, l.op("$less", types.Boolean, index, length),
			func() pipeline.Operand { return member(i) }, func() pipeline.Operand { return null(t) })
	}
	l.unpacked[l.zipped] = fields
	return nil
}

// through passes an element through the links, and then to body.
func (l loop) through(links []*ir.HigherOrder, element, index pipeline.Operand, body func(element, index pipeline.Operand)) {
	if len(links) == 0 {
		body(element, index)
		return
	}
	lambda := lambdaOf(links[0])
	l.bindOf(lambda, element, index)
	if links[0].Loop == ir.Transform {
		l.through(links[1:], l.expr(lambda.Body), index, body)
	} else {
		l.when(l.holds(lambda.Body), func() { l.through(links[1:], element, index, body) }, nil)
	}
}
