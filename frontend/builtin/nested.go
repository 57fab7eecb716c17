package builtin

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Structs, and what arrays and maps have in common.
func init() {
	// The analyzer names the fields of struct and arrays_zip, since only it knows what the query calls a column.
	define("struct(fields ...any)", "Returns a struct of its arguments. A column or a field keeps its name; others are col1, col2...",
		func(c *call) ir.Expr {
			names := make([]string, len(c.Args))
			for i := range names {
				names[i] = fmt.Sprint("col", i+1)
			}
			return c.newStruct(names, c.Args...)
		})
	define("named_struct(names_and_values ...any)", "Returns a struct from field names and values in turn.", namedStruct)
	define("size|cardinality(collection any)", "Returns the number of elements of an array, or of entries of a map.", size)
	define("element_at(collection any, key any)",
		"Returns an array's element at key, counting from 1 or back from -1; or a map's value for key, or NULL if it has none.",
		elementAt)
	define("try_element_at(collection any, key any)", "Is element_at, but returns NULL for an index outside the array.", elementAt)
	define("$subscript(base any, key any)", "Is base[key].", subscript)
}

func namedStruct(c *call) ir.Expr {
	keys, values := c.pairs()
	names := make([]string, len(keys))
	for i, key := range keys {
		if key.Type().Kind != types.StringKind || !ir.IsConstant(key) {
			c.fail("DATATYPE_MISMATCH.CREATE_NAMED_STRUCT_WITHOUT_FOLDABLE_STRING",
				"argument %d of named_struct is a field's name, so it must be a constant STRING", 2*i+1)
		}
		names[i] = c.constantString(2 * i)
	}
	return c.newStruct(names, values...)
}

func size(c *call) ir.Expr {
	var count ir.Expr = ir.Null(types.Int)
	if c.typeOf(0).Kind != types.NullKind {
		count = c.call("$"+c.collection(0).Kind.String()+"_size", c.Args[0])
	}
	if c.isLegacy() && !c.binder.Dialect.SizeOfNullIsNull {
		return c.coalesce(count, ir.Int(-1))
	}
	return count
}

func elementAt(c *call) ir.Expr {
	t := c.collection(0)
	if t.Kind == types.ArrayKind && c.isLegacy() {
		return c.callAs(t.Elem, ir.TryElementAt, c.Args[0], c.smallIndex(1))
	}
	if t.Kind == types.ArrayKind {
		return c.callAs(t.Elem, "$"+c.Name, c.Args[0], c.smallIndex(1))
	}
	entries, key := c.mapAndKey()
	return c.callAs(t.Elem, "$lookup", entries, key)
}

func subscript(c *call) ir.Expr {
	c.Name = "[]"
	base, t, key := c.Args[0], c.typeOf(0), c.typeOf(1)
	_, isLiteral := c.Args[1].(*ir.Literal)
	named := isLiteral && key.Kind == types.StringKind && !ir.IsNullLiteral(c.Args[1])
	switch {
	case t.Kind == types.StructKind && named:
		return &ir.GetField{Span: c.Span, Input: base, Index: c.fieldIndex(t, c.constantString(1))}
	case t.Kind == types.StructKind:
		return c.fail("INVALID_EXTRACT_FIELD_TYPE", "the name of a struct's field must be a string literal")
	case t.Kind == types.MapKind:
		return c.callAs(t.Elem, "$lookup", base, c.arg(1, t.Key))
	case t.Kind != types.ArrayKind:
		return c.fail("INVALID_EXTRACT_BASE_FIELD_TYPE", "only a struct, an array or a map has parts, not %s", t.SQL())
	case t.Elem.Kind == types.StructKind && named:
		return c.pluck(base, c.fieldIndex(t.Elem, c.constantString(1)))
	case !key.IsIntegral() && key.Kind != types.NullKind:
		return c.wrongType(1, "an integer")
	case c.isLegacy():
		return c.callAs(t.Elem, ir.Get, base, c.cast(c.Args[1], types.Int))
	default:
		return c.callAs(t.Elem, "$index", base, c.Args[1])
	}
}

// fieldIndex finds the one field of t that has the name.
func (c *call) fieldIndex(t *types.Type, name string) int {
	matches := func(f types.Field) bool { return c.binder.Dialect.SameName(f.Name, name) }
	i := slices.IndexFunc(t.Fields, matches)
	if i < 0 {
		c.fail("FIELD_NOT_FOUND", "no field named `%s` in %s", name, t.SQL())
	}
	if slices.ContainsFunc(t.Fields[i+1:], matches) {
		c.fail("AMBIGUOUS_REFERENCE_TO_FIELDS", "several fields are named `%s` in %s", name, t.SQL())
	}
	return i
}

// pluck returns the i-th field of each of an array of structs.
func (c *call) pluck(structs ir.Expr, i int) ir.Expr {
	t := structs.Type()
	field := t.Elem.Fields[i]
	return c.callAs(types.Array(field.Type, t.ElemNullable || field.Nullable), "$pluck", structs, ir.Int(int32(i)))
}

func (c *call) newStruct(names []string, values ...ir.Expr) ir.Expr {
	fields := make([]types.Field, len(values))
	for i, v := range values {
		fields[i] = types.Field{Name: names[i], Type: v.Type(), Nullable: anyNullable(v)}
	}
	return c.callAs(types.Struct(fields...), "$struct", values...)
}

// WrittenMembers returns the members of a struct or an array that the query spells out, and nothing for any other value.
func WrittenMembers(e ir.Expr) []ir.Expr {
	if call, ok := e.(*ir.Call); ok && (call.Func.Name == "$struct" || call.Func.Name == "$array") {
		return call.Args
	}
	return nil
}

// anyNullable reports whether one of exprs may be NULL. Any that reads a column may, even coalesce(a, 0):
// it could be a key of ROLLUP, which the analyzer replaces once the call is bound.
func anyNullable(exprs ...ir.Expr) bool {
	return slices.ContainsFunc(exprs, func(e ir.Expr) bool { return ir.Nullable(e, nil) || len(ir.Uses(e)) > 0 })
}

// pairs splits arguments that are keys and values in turn.
func (c *call) pairs() (keys, values []ir.Expr) {
	if len(c.Args)%2 != 0 {
		c.wrongCount("an even number of")
	}
	for pair := range slices.Chunk(c.Args, 2) {
		keys, values = append(keys, pair[0]), append(values, pair[1])
	}
	return keys, values
}

// ofKind returns the type of the i-th argument, which must have one of the kinds. An untyped NULL has none.
func (c *call) ofKind(i int, kinds ...types.Kind) *types.Type {
	if !slices.Contains(kinds, c.typeOf(i).Kind) {
		names := make([]string, len(kinds))
		for k, kind := range kinds {
			names[k] = strings.ToUpper(kind.String())
		}
		c.wrongType(i, strings.Join(names, " or "))
	}
	return c.typeOf(i)
}

// ofKindOrNull refuses the i-th argument unless it has the kind, or is an untyped NULL.
func (c *call) ofKindOrNull(i int, kind types.Kind) {
	if c.typeOf(i).Kind != types.NullKind {
		c.ofKind(i, kind)
	}
}

func (c *call) collection(i int) *types.Type { return c.ofKind(i, types.ArrayKind, types.MapKind) }

// smallIndex returns the i-th argument as an INT. Spark widens an integer here, but converts nothing else.
func (c *call) smallIndex(i int) ir.Expr {
	if t := c.typeOf(i); !t.IsIntegral() || t.Kind == types.BigIntKind {
		c.wrongType(i, "INT")
	}
	return c.cast(c.Args[i], types.Int)
}

// met returns common, the type in which a and b meet, or refuses the call with a subclass of DATATYPE_MISMATCH.
func (c *call) met(common, a, b *types.Type, subclass sqlerr.Class) *types.Type {
	if common == nil {
		c.fail("DATATYPE_MISMATCH."+subclass, "%s cannot mix %s with %s", c.Name, a.SQL(), b.SQL())
	}
	return common
}

// widen converts exprs to the type in which they meet, and returns it.
func (c *call) widen(exprs []ir.Expr, subclass sqlerr.Class) *types.Type {
	common := types.Null
	for _, e := range exprs {
		common = c.met(c.coercion().Wider(common, e.Type()), common, e.Type(), subclass)
	}
	for i, e := range exprs {
		exprs[i] = c.cast(e, common)
	}
	return common
}

// refuseUntypedNull refuses the call if an argument is a NULL with no type.
func (c *call) refuseUntypedNull() {
	if slices.ContainsFunc(c.Args, func(arg ir.Expr) bool { return arg.Type().Kind == types.NullKind }) {
		c.fail("DATATYPE_MISMATCH.NULL_TYPE", "%s cannot take a NULL that has no type", c.Name)
	}
}
