package analyzer

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/frontend/builtin"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Spark converts the members of two rows only if their fields have the same names, which a parameter's never has.
// So where rows hold parameters, as in (ts, id) > (:a, :b), each pair of members is given one type first.

func isWrittenRow(e ir.Expr) bool {
	return e.Type().Kind == types.StructKind && len(builtin.WrittenMembers(e)) > 0
}

// needsPairing reports whether a test, as it is written, has parameters, and sets a row against others of other types.
// The row must be safe to compute once for each of them.
func needsPairing(test, row ir.Expr, others ...ir.Expr) bool {
	differs := func(other ir.Expr) bool { return !other.Type().SameShape(row.Type()) }
	return isWrittenRow(row) && slices.ContainsFunc(others, differs) && ir.Deterministic(row) && tree.Has[*syntax.Param](test)
}

func (e env) comparePaired(at ir.Span, op ir.CompareOp, left, right ir.Expr) ir.Expr {
	left, right = e.pairMembers(at, left, right)
	return e.compare(at, op, left, right)
}

func (e env) pairMembers(at ir.Span, left, right ir.Expr) (ir.Expr, ir.Expr) {
	lefts, rights := slices.Clone(builtin.WrittenMembers(left)), slices.Clone(builtin.WrittenMembers(right))
	if !isWrittenRow(left) || !isWrittenRow(right) || len(lefts) != len(rights) {
		return left, right
	}
	for i := range lefts {
		lefts[i], rights[i] = e.pairMembers(at, lefts[i], rights[i])
		pair := e.compareUnpadded(at, ir.Equal, lefts[i], rights[i]).Children()
		lefts[i], rights[i] = pair[0], pair[1]
	}
	return e.call(at, "struct", lefts...), e.call(at, "struct", rights...)
}
