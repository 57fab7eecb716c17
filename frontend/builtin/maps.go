package builtin

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Making maps. A key that is NULL or repeated is an error.
func init() {
	define("map(keys_and_values ...any)", "Returns a map from keys and values in turn.", func(c *call) ir.Expr {
		keys, values := c.pairs()
		key, elem := c.widen(keys, "CREATE_MAP_KEY_DIFF_TYPES"), c.widen(values, "CREATE_MAP_VALUE_DIFF_TYPES")
		var cells []ir.Expr
		for i := range keys {
			cells = append(cells, keys[i], values[i])
		}
		return c.callAs(c.mapType(key, elem, anyNullable(values...)), "$map", cells...)
	})
	define("map_from_arrays(keys array<any>, values array<any>)", "Returns the map that pairs each of keys with one of values.",
		func(c *call) ir.Expr { return c.mapFromArrays(c.Args[0], c.Args[1]) })
	define("map_from_entries(pairs any)", "Returns the map of an array of structs of key and value, or NULL if a struct is NULL.",
		func(c *call) ir.Expr {
			t := c.typeOf(0)
			if t.Kind != types.ArrayKind || len(t.Elem.Fields) != 2 {
				c.wrongType(0, "an ARRAY of structs with two fields")
			}
			key, elem := t.Elem.Fields[0], t.Elem.Fields[1]
			return c.callAs(c.mapType(key.Type, elem.Type, elem.Nullable), "$map_from_entries", c.Args[0])
		})
	define("map_concat(maps ...any)", "Returns the entries of all the maps.", mapConcat)
	define("str_to_map(text string, pair_delimiter string = ',', key_value_delimiter string = ':')",
		"Returns the map that text spells. Both delimiters are regular expressions.", func(c *call) ir.Expr {
			pairs := c.transform(c.bind("split", c.Args[0], c.Args[1]), func(pair ir.Expr) ir.Expr {
				return c.bind("split", pair, c.Args[2], ir.Int(2))
			})
			return c.callAs(types.Map(types.String, types.String, true), "$map_from_entries", pairs)
		})
}

// Reading maps.
func init() {
	define("map_keys(entries map<any, any>)", "Returns the keys of a map.", func(c *call) ir.Expr { return c.mapKeys(c.Args[0]) })
	define("map_values(entries map<any, any>)", "Returns the values of a map.",
		func(c *call) ir.Expr { return c.mapValues(c.Args[0]) })
	define("map_entries(entries map<any, any>)", "Returns a struct of key and value for each entry of a map.",
		func(c *call) ir.Expr { return c.mapEntries(c.Args[0]) })
	define("map_contains_key(entries any, key any)", "Returns true if a map has key.", func(c *call) ir.Expr {
		c.refuseUntypedNull()
		t := c.ofKind(0, types.MapKind)
		key := c.met(c.loosest(t.Key, c.typeOf(1)), t, c.typeOf(1), "MAP_FUNCTION_DIFF_TYPES")
		return c.bind("array_contains", c.mapKeys(c.Args[0]), c.cast(c.Args[1], key))
	})
}

func mapConcat(c *call) ir.Expr {
	if len(c.Args) == 0 {
		return c.callAs(types.Map(types.String, types.String, false), "$map")
	}
	for i := range c.Args {
		if t := c.typeOf(i); t.Kind != types.MapKind {
			c.fail("DATATYPE_MISMATCH.MAP_CONCAT_DIFF_TYPES", "argument %d of map_concat must be MAP, not %s", i+1, t.SQL())
		}
	}
	maps := slices.Clone(c.Args)
	return c.callAs(c.widen(maps, "DATA_DIFF_TYPES"), "$map_concat", maps...)
}

func (c *call) mapType(key, elem *types.Type, nullable bool) *types.Type {
	if key.Contains(hasKind(types.MapKind)) || key.Contains(hasKind(types.VariantKind)) {
		c.fail("DATATYPE_MISMATCH.INVALID_MAP_KEY_TYPE", "the key of a map cannot be or hold a map or a VARIANT, as %s does", key.SQL())
	}
	return types.Map(key, elem, nullable)
}

// mapAndKey returns the first argument, a map, and the second, with one type of key.
func (c *call) mapAndKey() (entries, key ir.Expr) {
	t := c.typeOf(0)
	common := c.met(c.tightest(t.Key, c.typeOf(1)), t, c.typeOf(1), "MAP_FUNCTION_DIFF_TYPES")
	return c.withKeys(c.Args[0], common), c.cast(c.Args[1], common)
}

// withKeys converts the keys of a map.
func (c *call) withKeys(entries ir.Expr, key *types.Type) ir.Expr {
	return c.cast(entries, types.Map(key, entries.Type().Elem, entries.Type().ElemNullable))
}

func (c *call) mapFromArrays(keys, values ir.Expr) ir.Expr {
	t := c.mapType(keys.Type().Elem, values.Type().Elem, values.Type().ElemNullable)
	return c.callAs(t, "$map_from_arrays", keys, values)
}

func (c *call) mapKeys(entries ir.Expr) ir.Expr {
	return c.callAs(types.Array(entries.Type().Key, false), "$map_keys", entries)
}

func (c *call) mapValues(entries ir.Expr) ir.Expr {
	return c.callAs(types.Array(entries.Type().Elem, entries.Type().ElemNullable), "$map_values", entries)
}

func (c *call) mapEntries(entries ir.Expr) ir.Expr {
	t := entries.Type()
	entry := types.Struct(types.Field{Name: "key", Type: t.Key}, types.Field{Name: "value", Type: t.Elem, Nullable: t.ElemNullable})
	return c.callAs(types.Array(entry, false), "$map_entries", entries)
}
