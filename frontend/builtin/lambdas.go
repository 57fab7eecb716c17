package builtin

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/frontend/internal/coerce"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Lambdas over arrays.
func init() {
	define("transform(array any, function lambda)", "Returns function(element) or function(element, index) for each element.",
		func(c *call) ir.Expr { return c.loop(ir.Transform, c.Args[0], c.indexedLambda()) })
	define("filter(array any, condition lambda)",
		"Returns the elements for which condition(element) or condition(element, index) is true.",
		func(c *call) ir.Expr { return c.loop(ir.Keep, c.Args[0], c.predicate(c.indexedLambda())) })
	define("exists(array any, condition lambda)", "Returns whether condition(element) is true for some element, as OR would.",
		func(c *call) ir.Expr { return c.loop(ir.Any, c.Args[0], c.predicate(c.lambda(c.elementOf(0)))) })
	define("forall(array any, condition lambda)", "Returns whether condition(element) is true for every element, as AND would.",
		func(c *call) ir.Expr {
			holds := c.predicate(c.lambda(c.elementOf(0)))
			fails := &ir.Lambda{Span: holds.Span, Params: holds.Params, Body: &ir.Not{Span: c.Span, Input: holds.Body}}
			return &ir.Not{Span: c.Span, Input: c.loop(ir.Any, c.Args[0], fails)}
		})
	define("aggregate|reduce(array any, start any, merge lambda, finish? lambda)",
		"Folds the elements into start with merge(accumulator, element), and returns finish(accumulator).", foldArray)
	define("array_sort(array any, comparator? lambda)",
		"Returns array in ascending order with NULLs last, or by the sign of comparator(left, right), an INT.",
		arraySort)
	define("zip_with(left any, right any, function lambda)",
		"Returns function(left element, right element) for each position. NULLs pad the shorter array.", func(c *call) ir.Expr {
			function := c.lambda(c.elementOf(0), c.elementOf(1))
			return c.loopOverStructs(ir.Transform, c.zip(c.Args[:2]...), function)
		})
}

// Lambdas over maps.
func init() {
	define("map_filter(entries any, condition lambda)", "Returns the entries for which condition(key, value) is true.",
		func(c *call) ir.Expr {
			condition := c.predicate(c.entryLambda())
			return c.callAs(c.typeOf(0), "$map_from_entries", c.loopOverStructs(ir.Keep, c.mapEntries(c.Args[0]), condition))
		})
	define("transform_keys(entries any, function lambda)", "Returns the map with function(key, value) in place of each key.",
		func(c *call) ir.Expr {
			function := c.entryLambda()
			return c.let(c.Args[0], func(entries ir.Expr) ir.Expr {
				return c.mapFromArrays(c.loopOverStructs(ir.Transform, c.mapEntries(entries), function), c.mapValues(entries))
			})
		})
	define("transform_values(entries any, function lambda)", "Returns the map with function(key, value) in place of each value.",
		func(c *call) ir.Expr {
			function := c.entryLambda()
			return c.mapOverRows(c.mapEntries(c.Args[0]), function)
		})
	define("map_zip_with(left any, right any, function lambda)",
		"Returns a map from each key of either map to function(key, left value, right value).", mapZipWith)
}

func foldArray(c *call) ir.Expr {
	// The accumulator may gain NULL members that start does not have.
	accumulator := types.WithNullableMembers(c.typeOf(1))
	merge := c.lambdaAt(2, accumulator, c.elementOf(0))
	if !merge.Type().SameShape(accumulator) {
		check(errWrongType(c.Name, 2, "a lambda that returns "+accumulator.SQL(), merge.Type()))
	}
	merge = &ir.Lambda{Span: merge.Span, Params: merge.Params, Body: c.cast(merge.Body, accumulator)}
	start := c.cast(c.Args[1], accumulator)
	fold := func(array ir.Expr) ir.Expr {
		return &ir.HigherOrder{Span: c.Span, Loop: ir.Fold, Args: []ir.Expr{array, start, merge}, T: accumulator}
	}
	if len(c.Args) == 3 {
		return fold(c.Args[0])
	}
	finish := c.lambda(accumulator)
	return c.let(c.Args[0], func(array ir.Expr) ir.Expr {
		return c.ifElse(ir.IsNotNull(array), c.inline(finish, fold(array)), nil)
	})
}

func arraySort(c *call) ir.Expr {
	element := c.elementOf(0)
	if len(c.Args) == 1 {
		check(coerce.CheckOrderable(c.Span, c.Name, element))
		return rearrange(c)
	}
	comparator := c.lambda(element, element)
	if t := comparator.Type(); t.Kind != types.IntKind {
		c.fail("DATATYPE_MISMATCH.UNEXPECTED_RETURN_TYPE", "the comparator of array_sort must return INT, not %s", t.SQL())
	}
	checked := &ir.Lambda{Span: comparator.Span, Params: comparator.Params, Body: c.call("$check_order", comparator.Body)}
	return c.loop(ir.SortWith, c.Args[0], checked)
}

func mapZipWith(c *call) ir.Expr {
	left, right := c.ofKind(0, types.MapKind), c.ofKind(1, types.MapKind)
	keysOnly := func(t *types.Type) *types.Type { return types.Map(t.Key, types.Null, true) }
	key := c.met(c.coercion().Wider(keysOnly(left), keysOnly(right)), left.Key, right.Key, "MAP_ZIP_WITH_DIFF_TYPES").Key
	check(coerce.CheckOrderable(c.Span, c.Name, key))
	row := types.Struct(types.Field{Name: "key", Type: key},
		types.Field{Name: "left", Type: left.Elem, Nullable: true}, types.Field{Name: "right", Type: right.Elem, Nullable: true})
	rows := c.callAs(types.Array(row, false), "$map_align", c.withKeys(c.Args[0], key), c.withKeys(c.Args[1], key))
	return c.mapOverRows(rows, c.lambda(key, left.Elem, right.Elem))
}

// mapOverRows returns a map from the first field of each of an array of structs to function(all its fields).
func (c *call) mapOverRows(rows ir.Expr, function *ir.Lambda) ir.Expr {
	return c.let(rows, func(rows ir.Expr) ir.Expr {
		return c.mapFromArrays(c.pluck(rows, 0), c.loopOverStructs(ir.Transform, rows, function))
	})
}

func (c *call) elementOf(i int) *types.Type { return c.ofKind(i, types.ArrayKind).Elem }

// lambda resolves the last argument as a lambda with such parameters.
func (c *call) lambda(params ...*types.Type) *ir.Lambda { return c.lambdaAt(len(c.Args)-1, params...) }

// lambdaAt resolves the i-th argument. A plain value is a lambda that ignores its parameters.
func (c *call) lambdaAt(i int, params ...*types.Type) *ir.Lambda {
	unbound, ok := c.Args[i].(*UnboundLambda)
	if !ok {
		constant := &ir.Lambda{Span: c.Span, Body: c.Args[i]}
		for _, t := range params {
			constant.Params = append(constant.Params, ir.NewColumn("unused", t))
		}
		return constant
	}
	if unbound.Arity != len(params) {
		c.fail("INVALID_LAMBDA_FUNCTION_CALL.NUM_ARGS_MISMATCH", "the lambda of %s has %d parameter%s, but is given %d",
			c.Name, unbound.Arity, ir.If(unbound.Arity != 1, "s"), len(params))
	}
	return must(unbound.Resolve(params))
}

// indexedLambda resolves a lambda of an element and its index, which the query may leave out.
func (c *call) indexedLambda() *ir.Lambda {
	if unbound, ok := c.Args[1].(*UnboundLambda); ok && unbound.Arity == 2 {
		return c.lambda(c.elementOf(0), types.Int)
	}
	written := c.lambda(c.elementOf(0))
	return c.ignoringIndex(written.Params[0], written.Body)
}

func (c *call) ignoringIndex(element *ir.Column, body ir.Expr) *ir.Lambda {
	return &ir.Lambda{Span: c.Span, Params: []*ir.Column{element, ir.NewColumn("index", types.Int)}, Body: body}
}

// entryLambda resolves a lambda of the key and the value of the first argument, a map.
func (c *call) entryLambda() *ir.Lambda {
	t := c.ofKind(0, types.MapKind)
	return c.lambda(t.Key, t.Elem)
}

// predicate returns the last argument, resolved as function, with a BOOLEAN body.
func (c *call) predicate(function *ir.Lambda) *ir.Lambda {
	if kind := function.Type().Kind; kind != types.BooleanKind && kind != types.NullKind {
		check(errWrongType(c.Name, len(c.Args)-1, "a lambda that returns BOOLEAN", function.Type()))
	}
	return &ir.Lambda{Span: function.Span, Params: function.Params, Body: c.cast(function.Body, types.Boolean)}
}

// inline applies function to args.
func (c *call) inline(function *ir.Lambda, args ...ir.Expr) ir.Expr {
	body := function.Body
	for i, param := range slices.Backward(function.Params) {
		body = &ir.Let{Span: c.Span, Var: param, Value: args[i], Body: body}
	}
	return body
}

// loop runs any loop but a fold.
func (c *call) loop(loop ir.Loop, array ir.Expr, function *ir.Lambda) ir.Expr {
	t := array.Type()
	switch loop {
	case ir.Transform:
		t = types.Array(function.Type(), anyNullable(function.Body))
	case ir.Any:
		t = types.Boolean
	default:
	}
	return &ir.HigherOrder{Span: c.Span, Loop: loop, Args: []ir.Expr{array, function}, T: t}
}

// transform returns body(element) for each element of array.
func (c *call) transform(array ir.Expr, body func(element ir.Expr) ir.Expr) ir.Expr {
	element := ir.NewColumn("element", array.Type().Elem)
	return c.loop(ir.Transform, array, c.ignoringIndex(element, body(element)))
}

// loopOverStructs is loop with a function of the fields of each element.
func (c *call) loopOverStructs(loop ir.Loop, structs ir.Expr, function *ir.Lambda) ir.Expr {
	row := ir.NewColumn("row", structs.Type().Elem)
	return c.loop(loop, structs, c.ignoringIndex(row, c.inline(function, c.fieldsOf(row)...)))
}

func (c *call) fieldsOf(row *ir.Column) []ir.Expr {
	fields := make([]ir.Expr, len(row.T.Fields))
	for i := range fields {
		fields[i] = &ir.GetField{Span: c.Span, Input: row, Index: i}
	}
	return fields
}
