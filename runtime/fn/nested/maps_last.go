package nested

import (
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// The forms that the makers of maps have under spark.sql.mapKeyDedupPolicy=LAST_WIN.

// LastWinsMap is [Map] that keeps the last value of a key.
//
//sql:func $last_wins_map(cells ...any) ?
func LastWinsMap(cx *fn.Context, t *types.Type, cells ...value.Cell) (value.List, error) {
	return generateLastWins(cx, t, len(cells)/2, func(i int) (k, v value.Cell) { return cells[2*i], cells[2*i+1] })
}

// LastWinsMapFromArrays is [MapFromArrays] that keeps the last value of a key.
//
//sql:func $last_wins_map_from_arrays(keys any, values any) ?
func LastWinsMapFromArrays(cx *fn.Context, t *types.Type, keys, values value.List) (value.List, error) {
	if keys.Len() != values.Len() {
		return "", errUnpaired(keys, values)
	}
	return generateLastWins(cx, t, keys.Len(), func(i int) (k, v value.Cell) { return keys.At(i), values.At(i) })
}

// LastWinsMapFromEntries is [MapFromEntries] that keeps the last value of a key.
//
//sql:func $last_wins_map_from_entries(pairs any) ?
func LastWinsMapFromEntries(cx *fn.Context, t *types.Type, pairs value.List) (value.List, bool, error) {
	if hasNull(pairs) {
		return "", false, nil
	}
	entries, err := generateLastWins(cx, t, pairs.Len(), func(i int) (k, v value.Cell) { return pairAt(pairs, i) })
	return entries, true, err
}

// LastWinsMapConcat is [MapConcat] that keeps the last value of a key.
//
//sql:func $last_wins_map_concat(maps ...any) ?
func LastWinsMapConcat(cx *fn.Context, t *types.Type, maps ...value.List) (value.List, error) {
	all := Concat(cx, maps...)
	return generateLastWins(cx, t, all.Len()/2, func(i int) (k, v value.Cell) { return all.At(2 * i), all.At(2*i + 1) })
}

// generateLastWins is [generateMap] in which a key stays where it first stood, and has the value that it last had.
func generateLastWins(cx *fn.Context, t *types.Type, n int, entry func(i int) (k, v value.Cell)) (value.List, error) {
	var seen cellSet
	cells := make([]value.Cell, 0, 2*shortList)
	for i := range n {
		k, v := entry(i)
		if k.Null {
			return "", errNullKey(i)
		}
		k.V = value.Normalize(&cx.Arena, k.V, t.Key)
		if seen.add(cx, k) {
			cells = append(cells, k, v)
		} else {
			cells[2*seen.index(k)+1] = v
		}
	}
	return generate(cx, len(cells), func(i int) value.Cell { return cells[i] }), nil
}
