package builtin

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/internal/coerce"
	"github.com/sqlc-go/sqlc-go/frontend/parser"
	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	"github.com/sqlc-go/sqlc-go/internal/base/textfmt/csv"
	"github.com/sqlc-go/sqlc-go/internal/base/textfmt/json"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// JSON.
func init() {
	define("from_json(json any, schema any, options? any)",
		"Reads json as a struct, an array, a map or a VARIANT. What is malformed is NULL, unless the option mode is FAILFAST.", fromJSON)
	define("to_json(value any, options? any)", "Returns a struct, an array, a map or a VARIANT as JSON.", func(c *call) ir.Expr {
		options := c.formatOptions(1)
		must(json.NewEncoder(readOptions(options)))
		if c.typeOf(0).Kind != types.NullKind {
			c.checkJSONRoot(c.typeOf(0))
		}
		return c.call("$to_json", c.Args[0], options)
	})
	define("schema_of_json(json any, options? any)", "Returns the type of a constant JSON text, in DDL.", schemaOfText)
	define("get_json_object(json any, path any)",
		"Returns what path matches in json, or NULL. A path is $ and then steps: .name, ['name'], [0] or [*].", queryJSON)
	define("json_array_length(json any)", "Returns the number of elements of a JSON array, or NULL if json is not one.", queryJSON)
	define("json_object_keys(json any)", "Returns the names in a JSON object, or NULL if json is not one.", queryJSON)
	define("json_tuple(json any, name any, names ...any) +generator",
		"Yields one row of the named members of a JSON object, as strings, in columns c0, c1...", jsonTuple)
}

// CSV.
func init() {
	define("from_csv(line any, schema any, options? any)",
		"Reads a line of CSV as a struct. What is malformed is NULL, unless the option mode is FAILFAST.", fromCSV)
	define("to_csv(row any, options? any)", "Returns a struct as a line of CSV.", func(c *call) ir.Expr {
		options := c.formatOptions(1)
		must(csv.NewEncoder(readOptions(options)))
		if c.typeOf(0).Kind == types.NullKind {
			return ir.Null(types.String)
		}
		if t := c.typeOf(0); t.Kind != types.StructKind || t.Contains(coerce.IsVariant) {
			c.fail("DATATYPE_MISMATCH.UNSUPPORTED_INPUT_TYPE", "to_csv takes a struct with no VARIANT in it, not %s", t.SQL())
		}
		return c.call("$to_csv", c.Args[0], options)
	})
	define("schema_of_csv(line any, options? any)", "Returns the type of a constant line of CSV, in DDL.", schemaOfText)
}

func fromJSON(c *call) ir.Expr {
	t, options := c.schemaAndOptions()
	c.ofKindOrNull(0, types.StringKind)
	c.checkJSONRoot(t)
	if t.Contains(func(t *types.Type) bool { return t.Kind == types.MapKind && t.Key.Kind != types.StringKind }) {
		c.fail("DATATYPE_MISMATCH.INVALID_JSON_MAP_KEY_TYPE", "the keys of a map that is read from JSON must be STRING: %s", t.SQL())
	}
	decoder := must(json.NewDecoder(readOptions(options)))
	c.checkRecovery(decoder.Recovery, t)
	check(decoder.Whole.Check(t.Fields, decoder.Recovery))
	return c.callAs(t, "$from_json", c.Args[0], options)
}

func fromCSV(c *call) ir.Expr {
	t, options := c.schemaAndOptions()
	c.ofKindOrNull(0, types.StringKind)
	if t.Kind != types.StructKind {
		c.fail("INVALID_SCHEMA.NON_STRUCT_TYPE", "the schema of from_csv must be a struct, not %s", t.SQL())
	}
	check(csv.CheckReadable(t))
	decoder := must(csv.NewDecoder(readOptions(options)))
	c.checkRecovery(decoder.Recovery, t)
	check(decoder.Whole.Check(t.Fields, decoder.Recovery))
	return c.callAs(t, "$from_csv", c.Args[0], options)
}

func schemaOfText(c *call) ir.Expr {
	options := c.formatOptions(1)
	c.required(0)
	c.ofKind(0, types.StringKind)
	schema := c.call("$"+c.Name, c.Args[0], options)
	if c.binder.Dialect.TimestampIsNTZ && strings.Contains(string(must(c.binder.Evaluate(schema)).V), "TIMESTAMP") {
		check(ErrInferringNTZ())
	}
	return schema
}

// schemaAndOptions returns the second and third arguments of a function that reads text.
func (c *call) schemaAndOptions() (*types.Type, *ir.Literal) {
	t, options := c.schemaArgument(1), c.formatOptions(2)
	check(CheckPatternOptions(c.binder.Dialect, t, func(option string) bool {
		_, given := readOptions(options).Lookup(option)
		return given
	}))
	return t, options
}

// queryJSON is a function of strings, to which Spark converts no other type.
func queryJSON(c *call) ir.Expr {
	for i := range c.Args {
		c.ofKindOrNull(i, types.StringKind)
	}
	return c.call("$"+c.Name, c.Args...)
}

func jsonTuple(c *call) ir.Expr {
	if slices.ContainsFunc(c.Args, func(arg ir.Expr) bool { return arg.Type().Kind != types.StringKind }) {
		c.fail("DATATYPE_MISMATCH.NON_STRING_TYPE", "every argument of json_tuple must be STRING")
	}
	fields := make([]types.Field, len(c.Args)-1)
	for i := range fields {
		fields[i] = types.Field{Name: fmt.Sprint("c", i), Type: types.String, Nullable: true}
	}
	if names, ok := literalNames(c.Args[1:]); ok {
		return c.yieldFields(c.newArray(c.callAs(types.Struct(fields...), "$json_members", c.Args[0], names)))
	}
	return c.yieldFields(c.newArray(c.callAs(types.Struct(fields...), "$json_tuple", c.Args...)))
}

// literalNames returns the array of args, if each is a literal that is neither NULL nor empty.
func literalNames(args []ir.Expr) (*ir.Literal, bool) {
	var names []value.Cell
	for _, arg := range args {
		name, ok := arg.(*ir.Literal)
		if !ok || name.Null || name.V == "" {
			return nil, false
		}
		names = append(names, name.Cell)
	}
	return &ir.Literal{T: types.Array(types.String, false), Cell: value.Some(value.ListOf(names...))}, true
}

func (c *call) checkJSONRoot(t *types.Type) {
	if !t.IsNested() && t.Kind != types.VariantKind {
		c.fail("DATATYPE_MISMATCH.INVALID_JSON_SCHEMA", "%s converts a struct, an array, a map or a VARIANT, not %s", c.Name, t.SQL())
	}
}

func (c *call) checkRecovery(recovery textfmt.Recovery, t *types.Type) {
	if recovery.Mode == textfmt.DropMalformed {
		c.fail("PARSE_MODE_UNSUPPORTED", "%s cannot drop a row: its mode must be PERMISSIVE or FAILFAST", c.Name)
	}
	check(recovery.Check(t))
}

// schemaArgument returns the type that the i-th argument spells, in DDL or in JSON. Text may lack any member of it.
func (c *call) schemaArgument(i int) *types.Type {
	if c.typeOf(i).Kind != types.StringKind || !ir.IsConstant(c.Args[i]) || c.constant(i).Null {
		c.fail("INVALID_SCHEMA.NON_STRING_LITERAL", "the schema of %s must be a constant STRING", c.Name)
	}
	text, parse := c.constantString(i), parser.Options{Dialect: c.binder.Dialect}.Schema
	if strings.HasPrefix(strings.TrimSpace(text), "{") {
		parse = parser.JSONSchema
	}
	t := must(parse(text))
	if t.Contains(func(t *types.Type) bool { return t.Length > 0 }) {
		c.fail("UNSUPPORTED_CHAR_OR_VARCHAR_AS_STRING", "the schema of %s cannot have CHAR or VARCHAR: use STRING", c.Name)
	}
	return types.WithNullableMembers(t)
}

// formatOptions returns the i-th argument, a constant map of strings, or an empty map if it is left out.
func (c *call) formatOptions(i int) *ir.Literal {
	t := types.Map(types.String, types.String, true)
	switch {
	case i >= len(c.Args):
		return &ir.Literal{T: t, Cell: value.Some(value.ListOf())}
	case c.typeOf(i).Kind != types.MapKind || !ir.IsConstant(c.Args[i]):
		c.fail("INVALID_OPTIONS.NON_MAP_FUNCTION", "the options of %s must be a call of map() on constants", c.Name)
	case !c.typeOf(i).Equal(t):
		c.fail("INVALID_OPTIONS.NON_STRING_TYPE", "the options of %s must be %s, not %s", c.Name, t.SQL(), c.typeOf(i).SQL())
	}
	return c.required(i)
}

func readOptions(entries *ir.Literal) *textfmt.Options {
	return textfmt.OptionsOf(value.List(entries.V))
}
