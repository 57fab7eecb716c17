package typed

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// ofCall follows values into and out of the arrays, maps and structs that built-in functions make and take apart.
func (o origins) ofCall(call *ir.Call) origin {
	args := call.Args
	switch call.Func.Name {
	case "$struct":
		return nested(o.ofEach(args)...)
	case "$array":
		return nested(o.ofAny(args))
	case "$array_repeat":
		return nested(o.of(args[0]))
	case "$array_insert":
		if o.fitsAnyType(args[2]) {
			return o.of(args[0]).picked()
		}
		return either(o.of(args[0]).picked(), nested(o.of(args[2])))
	case "$arrays_zip":
		return nested(nested(o.ofElements(args)...))
	case "$pluck":
		return nested(o.of(args[0]).part(elementPart).part(int(args[1].(*ir.Literal).V.Int64())))
	case "$get", "$index", "$element_at", "$try_element_at", "$array_min", "$array_max", "$flatten":
		return o.of(args[0]).part(elementPart)
	case "$map":
		var keys, values []ir.Expr
		for pair := range slices.Chunk(args, 2) {
			keys, values = append(keys, pair[0]), append(values, pair[1])
		}
		return nested(o.ofAny(keys), o.ofAny(values))
	case "$map_from_arrays":
		return nested(o.ofElements(args)...)
	case "$map_from_entries":
		return entryOf(o.of(args[0]).part(elementPart))
	case "$map_entries":
		return nested(entryOf(o.of(args[0])))
	case "$map_keys":
		return nested(o.of(args[0]).part(keyPart))
	case "$map_values":
		return nested(o.of(args[0]).part(valuePart))
	case "$lookup":
		return o.of(args[0]).part(valuePart)
	default:
		return o.ofComputed(call.Func.Name, args, call.T)
	}
}

// entryOf goes between a map and the struct of its key and value, which have the same parts.
func entryOf(from origin) origin { return nested(from.part(keyPart), from.part(valuePart)) }

func (o origins) ofEach(exprs []ir.Expr) (each []origin) {
	for _, e := range exprs {
		each = append(each, o.of(e))
	}
	return each
}

func (o origins) ofElements(arrays []ir.Expr) (elements []origin) {
	for _, array := range arrays {
		elements = append(elements, o.of(array).part(elementPart))
	}
	return elements
}

var (
	// measures take a nested value, and give none of what it holds.
	measures = []string{"count", "$array_size", "$map_size", "$array_position", "$hash", "$xxhash64"}
	// carriers take and give scalars, and are the steps by which listagg and the percentiles pass values on.
	carriers = []string{"$joined", "$as_double", "$from_double", "$tally_doubles"}
)

// ofComputed is for a built-in function of which no more is known. One that takes or gives a nested value, as to_json
// does, may show all that it is given.
func (o origins) ofComputed(function string, args []ir.Expr, result *types.Type) origin {
	if result.Kind == types.BooleanKind || slices.Contains(measures, function) {
		return origin{}
	}
	showsAll := result.IsNested() || slices.Contains(carriers, function)
	isShown := func(arg ir.Expr) bool { return (showsAll || arg.Type().IsNested()) && o.of(arg).hides() }
	return origin{isHidden: slices.ContainsFunc(args, isShown)}
}

// enterLambda gives the parameters of a loop's lambda their origins, and returns that of its array.
func (o origins) enterLambda(loop *ir.HigherOrder) origin {
	array := o.of(loop.Args[0]).picked()
	params := lambdaOf(loop).Params
	switch loop.Loop {
	case ir.Fold:
		o.columns[params[0]] = origin{isHidden: o.of(loop.Args[1]).hides()}
		params = params[1:]
	case ir.Transform, ir.Keep, ir.Any:
		params = params[:1]
	case ir.SortWith:
	}
	for _, param := range params {
		o.columns[param] = array.part(elementPart)
	}
	return array
}

func lambdaOf(loop *ir.HigherOrder) *ir.Lambda { return loop.Args[len(loop.Args)-1].(*ir.Lambda) }

func (o origins) ofLoop(loop *ir.HigherOrder) origin {
	array, lambda := o.enterLambda(loop), lambdaOf(loop)
	switch loop.Loop {
	case ir.Transform:
		return nested(o.of(lambda.Body))
	case ir.Fold:
		return origin{isHidden: o.of(lambda.Params[0]).hides() || o.of(lambda.Body).hides()}
	case ir.Keep, ir.SortWith:
		return array
	case ir.Any:
	}
	return origin{}
}
