package builtin

import (
	"slices"
	"strconv"

	"github.com/sqlc-go/sqlc-go/frontend/internal/coerce"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/fn/datetime"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Making arrays.
func init() {
	define("array(elements ...any)", "Returns an array of its arguments.",
		func(c *call) ir.Expr { return c.newArray(c.Args...) })
	define("array_repeat(element any, count any)", "Returns an array that holds element count times.", func(c *call) ir.Expr {
		c.ofKindOrNull(1, types.IntKind)
		return c.callAs(types.Array(c.typeOf(0), anyNullable(c.Args[0])), "$array_repeat", c.Args...)
	})
	define("sequence(start any, stop any, step? any)",
		"Returns the integers, dates or timestamps from start to stop. The step is 1 or a day, up or down, unless given.", sequence)
	define("arrays_zip(arrays ...array<any>)",
		"Returns an array whose n-th struct holds the n-th element of each array, or NULL where one is too short.",
		func(c *call) ir.Expr { return c.zip(c.Args...) })
	define("concat(values ...any)", "Returns arrays, strings or binary values joined end to end.", concatenate)
	define("flatten(arrays any)", "Returns the elements of the arrays in arrays, or NULL if one of those is NULL.",
		func(c *call) ir.Expr {
			if t := c.typeOf(0); t.Kind != types.ArrayKind || t.Elem.Kind != types.ArrayKind {
				c.wrongType(0, "an ARRAY of arrays")
			}
			return c.callAs(c.typeOf(0).Elem, "$flatten", c.Args[0])
		})
}

// Reading arrays.
func init() {
	define("array_size(array array<any>)", "Returns the number of elements.",
		func(c *call) ir.Expr { return c.call("$array_size", c.Args[0]) })
	define("get(array any, index int)", "Returns the element at index, counting from 0, or NULL if there is none.",
		func(c *call) ir.Expr { return c.callAs(c.ofKind(0, types.ArrayKind).Elem, "$get", c.Args...) })
	define("array_contains(array any, element any)",
		"Returns true if array has element; otherwise NULL if it has a NULL, and false if not.", func(c *call) ir.Expr {
			c.refuseUntypedNull()
			array, element := c.arrayAndSought(c.loosest)
			return c.call("$array_contains", array, element)
		})
	define("array_position(array any, element any)", "Returns where element first stands in array, counting from 1, or 0.",
		func(c *call) ir.Expr {
			array, element := c.arrayAndSought(c.tightest)
			return c.call("$array_position", array, element)
		})
	define("array_join(array array<string>, delimiter any, replacement? any)",
		"Returns the elements as text, with delimiter between them. NULLs are left out unless there is a replacement.",
		func(c *call) ir.Expr {
			for i := 1; i < len(c.Args); i++ {
				c.ofKindOrNull(i, types.StringKind)
			}
			return c.call("$array_join", c.Args...)
		})
	extreme := func(c *call) ir.Expr { return c.callAs(c.typeOf(0).Elem, "$"+c.Name, c.Args[0]) }
	define("array_min(array array<T>) where T: orderable", "Returns the least element that is not NULL.", extreme)
	define("array_max(array array<T>) where T: orderable", "Returns the greatest element that is not NULL.", extreme)
}

// Changing arrays.
func init() {
	define("array_insert(array any, position any, element any)",
		"Returns array with element at position, which counts from 1 or back from -1. NULLs fill any gap.", func(c *call) ir.Expr {
			array, element := c.arrayAndElement(2, c.tightest)
			return c.callAs(types.Array(array.Type().Elem, true), "$array_insert", array, c.insertPosition(), element)
		})
	define("array_prepend(array any, element any)", "Returns array with element at its start.",
		func(c *call) ir.Expr { return c.bind("array_insert", c.Args[0], ir.Int(1), c.Args[1]) })
	define("array_append(array any, element any)", "Returns array with element at its end.",
		func(c *call) ir.Expr { return c.bind("array_insert", c.Args[0], ir.Int(-1), c.Args[1]) })
	define("array_remove(array any, element any)", "Returns array without the elements that equal element.", func(c *call) ir.Expr {
		array, element := c.arrayAndSought(c.tightest)
		return c.callAs(array.Type(), "$array_remove", array, element)
	})
	define("array_compact(array array<any>)", "Returns array without its NULLs.",
		func(c *call) ir.Expr {
			return c.callAs(types.Array(c.typeOf(0).Elem, false), "$array_compact", c.Args[0])
		})
	define("slice(array array<any>, start int, length int)",
		"Returns up to length elements from start, which counts from 1 or back from -1.", rearrange)
	define("sort_array(array array<T>, ascending const any = true) where T: orderable",
		"Returns array in order, with NULL as the least value.", func(c *call) ir.Expr {
			c.ofKindOrNull(1, types.BooleanKind)
			return rearrange(c)
		})
	define("reverse(value any)", "Returns an array or a string in reverse order.", func(c *call) ir.Expr {
		if c.typeOf(0).Kind != types.ArrayKind {
			return c.call("reverse", c.Args[0])
		}
		return c.callAs(c.typeOf(0), "$array_reverse", c.Args[0])
	})
	define("shuffle(array array<any>, seed? const integral)", "Returns array in a random order.", func(c *call) ir.Expr {
		if len(c.Args) == 1 {
			return rearrange(c)
		}
		var seed int64
		if given := c.constant(1); !given.Null {
			seed = given.V.Int64()
		}
		return c.callAs(c.typeOf(0), "$shuffle_seeded", c.Args[0], ir.BigInt(seed), stream())
	})
}

// Arrays as sets.
func init() {
	define("array_distinct(array array<T>) where T: orderable", "Returns the first of each set of equal elements.", rearrange)
	define("array_union(left any, right any)", "Returns the distinct elements of both arrays.",
		setOperation(func(left, right bool) bool { return left || right }))
	define("array_intersect(left any, right any)", "Returns the distinct elements of left that are in right.",
		setOperation(func(left, right bool) bool { return left && right }))
	define("array_except(left any, right any)", "Returns the distinct elements of left that are not in right.",
		setOperation(func(left, _ bool) bool { return left }))
	define("arrays_overlap(left any, right any)",
		"Returns true if the arrays share a value; otherwise NULL if neither is empty and one has a NULL, and false if not.",
		func(c *call) ir.Expr { return c.call("$arrays_overlap", c.twoSets()...) })
}

// insertPosition returns the second argument of array_insert, with -1 for the place after the last element.
func (c *call) insertPosition() ir.Expr {
	if !c.binder.Dialect.InsertBeforeNegativeIndex {
		return c.smallIndex(1)
	}
	return c.let(c.smallIndex(1), func(position ir.Expr) ir.Expr {
		return c.ifElse(c.compare(ir.Less, position, ir.Int(0)), c.catchingErrors().subtract(position, ir.Int(1)), position)
	})
}

// rearrange is a function whose result has the type of its first argument.
func rearrange(c *call) ir.Expr { return c.callAs(c.typeOf(0), "$"+c.Name, c.Args...) }

func (c *call) newArray(elements ...ir.Expr) ir.Expr {
	elements = slices.Clone(elements)
	t := c.widen(elements, "DATA_DIFF_TYPES")
	return c.callAs(types.Array(t, anyNullable(elements...)), "$array", elements...)
}

func (c *call) zip(arrays ...ir.Expr) ir.Expr {
	fields := make([]types.Field, len(arrays))
	for i, array := range arrays {
		fields[i] = types.Field{Name: strconv.Itoa(i), Type: array.Type().Elem, Nullable: true}
	}
	return c.callAs(types.Array(types.Struct(fields...), false), "$arrays_zip", arrays...)
}

func concatenate(c *call) ir.Expr {
	isArray := func(e ir.Expr) bool { return e.Type().Kind == types.ArrayKind }
	if !slices.ContainsFunc(c.Args, isArray) {
		return c.call("concat", c.textOrBytes(0, c.binder.Dialect.ConcatBinaryAsString)...)
	}
	if slices.ContainsFunc(c.Args, func(e ir.Expr) bool { return !isArray(e) }) {
		check(coerce.ErrDifferentTypes(c.Name, c.Args))
	}
	arrays := slices.Clone(c.Args)
	return c.callAs(c.widen(arrays, "DATA_DIFF_TYPES"), "$array_concat", arrays...)
}

// tightest returns the type in which collection functions make two elements meet, or nil.
func (c *call) tightest(a, b *types.Type) *types.Type {
	return keepFloat(c.coercion().Tightest(a, b), a, b)
}

// loosest is tightest, but may also make a new decimal type.
func (c *call) loosest(a, b *types.Type) *types.Type {
	return keepFloat(c.coercion().WiderWithoutStrings(a, b), a, b)
}

// keepFloat returns common, but FLOAT for a FLOAT and an integer: Spark's collections keep this rule from before ANSI mode.
func keepFloat(common, a, b *types.Type) *types.Type {
	if a.Kind == types.FloatKind && b.IsIntegral() || a.IsIntegral() && b.Kind == types.FloatKind {
		return types.Float
	}
	return common
}

// arrayAndElement returns the first argument, an array, and the i-th, with one type of element.
func (c *call) arrayAndElement(i int, meet func(a, b *types.Type) *types.Type) (array, element ir.Expr) {
	t := c.ofKind(0, types.ArrayKind)
	common := c.met(meet(t.Elem, c.typeOf(i)), t, c.typeOf(i), "ARRAY_FUNCTION_DIFF_TYPES")
	return c.withElements(c.Args[0], common), c.cast(c.Args[i], common)
}

// arrayAndSought is arrayAndElement for a function that compares them.
func (c *call) arrayAndSought(meet func(a, b *types.Type) *types.Type) (array, element ir.Expr) {
	array, element = c.arrayAndElement(1, meet)
	check(coerce.CheckOrderable(c.Span, c.Name, element.Type()))
	return array, element
}

// twoSets returns both arguments as arrays of one type of element.
func (c *call) twoSets() []ir.Expr {
	left, right := c.typeOf(0), c.typeOf(1)
	var common *types.Type
	if left.Kind == types.ArrayKind && right.Kind == types.ArrayKind {
		common = c.tightest(left.Elem, right.Elem)
	}
	check(coerce.CheckOrderable(c.Span, c.Name, c.met(common, left, right, "BINARY_ARRAY_DIFF_TYPES")))
	return []ir.Expr{c.withElements(c.Args[0], common), c.withElements(c.Args[1], common)}
}

// withElements converts the elements of an array.
func (c *call) withElements(array ir.Expr, elem *types.Type) ir.Expr {
	return c.cast(array, types.Array(elem, array.Type().ElemNullable))
}

// setOperation is a function of two sets. nullable tells from which of them may hold a NULL whether its result may.
func setOperation(nullable func(left, right bool) bool) func(*call) ir.Expr {
	return func(c *call) ir.Expr {
		sets := c.twoSets()
		elem := c.tightest(c.typeOf(0).Elem, c.typeOf(1).Elem)
		return c.callAs(types.Array(elem, nullable(c.typeOf(0).ElemNullable, c.typeOf(1).ElemNullable)), "$"+c.Name, sets...)
	}
}

func sequence(c *call) ir.Expr {
	args, stepped := slices.Clone(c.Args), len(c.Args) == 3
	sameType := args
	if stepped && (c.typeOf(2).IsInterval() || c.typeOf(2).Kind == types.CalendarKind) {
		sameType = args[:2]
	}
	t := c.widen(sameType, "SEQUENCE_WRONG_INPUT_TYPES")
	var name string
	var up, down ir.Expr
	switch day := datetime.UnitLength(types.Day); {
	case t.IsIntegral() && len(sameType) == len(args):
		name, up, down = "$sequence", ir.BigInt(1), ir.BigInt(-1)
	case t.IsDatetime() && len(sameType) == 2:
		name, up, down = "$time_sequence", ir.Constant(types.DayTime, day), ir.Constant(types.DayTime, -day)
	default:
		c.fail("DATATYPE_MISMATCH.SEQUENCE_WRONG_INPUT_TYPES",
			"sequence takes integers, or two dates or timestamps and an interval as its step")
	}
	if stepped {
		return c.callAs(types.Array(t, false), name, args...)
	}
	return c.let(args[0], func(start ir.Expr) ir.Expr {
		return c.let(args[1], func(stop ir.Expr) ir.Expr {
			return c.callAs(types.Array(t, false), name, start, stop, c.ifElse(c.compare(ir.LessOrEqual, start, stop), up, down))
		})
	})
}
