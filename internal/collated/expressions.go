package collated

import (
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/base/collations"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// indifferent are the functions that only move or print their arguments, so that a collation means nothing to them.
// As in Spark, hash and xxhash64 go by the bytes.
var indifferent = strings.Fields(`$array $struct $array_repeat $arrays_zip $array_concat $flatten $array_reverse $slice
	$array_insert $array_compact $array_size $map_size $get $index $element_at $try_element_at $pluck $shuffle $shuffle_seeded
	$map_keys $map_values $map_entries $hash $xxhash64 $require $to_json $to_csv $to_variant $format_string`)

// expr rewrites one node, whose operands have been rewritten. Aggregates are left to their operator.
func (r *rewriter) expr(e ir.Expr) ir.Expr {
	switch e := e.(type) {
	case *ir.Compare, *ir.In:
		return tree.MapChildren(e, r.key)
	case *ir.Subquery:
		return r.subquery(e)
	case *ir.Call:
		return r.scalarCall(e)
	default:
		return e
	}
}

func (r *rewriter) subquery(e *ir.Subquery) ir.Expr {
	plan := r.plan(e.Plan)
	if !slices.ContainsFunc(e.Values, isCollated) {
		return e.WithPlan(plan)
	}
	keys := &ir.Project{Input: plan}
	for _, column := range plan.Output() {
		keys.Items = append(keys.Items, ir.Define(column.Name, r.key(column)))
	}
	return e.WithPlan(keys).WithChildren(r.keys(e.Values))
}

func (r *rewriter) scalarCall(call *ir.Call) ir.Expr {
	name := call.Func.Name
	switch {
	case isUsers(call.Func):
		return call // a Go function sees plain strings
	case name == ir.Collate, name == ir.WithCollation:
		return &ir.Cast{Span: call.Span, Input: call.Args[0], T: call.T}
	case !slices.ContainsFunc(call.Args, isCollated), slices.Contains(indifferent, name):
		return call
	}
	switch name {
	case ir.CollationKeys:
		return r.key(call.Args[0])
	case ir.ArrayContains, ir.ArrayPosition, ir.InSet, "$arrays_overlap":
		return call.WithChildren(r.keys(call.Args))
	case "$greater_value", "$lesser_value":
		return r.pickOfTwo(call)
	case "$array_min", "$array_max":
		return let(call.Args[0], func(array ir.Expr) ir.Expr {
			return r.restoreOne(r.onKeys(call, array), array)
		})
	case "$array_distinct", "$array_except", "$array_intersect", "$array_remove", "$array_sort", "$sort_array":
		return let(call.Args[0], func(array ir.Expr) ir.Expr {
			return r.restore(call.T, r.onKeys(call, array, call.Args[1:]...), array)
		})
	case "$array_union":
		return let(r.call(call.T, "$array_concat", call.Args...), func(both ir.Expr) ir.Expr {
			return r.restore(call.T, r.call(collations.KeyType(call.T), "$array_distinct", r.key(both)), both)
		})
	case ir.Lookup:
		return call.WithChildren([]ir.Expr{r.keyOfMapKeys(call.Args[0]), r.key(call.Args[1])})
	case "$map", "$map_from_arrays", "$map_from_entries", "$map_concat":
		return r.withDistinctKeys(call)
	case "$last_wins_map", "$last_wins_map_from_arrays", "$last_wins_map_from_entries", "$last_wins_map_concat":
		if call.T.Key.HasCollation() {
			r.fail(call.Span, sqlerr.New("UNSUPPORTED_FEATURE.COLLATIONS_IN_MAP_KEYS",
				"with spark.sql.mapKeyDedupPolicy=LAST_WIN, the keys of a map cannot have a collation"))
		}
		return call
	case "$map_align":
		return r.alignMaps(call)
	case "$listagg":
		return r.listagg(call)
	default:
		r.refuse(call.Span, call.Func, call.Args)
		return call
	}
}

func isUsers(function *ir.Function) bool { return function.Exact != nil || function.Go.Closure != nil }

// onKeys returns the same function of the keys of these arguments.
func (r *rewriter) onKeys(call *ir.Call, first ir.Expr, rest ...ir.Expr) ir.Expr {
	args := r.keys(append([]ir.Expr{first}, rest...))
	return &ir.Call{Span: call.Span, Func: call.Func, Args: args, T: collations.KeyType(call.T), Mode: call.Mode}
}

// restore returns the elements of originals that an array of keys stands for.
func (r *rewriter) restore(t *types.Type, keys, originals ir.Expr) ir.Expr {
	return r.call(t, "$collation_restore", keys, originals)
}

// restoreOne returns the first element of originals that has a key.
func (r *rewriter) restoreOne(key, originals ir.Expr) ir.Expr {
	element := originals.Type().Elem
	keys := r.call(types.Array(key.Type(), true), "$array", key)
	return r.call(element, ir.Get, r.restore(types.Array(element, true), keys, originals), ir.BigInt(0))
}

// pickOfTwo is a step of greatest or least, which keep the first of equal values.
func (r *rewriter) pickOfTwo(call *ir.Call) ir.Expr {
	return let(call.Args[0], func(first ir.Expr) ir.Expr {
		return let(call.Args[1], func(second ir.Expr) ir.Expr {
			beats := &ir.Compare{Span: call.Span, Op: ir.Less, Left: r.key(second), Right: r.key(first)}
			if call.Func.Name == "$greater_value" {
				beats.Op = ir.Greater
			}
			return &ir.Case{Span: call.Span, Whens: []ir.When{{Cond: ir.AnyOf(&ir.IsNull{Input: first}, beats), Then: second}}, Else: first}
		})
	})
}

// keyOfMapKeys leaves the values of a map as they are.
func (r *rewriter) keyOfMapKeys(entries ir.Expr) ir.Expr {
	t := entries.Type()
	return r.keyAs(entries, types.Map(collations.KeyType(t.Key), t.Elem, t.ElemNullable))
}

func (r *rewriter) withDistinctKeys(call *ir.Call) ir.Expr {
	if !call.T.Key.HasCollation() {
		return call
	}
	return let(call, func(entries ir.Expr) ir.Expr {
		check := r.function("$collation_check_map")
		return &ir.Call{Span: call.Span, Func: check, Args: []ir.Expr{entries, r.keyOfMapKeys(entries)}, T: call.T}
	})
}

// alignMaps first gives each key of the right map the spelling that it has in the left one.
func (r *rewriter) alignMaps(call *ir.Call) ir.Expr {
	t := call.Args[1].Type()
	if !t.Key.HasCollation() {
		return call
	}
	keys := types.Array(t.Key, false)
	return let(call.Args[0], func(left ir.Expr) ir.Expr {
		return let(call.Args[1], func(right ir.Expr) ir.Expr {
			rightKeys := func() ir.Expr { return r.call(keys, ir.MapKeys, right) }
			spellings := r.call(keys, "$array_concat", r.call(keys, ir.MapKeys, left), rightKeys())
			values := r.call(types.Array(t.Elem, t.ElemNullable), ir.MapValues, right)
			respelled := r.call(t, "$map_from_arrays", r.restore(keys, r.key(rightKeys()), spellings), values)
			return call.WithChildren([]ir.Expr{left, respelled})
		})
	})
}

// listagg has structs of a text and of what the texts are sorted by.
func (r *rewriter) listagg(call *ir.Call) ir.Expr {
	rows := call.Args[0].Type()
	row := collations.KeyType(rows.Elem)
	row.Fields[0] = rows.Elem.Fields[0]
	args := slices.Clone(call.Args)
	args[0] = r.keyAs(args[0], types.Array(row, rows.ElemNullable))
	return call.WithChildren(args)
}
