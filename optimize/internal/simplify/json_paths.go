package simplify

import (
	"slices"
	"strconv"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// mostSharedPaths bounds the paths of one pass, since each of their calls spells them all.
const mostSharedPaths = 64

// ShareJSONPaths makes an operator's calls of get_json_object on one text fields of one call, which reads the text once
// for all their paths. None of them can fail, so it does no harm to find a path whose branch is not taken.
// A text that is not deterministic differs from call to call, so it is not shared.
func (s Simplifier) ShareJSONPaths(plan ir.Plan) ir.Plan {
	pathsByText := map[string][]string{}
	for _, e := range plan.Exprs() {
		for node := range tree.All(e) {
			if key, path, ok := jsonPath(node); ok && !slices.Contains(pathsByText[key], path) {
				pathsByText[key] = append(pathsByText[key], path)
			}
		}
	}
	if len(pathsByText) == 0 {
		return plan
	}
	share := func(e ir.Expr) ir.Expr {
		key, path, ok := jsonPath(e)
		paths := pathsByText[key]
		if !ok || len(paths) < 2 {
			return e
		}
		at := slices.Index(paths, path)
		first := at - at%mostSharedPaths
		all := s.getAll(e.(*ir.Call), paths[first:min(first+mostSharedPaths, len(paths))])
		return &ir.GetField{Span: e.Where(), Input: all, Index: at - first}
	}
	// Parents come first, so that a text is still spelt as it was when its paths were gathered.
	return ir.MapExprs(plan, func(e ir.Expr) ir.Expr { return tree.TransformDown(e, share) })
}

// jsonPath returns the key of the text and the path, if e is get_json_object with a constant path.
func jsonPath(e ir.Expr) (key, path string, ok bool) {
	call, ok := e.(*ir.Call)
	if !ok || call.Func.Name != "$get_json_object" {
		return "", "", false
	}
	path, ok = text(call.Args[1])
	return ir.Key(call.Args[0]), path, ok && ir.Deterministic(call.Args[0])
}

// getAll returns the call that finds all the paths in the text of get.
func (s Simplifier) getAll(get *ir.Call, paths []string) *ir.Call {
	cells := make([]value.Cell, len(paths))
	fields := make([]types.Field, len(paths))
	for i, path := range paths {
		cells[i] = value.Some(path)
		fields[i] = types.Field{Name: "c" + strconv.Itoa(i), Type: types.String, Nullable: true}
	}
	list := &ir.Literal{T: types.Array(types.String, false), Cell: value.Some(value.ListOf(cells...))}
	return &ir.Call{Span: get.Span, Func: s.Functions.Overloads("$get_json_objects")[0],
		Args: []ir.Expr{get.Args[0], list}, T: types.Struct(fields...)}
}
