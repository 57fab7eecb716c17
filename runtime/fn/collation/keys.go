package collation

import (
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Same returns v. Under its first name it marks a COLLATE of the query's, and under its second one that the analyzer added.
//
//sql:func $collate(v any) ?
//sql:func $with_collation(v any) ?
func Same(v value.Packed) value.Packed { return v }

// Key returns bytes that compare as str does under the collation.
//
//sql:func $collation_key(collation string, str string) binary
func Key(cx *fn.Context, collation, str string) string { return collatorOf(cx, collation).key(cx, str) }

// Keys returns a nested value with a key in place of each collated string for which the type of the result has BINARY.
//
//sql:func $collation_keys(v any) ?
func Keys(cx *fn.Context, to *types.Type, v value.Packed, from *types.Type) value.Packed {
	switch {
	case from.IsCollated() && to.Kind == types.BinaryKind:
		return value.Packed(Key(cx, from.Collation, string(v)))
	case !from.IsNested() || !from.HasCollation():
		return v
	}
	keys := cx.NewList()
	for i, member := range value.List(v).All() {
		cx.Progress(i)
		if !member.Null {
			member.V = Keys(cx, to.Member(i), member.V, from.Member(i))
		}
		keys.Add(member)
	}
	return value.Packed(cx.KeepList(&keys))
}

// identity returns text that is the same for equal keys. That of a NULL is empty.
func identity(cx *fn.Context, key value.Cell, t *types.Type) string {
	if key.Null {
		return ""
	}
	return "=" + string(value.Normalize(&cx.Arena, key.V, t))
}

// Restore undoes [Keys] for an array of keys that were picked from those of originals.
// The n-th use of a key stands for the n-th original that has it, so that a stable sort stays stable.
//
//sql:func $collation_restore(picked any, originals any) ?
func Restore(cx *fn.Context, picked value.List, keyType *types.Type, originals value.List, originalType *types.Type) value.List {
	places := map[string][]int{}
	for i, key := range value.List(Keys(cx, keyType, value.Packed(originals), originalType)).All() {
		id := identity(cx, key, keyType.Elem)
		places[id] = append(places[id], i)
	}
	restored := cx.NewList()
	for _, key := range picked.All() {
		if key.Null {
			restored.Add(key)
			continue
		}
		id := identity(cx, key, keyType.Elem)
		restored.Add(originals.At(places[id][0]))
		places[id] = places[id][1:]
	}
	return cx.KeepList(&restored)
}

// CheckMapKeys returns a map, unless two of its keys are equal under their collation. keyed is [Keys] of it.
//
//sql:func $collation_check_map(entries T, keyed any) T
func CheckMapKeys(cx *fn.Context, entries, keyed value.List, keyedType *types.Type) (value.List, error) {
	seen := map[string]int{}
	for i := range keyed.Len() / 2 {
		id := identity(cx, keyed.At(2*i), keyedType.Key)
		if earlier, repeated := seen[id]; repeated {
			return "", sqlerr.New("DUPLICATED_MAP_KEY", "entries %d and %d of a map have the same key under its collation", earlier+1, i+1)
		}
		seen[id] = i
	}
	return entries, nil
}
