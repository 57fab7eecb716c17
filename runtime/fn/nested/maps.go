package nested

import (
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Map returns the map of its arguments, which are keys and values in turn.
//
//sql:func $map(cells ...any) ?
func Map(cx *fn.Context, t *types.Type, cells ...value.Cell) (value.List, error) {
	return generateMap(cx, t, len(cells)/2, func(i int) (k, v value.Cell) { return cells[2*i], cells[2*i+1] })
}

// MapFromArrays returns the map that pairs each of keys with one of values.
//
//sql:func $map_from_arrays(keys any, values any) ?
func MapFromArrays(cx *fn.Context, t *types.Type, keys, values value.List) (value.List, error) {
	if keys.Len() != values.Len() {
		return "", errUnpaired(keys, values)
	}
	return generateMap(cx, t, keys.Len(), func(i int) (k, v value.Cell) { return keys.At(i), values.At(i) })
}

// MapFromEntries returns the map of an array of pairs, or NULL if a pair is NULL.
// A pair is a struct, or an array that may lack the value.
//
//sql:func $map_from_entries(pairs any) ?
func MapFromEntries(cx *fn.Context, t *types.Type, pairs value.List) (value.List, bool, error) {
	if hasNull(pairs) {
		return "", false, nil
	}
	entries, err := generateMap(cx, t, pairs.Len(), func(i int) (k, v value.Cell) { return pairAt(pairs, i) })
	return entries, true, err
}

func pairAt(pairs value.List, i int) (k, v value.Cell) {
	pair := value.List(pairs.At(i).V)
	return pair.At(0), atOrNull(pair, 1)
}

// MapConcat returns the entries of all the maps.
//
//sql:func $map_concat(maps ...any) ?
func MapConcat(cx *fn.Context, t *types.Type, maps ...value.List) (value.List, error) {
	all := Concat(cx, maps...)
	return generateMap(cx, t, all.Len()/2, func(i int) (k, v value.Cell) { return all.At(2 * i), all.At(2*i + 1) })
}

// Keys returns the keys of a map.
//
//sql:func $map_keys(entries any) ?
func Keys(cx *fn.Context, entries value.List) value.List { return everyOther(cx, entries, 0) }

// Values returns the values of a map.
//
//sql:func $map_values(entries any) ?
func Values(cx *fn.Context, entries value.List) value.List { return everyOther(cx, entries, 1) }

func everyOther(cx *fn.Context, list value.List, first int) value.List {
	half := writerFor(cx, list)
	for i, c := range list.All() {
		if i%2 == first {
			half.Add(c)
		}
	}
	return half.List()
}

// Entries returns a struct of key and value for each entry of a map.
//
//sql:func $map_entries(entries any) ?
func Entries(cx *fn.Context, entries value.List) value.List {
	count := entries.Len() / 2
	pairs := cx.NewListWriter(count, value.Clamp(int64(len(entries))+4*int64(count)))
	for i := range count {
		pairs.AddStruct([]value.Cell{entries.At(2 * i), entries.At(2*i + 1)})
	}
	return pairs.List()
}

// Align returns a struct for each key of either map: the key, its value in left, and its value in right.
//
//sql:func $map_align(left any, right any) ?
func Align(cx *fn.Context, left, right value.List, t *types.Type) value.List {
	var keys cellSet
	rows := make([][3]value.Cell, 0, shortList)
	for side, entries := range [...]value.List{left, right} {
		for at := 0; at < entries.Len(); at += 2 {
			key := value.Some(value.Normalize(&cx.Arena, entries.At(at).V, t.Key))
			if keys.add(cx, key) {
				rows = append(rows, [3]value.Cell{key, value.Null, value.Null})
			}
			if cell := &rows[keys.index(key)][1+side]; cell.Null {
				*cell = entries.At(at + 1)
			}
		}
	}
	return generate(cx, len(rows), func(i int) value.Cell { return value.Some(Pack(cx, rows[i][:]...)) })
}

// generateMap returns the map of entry(0) to entry(n-1), whose keys must be distinct and not NULL.
func generateMap(cx *fn.Context, t *types.Type, n int, entry func(i int) (k, v value.Cell)) (value.List, error) {
	var seen cellSet
	entries := cx.NewList()
	for i := range n {
		k, v := entry(i)
		if k.Null {
			return "", errNullKey(i)
		}
		k.V = value.Normalize(&cx.Arena, k.V, t.Key)
		if !seen.add(cx, k) {
			return "", sqlerr.New("DUPLICATED_MAP_KEY", "entries %d and %d of a map have the same key", seen.index(k)+1, i+1)
		}
		entries.Add(k)
		entries.Add(v)
	}
	return cx.KeepList(&entries), nil
}

func errUnpaired(keys, values value.List) error {
	return sqlerr.New("INVALID_PARAMETER_VALUE.LENGTH", "a map needs as many values as keys, but has %d for %d", values.Len(), keys.Len())
}

func errNullKey(i int) error {
	return sqlerr.New("NULL_MAP_KEY", "the key of entry %d of a map is NULL", i+1)
}
