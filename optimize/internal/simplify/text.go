package simplify

import (
	"strings"
	"unicode/utf8"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// SimplifyLike makes a LIKE whose pattern is plain text between optional % signs an equality or a search.
// A pattern with the escape character in it may be invalid, so it stays; any other becomes a match that cannot fail.
func (s Simplifier) SimplifyLike(call *ir.Call) ir.Expr {
	if call.Func.Name != "like" || len(call.Args) != 3 {
		return call
	}
	pattern, knownPattern := text(call.Args[1])
	escape, _ := text(call.Args[2])
	plain := strings.Trim(pattern, "%")
	if !knownPattern || utf8.RuneCountInString(escape) != 1 || strings.Contains(pattern, escape) || !utf8.ValidString(plain) {
		return call
	}
	if strings.ContainsAny(plain, "%_") {
		return &ir.Call{Span: call.Span, Func: s.Functions.Overloads("$wildcards")[0], Args: call.Args[:2], T: call.T}
	}
	name := "contains"
	switch anyStart, anyEnd := strings.HasPrefix(pattern, "%"), strings.HasSuffix(pattern, "%"); {
	case !anyStart && !anyEnd:
		return build.Compare(call.Args[0], ir.Equal, call.Args[1])
	case !anyStart:
		name = "startswith"
	case !anyEnd:
		name = "endswith"
	}
	return &ir.Call{Span: call.Span, Func: s.Functions.Overloads(name)[0], Args: []ir.Expr{call.Args[0], ir.String(plain)}, T: call.T}
}

func text(e ir.Expr) (string, bool) {
	literal, ok := e.(*ir.Literal)
	if !ok || literal.Null || literal.T.Kind != types.StringKind {
		return "", false
	}
	return string(literal.V), true
}

// DropInnerCaseConversion makes upper(lower(x)) upper(x), as Spark does.
func DropInnerCaseConversion(call *ir.Call) ir.Expr {
	if convertsCase(call) && convertsCase(call.Args[0]) {
		return call.WithChildren(call.Args[0].Children())
	}
	return call
}

func convertsCase(e ir.Expr) bool {
	call, ok := e.(*ir.Call)
	return ok && len(call.Args) == 1 && (call.Func.Name == "upper" || call.Func.Name == "lower")
}
