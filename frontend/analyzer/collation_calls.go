package analyzer

import (
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/builtin"
	"github.com/sqlc-go/sqlc-go/internal/base/collations"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// bindCollated binds a call that has a collated argument.
func (e env) bindCollated(call builtin.Call) ir.Expr {
	if overloads := e.Binder.Functions.Overloads(call.Name); len(overloads) > 0 && (overloads[0].Exact != nil || overloads[0].Go.Closure != nil) {
		return e.bindAsGiven(e.withPlainArguments(call)) // a Go function sees plain strings
	}
	switch {
	case call.Name == "between" && len(call.Args) == 3:
		return e.letWithStrength(call.Args[0], func(x ir.Expr) ir.Expr {
			return ir.AllOf(e.call(call.Span, ">=", x, call.Args[1]), e.call(call.Span, "<=", x, call.Args[2]))
		})
	case call.Name == "decode" && len(call.Args) > 2 && len(call.Args)%2 == 1:
		call.Args = append(slices.Clip(call.Args), ir.Null(types.String)) // the last result must meet the others too
	case call.Name == "collect_set":
		fail(call.Span, "DATATYPE_MISMATCH.UNSUPPORTED_INPUT_TYPE", "collect_set cannot take collated strings; use collect_list(DISTINCT ...)")
	}
	rule, first := collationRuleOf(call), call.Args[0]
	call.Args = slices.Clone(call.Args)
	subjects := e.meetArguments(call, rule)
	if rule.has(compares) {
		checkDeterminate(call.Span, subjects)
	}
	if rule.has(counts) && hasCollation(first) {
		keyOf := func(v ir.Expr) ir.Expr {
			keys := e.Binder.Functions.Overloads(ir.CollationKeys)[0]
			return &ir.Call{Span: call.Span, Func: keys, Args: []ir.Expr{v}, T: collations.KeyType(v.Type())}
		}
		call.Args[0] = keyOf(first)
		if rule.has(skipsEmpty) && isString(first.Type()) {
			call.Args[0] = e.call(call.Span, "nullif", call.Args[0], keyOf(&ir.Literal{T: first.Type(), Cell: ir.String("").Cell}))
		}
	}
	if rule.has(takesText | keeps) {
		return e.bindText(call, rule, collationAmong(subjects))
	}
	bound := e.bindAsGiven(call)
	checkCollationsKept(call, bound)
	if call.Name == "nullif" && first.Type().Contains(isString) {
		return e.withCollations(bound, e.derive(first, first.Type(), nil).applyTo(bound.Type()))
	}
	return bound
}

// letWithStrength is let for a value that may be compared with collated strings.
func (e env) letWithStrength(value ir.Expr, body func(ir.Expr) ir.Expr) ir.Expr {
	return let(value, func(v ir.Expr) ir.Expr {
		if v != value {
			e.standIn(v.(*ir.Column), value)
		}
		return body(v)
	})
}

// meetArguments changes the arguments in place, and returns those whose collation the function goes by.
func (e env) meetArguments(call builtin.Call, rule collationRule) (subjects []ir.Expr) {
	if rule.meets == nil {
		return call.Args[:1]
	}
	for _, positions := range rule.meets(len(call.Args)) {
		subjects = e.meetCollations(call.Span, pick(call.Args, positions)...)
		for i, position := range positions {
			call.Args[position] = subjects[i]
		}
	}
	return subjects
}

// collationAmong returns that of strings, or of arrays of them, that have met.
func collationAmong(subjects []ir.Expr) string {
	for _, subject := range subjects {
		t := subject.Type()
		if t != nil && t.Kind == types.ArrayKind {
			t = t.Elem
		}
		if t != nil && t.IsCollated() {
			return t.Collation
		}
	}
	return ""
}

func (e env) withPlainArguments(call builtin.Call) builtin.Call {
	call.Args = mapSlice(call.Args, func(arg ir.Expr) ir.Expr {
		if !hasCollation(arg) {
			return arg
		}
		return e.withCollations(arg, types.WithoutCollations(arg.Type()))
	})
	return call
}

// bindText binds a function of strings to plain ones, and then has it heed their collation.
func (e env) bindText(call builtin.Call, rule collationRule, collation string) ir.Expr {
	if rule.has(takesText) {
		call = e.withPlainArguments(call)
	}
	bound := e.bindAsGiven(call)
	if collation == "" {
		return bound
	}
	if rule.has(aware | matches) {
		checkAccepted(call, rule, collation)
		bound = rewriteOwnNodes(bound, call.Args, func(node ir.Expr) ir.Expr { return e.heeding(node, rule, collation) })
	}
	if !rule.has(keeps) {
		return bound
	}
	bound = e.withCollation(bound, collation)
	if call.Name == "str_to_map" {
		return e.call(call.Span, "map_concat", bound) // which refuses keys that are equal under the collation
	}
	return bound
}

// withCollation gives one collation to all the strings of a result, or of the rows of a generator.
func (e env) withCollation(result ir.Expr, collation string) ir.Expr {
	if rows, ok := result.(*builtin.Generator); ok {
		return rows.WithChildren([]ir.Expr{e.withCollation(rows.Array, collation)})
	}
	return e.withCollations(result, types.MapStrings(result.Type(), func(*types.Type) *types.Type { return types.Collated(collation) }))
}

// checkAccepted refuses a collation for which Spark does not define the function.
func checkAccepted(call builtin.Call, rule collationRule, collation string) {
	spec, err := collations.Of(collation)
	reason := ""
	switch {
	case rule.has(binaryOrLowerCase) && collation != collations.LowerCase:
		reason = "it takes only UTF8_BINARY and UTF8_LCASE"
	case err != nil:
		checkAt(call.Span, err)
	case rule.has(searches) && spec.IgnoresAccents && !spec.IgnoresCase:
		reason = "it takes no collation that ignores accents and heeds case"
	case rule.has(matches) && spec.TrimsSpaces:
		reason = "it takes no collation with RTRIM"
	default:
		checkAt(call.Span, spec.CheckSupported())
		return
	}
	check(sqlerr.New("DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE", "%s cannot take %s: %s", call.Name, types.Collated(collation).SQL(), reason).
		At(call.Span).Suggest("choose another with COLLATE"))
}

// rewriteOwnNodes rewrites, from the leaves up, the nodes that binding a call has put around its arguments.
func rewriteOwnNodes(bound ir.Expr, args []ir.Expr, rewrite func(ir.Expr) ir.Expr) ir.Expr {
	if slices.Contains(args, bound) {
		return bound
	}
	return rewrite(tree.MapChildren(bound, func(child ir.Expr) ir.Expr { return rewriteOwnNodes(child, args, rewrite) }))
}

// heeding returns the form of a call of the runtime that goes by a collation.
func (e env) heeding(node ir.Expr, rule collationRule, collation string) ir.Expr {
	call, ok := node.(*ir.Call)
	if !ok {
		return node
	}
	heeding, overloads := *call, e.Binder.Functions.Overloads
	name := strings.TrimPrefix(call.Func.Name, "$")
	switch {
	case rule.has(aware) && strings.HasSuffix(name, "trim") && len(call.Args) == 1:
		// Spaces are the same in all collations.
	case rule.has(aware):
		heeding.Func = overloads("$collated_" + name)[0]
		heeding.Args = append([]ir.Expr{ir.String(collation)}, call.Args...)
	case collation != collations.LowerCase:
	case name == "like":
		heeding.Func = overloads("$lcase_like")[0]
	case collationRules()[name].has(matches):
		heeding.Args = slices.Clone(call.Args)
		heeding.Args[1] = &ir.Call{Span: call.Span, Func: overloads("$lcase_regexp")[0], Args: call.Args[1:2], T: types.String}
	}
	return &heeding
}

// checkCollationsKept refuses a call that has converted a collated argument to other text, and so would ignore its collation.
func checkCollationsKept(call builtin.Call, bound ir.Expr) {
	rewriteOwnNodes(bound, call.Args, func(node ir.Expr) ir.Expr {
		if cast, ok := node.(*ir.Cast); ok && hasCollation(cast.Input) && cast.T.Contains(isString) && !cast.T.HasCollation() {
			check(sqlerr.New("DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE", "%s cannot take %s", call.Name, cast.Input.Type().SQL()).
				At(call.Span).Suggest("to have it go by the bytes, add COLLATE UTF8_BINARY"))
		}
		return node
	})
}

// collatedKey returns the key of map[key]. As in Spark, only a literal takes on the collation of the map's keys.
func (e env) collatedKey(base, key ir.Expr, at ir.Span) ir.Expr {
	if key.Type() == nil || !isString(key.Type()) {
		return key
	}
	wanted := types.String
	if t := base.Type(); t.Kind == types.MapKind {
		wanted = t.Key
	}
	switch {
	case !isString(wanted) || wanted.Collation == key.Type().Collation:
		return key
	case !is[*ir.Literal](key) && !is[*ir.Param](key) && base.Type().Kind == types.MapKind:
		fail(at, "DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE", "the keys of the map are %s, not %s", wanted.SQL(), key.Type().SQL())
	}
	return e.withCollations(key, wanted)
}

// meetBranches gives the results of a CASE one collation. It changes whens in place, and returns the ELSE, which may be nil.
func (e env) meetBranches(at ir.Span, whens []ir.When, otherwise ir.Expr) ir.Expr {
	results := mapSlice(whens, func(when ir.When) ir.Expr { return when.Then })
	if otherwise != nil {
		results = append(results, otherwise)
	}
	results = e.meetCollations(at, results...)
	for i := range whens {
		whens[i].Then = results[i]
	}
	if otherwise == nil {
		return nil
	}
	return results[len(whens)]
}
