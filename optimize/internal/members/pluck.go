package members

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/optimize/internal/derive"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// pluckFields turns what reads only some fields of an array's structs into the same over an array for each field.
// Those are members, where a single element's field is not.
func (x *extractor) pluckFields(plan ir.Plan) ir.Plan {
	plan = tree.TransformUp(plan, func(node ir.Plan) ir.Plan {
		return ir.TransformExprs(ir.TransformExprs(node, x.pluckInExpr), x.splitIndex)
	})
	for _, generate := range tree.Collect[*ir.Generate](plan) {
		plan = x.pluckExploded(plan, generate.Element)
	}
	return plan
}

func (x *extractor) pluckInExpr(e ir.Expr) ir.Expr {
	switch e := e.(type) {
	case *ir.GetField:
		return x.pluckIndexed(e)
	case *ir.HigherOrder:
		return x.pluckLoop(e)
	case *ir.IsNull: // a length is NULL when its value is, and takes only levels to find
		if m, ok := x.memberOf(e.Input); ok && m.Container == nil && e.Input.Type().IsNested() && !x.isInWhole(e.Input) {
			return e.WithChildren([]ir.Expr{x.sizeOf(e.Input)})
		}
	}
	return e
}

func (x *extractor) call(name string, t *types.Type, args ...ir.Expr) ir.Expr {
	return &ir.Call{Span: args[0].Where(), Func: x.Functions.Overloads(name)[0], Args: args, T: t}
}

func (x *extractor) sizeOf(e ir.Expr) ir.Expr {
	if e.Type().Kind == types.MapKind {
		return x.call(ir.MapSize, types.Int, e)
	}
	return x.call(ir.ArraySize, types.Int, e)
}

// pluck returns the array of one field of an array's structs, or nil unless that is a member which is worth reading.
func (x *extractor) pluck(structs ir.Expr, field int) ir.Expr {
	t := structs.Type()
	if t.Kind != types.ArrayKind || t.Elem.Kind != types.StructKind || field >= len(t.Elem.Fields) {
		return nil
	}
	plucked := types.Array(t.Elem.Fields[field].Type, t.ElemNullable || t.Elem.Fields[field].Nullable)
	member := x.call(ir.Pluck, plucked, structs, ir.Int(int32(field)))
	if entries, ok := structs.(*ir.Call); ok && entries.Func.Name == "$map_entries" {
		member = x.call([]string{ir.MapKeys, ir.MapValues}[field], plucked, entries.Args[0])
	}
	if _, ok := x.memberOf(member); !ok || !x.isWorthReading(member) {
		return nil
	}
	return member
}

// lenientIndexers has, for each function that fails outside an array, one that gives NULL there and one that only fails.
var lenientIndexers = map[string]struct{ lenient, check string }{
	"$index":      {ir.Get, "$has_index"},
	"$element_at": {ir.TryElementAt, "$has_element_at"},
}

// splitIndex turns tags[0] into a check of the array's size and the element, which are both members.
func (x *extractor) splitIndex(expr ir.Expr) ir.Expr {
	e, ok := expr.(*ir.Call)
	if !ok {
		return expr
	}
	indexer, ok := lenientIndexers[e.Func.Name]
	if !ok {
		return e
	}
	element := x.call(indexer.lenient, e.T, e.Args...)
	m, isMember := x.memberOf(element)
	if !isMember || x.isInWhole(e.Args[0]) {
		return e
	}
	size := x.sizeOf(cmp.Or(m.Container, e.Args[0]))
	check := &ir.Call{Span: e.Span, Func: x.Functions.Overloads(indexer.check)[0], Args: []ir.Expr{size, e.Args[1]}, T: types.Boolean, Mode: e.Mode}
	return build.If(check, element, ir.Null(e.T))
}

// pluckIndexed turns items[0].price into items.price[0].
func (x *extractor) pluckIndexed(e *ir.GetField) ir.Expr {
	element, ok := e.Input.(*ir.Call)
	if !ok || !slices.Contains([]string{"$index", ir.Get, "$element_at", ir.TryElementAt}, element.Func.Name) {
		return e
	}
	plucked := x.pluck(element.Args[0], e.Index)
	if plucked == nil {
		return e
	}
	return &ir.Call{Span: element.Span, Func: element.Func, Args: []ir.Expr{plucked, element.Args[1]}, T: e.Type(), Mode: element.Mode}
}

// zipped is an array of structs with only some of their fields, none of which structs is NULL.
type zipped struct {
	array  ir.Expr
	fields []int // the place of each in the original
}

// zip returns the given fields of an array's structs. With none it takes the first, for the array's length.
func (x *extractor) zip(structs ir.Expr, read map[int]bool) (z zipped, ok bool) {
	z.fields = slices.Sorted(maps.Keys(read))
	if len(z.fields) == 0 {
		z.fields = []int{0}
	}
	var arrays []ir.Expr
	var fields []types.Field
	for _, field := range z.fields {
		plucked := x.pluck(structs, field)
		if plucked == nil {
			return z, false
		}
		arrays = append(arrays, plucked)
		fields = append(fields, types.Field{Name: strconv.Itoa(field), Type: plucked.Type().Elem, Nullable: true})
	}
	z.array = x.call(ir.Zip, types.Array(types.Struct(fields...), false), arrays...)
	return z, true
}

// fieldOf returns what stands for a field of the original struct, given one of z's.
func (z zipped) fieldOf(element *ir.Column, field int) ir.Expr {
	return &ir.GetField{Input: element, Index: slices.Index(z.fields, field)}
}

// mapFields puts what with returns in place of each field of a struct that e reads.
func mapFields(e ir.Expr, of *ir.Column, with func(field *ir.GetField) ir.Expr) ir.Expr {
	return tree.TransformUp(e, func(node ir.Expr) ir.Expr {
		if field, ok := node.(*ir.GetField); ok && field.Input == ir.Expr(of) {
			return with(field)
		}
		return node
	})
}

// noteFields adds the fields of a struct that e reads, and reports whether e reads no more of it than those.
func noteFields(read map[int]bool, e ir.Expr, of *ir.Column) bool {
	mapFields(e, of, func(field *ir.GetField) ir.Expr {
		read[field.Index] = true
		return field
	})
	return ir.ReadsOnlyFields(e, of)
}

// pluckLoop rewrites a loop that gives none of its elements, with the filters that feed it.
func (x *extractor) pluckLoop(last *ir.HigherOrder) ir.Expr {
	if last.Loop == ir.Keep || last.Loop == ir.SortWith {
		return last
	}
	chain := []*ir.HigherOrder{last}
	for {
		inner, ok := chain[0].Args[0].(*ir.HigherOrder)
		if !ok || inner.Loop != ir.Keep {
			break
		}
		chain = slices.Insert(chain, 0, inner)
	}
	read := map[int]bool{}
	if !derive.All(chain, func(loop *ir.HigherOrder) bool { return noteFields(read, loop.Lambda().Body, loop.Element()) }) {
		return last
	}
	z, ok := x.zip(chain[0].Args[0], read)
	if !ok {
		return last
	}
	array := z.array
	for _, loop := range chain {
		array = z.loopOver(array, loop)
	}
	return array
}

// loopOver returns a loop with an array of z's structs in place of its own.
func (z zipped) loopOver(array ir.Expr, loop *ir.HigherOrder) ir.Expr {
	old := loop.Element()
	lambda := *loop.Lambda()
	element := ir.NewColumn(old.Name, array.Type().Elem)
	lambda.Params = slices.Clone(lambda.Params)
	lambda.Params[slices.Index(lambda.Params, old)] = element
	lambda.Body = mapFields(lambda.Body, old, func(field *ir.GetField) ir.Expr { return z.fieldOf(element, field.Index) })
	rewritten := *loop
	rewritten.Args = slices.Clone(loop.Args)
	rewritten.Args[0] = array
	rewritten.Args[len(loop.Args)-1] = &lambda
	if loop.Loop == ir.Keep {
		rewritten.T = array.Type()
	}
	return &rewritten
}

// pluckExploded rewrites the Generate that defines an element, so that its fields are columns.
func (x *extractor) pluckExploded(plan ir.Plan, element *ir.Column) ir.Plan {
	read := map[int]bool{}
	if element.T.Kind != types.StructKind || !readsOnlyFields(plan, element, read) {
		return plan
	}
	var fields map[int]*ir.Column // set once the Generate has been rewritten, which comes before every use
	return tree.TransformUp(plan, func(node ir.Plan) ir.Plan {
		if generate, ok := node.(*ir.Generate); ok && generate.Element == element {
			node, fields = x.explodeFields(generate, read)
			return node
		}
		if fields == nil {
			return node
		}
		node = ir.MapExprs(node, func(e ir.Expr) ir.Expr {
			return mapFields(e, element, func(field *ir.GetField) ir.Expr { return fields[field.Index] })
		})
		if project, ok := node.(*ir.Project); ok && slices.Contains(project.Output(), element) {
			items := build.Select(project.Items, func(item ir.Named) bool { return item.Column != element })
			for _, field := range slices.Sorted(maps.Keys(fields)) {
				items = append(items, ir.Pass(fields[field])...)
			}
			return &ir.Project{Input: project.Input, Items: items}
		}
		return node
	})
}

func (x *extractor) explodeFields(generate *ir.Generate, read map[int]bool) (ir.Plan, map[int]*ir.Column) {
	z, ok := x.zip(generate.Array, read)
	if !ok {
		return generate, nil
	}
	exploded := *generate
	exploded.Array = z.array
	exploded.Element = ir.NewColumn(generate.Element.Name, z.array.Type().Elem)
	items := ir.Pass(append(slices.Clip(generate.Input.Output()), generate.Position)...)
	fields := map[int]*ir.Column{}
	for _, field := range z.fields {
		item := ir.Define(generate.Element.T.Fields[field].Name, z.fieldOf(exploded.Element, field))
		items = append(items, item)
		fields[field] = item.Column
	}
	return &ir.Project{Input: &exploded, Items: items}, fields
}

// readsOnlyFields is noteFields for a whole plan, whose projections may pass the struct on.
func readsOnlyFields(plan ir.Plan, element *ir.Column, read map[int]bool) bool {
	gives := func(node ir.Plan) bool { return slices.Contains(node.Output(), element) }
	return !gives(plan) && !tree.Exists(plan, func(node ir.Plan) bool {
		if !derive.ReadsByExpression(node) && slices.ContainsFunc(node.Children(), gives) {
			return true
		}
		exprs := node.Exprs()
		if project, ok := node.(*ir.Project); ok {
			exprs = ir.ExprsOf(build.Select(project.Items, func(item ir.Named) bool { return item.Column != element }))
		}
		return !derive.All(exprs, func(e ir.Expr) bool { return noteFields(read, e, element) })
	})
}
