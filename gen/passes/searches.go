package passes

import (
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/program"
)

// searches marks the kernels that only search one string for a pattern, so that the runtime can prefilter their rows.
func searches(q *pipeline.Query) {
	for _, outline := range q.Outlines {
		for k := range kernelsOf(outline) {
			if outline.Hot && dependsOnOneString(k) {
				k.Search = searchOf(q, k.Body)
			}
		}
	}
}

// searchOf accepts a call, perhaps its negation, perhaps the test that this is not NULL, and a filter by that.
func searchOf(q *pipeline.Query, body []pipeline.Stmt) *program.Search {
	first, ok := body[0].(*pipeline.Call)
	if !ok || first.Func.Name != "contains" && first.Func.Name != "$wildcards" || !isBuiltin(first.Func) || len(body) < 2 {
		return nil
	}
	search := &program.Search{Wildcards: first.Func.Name == "$wildcards"}
	result := first.Out
	rest := body[1:]
	for _, name := range []string{"$not", "$is_true"} {
		call, ok := rest[0].(*pipeline.Call)
		if ok && call.Func.Name == name && call.Args[0] == result && result.Slot == pipeline.Local && len(rest) > 1 {
			search.Negated = search.Negated || name == "$not"
			result = call.Out
			rest = rest[1:]
		}
	}
	if filter, ok := rest[0].(*pipeline.Filter); !ok || filter.Cond != result || result.Slot != pipeline.Local || len(rest) > 1 {
		return nil
	}
	switch pattern := first.Args[1].(type) {
	case *pipeline.Param:
		search.Pattern = pattern.Arg
	case pipeline.Const:
		search.Pattern = q.Constant(pattern)
	default:
		return nil
	}
	return search
}
