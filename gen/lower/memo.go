package lower

import (
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// byEntry gives an expression of one string column a kernel of its own, which the runtime can then run once for each
// entry of that column's dictionary. It reports false for any other expression.
func (s *stream) byEntry(e ir.Expr) (pipeline.Operand, bool) {
	switch e.(type) {
	case *ir.Call, *ir.Cast, *ir.Case, *ir.HigherOrder:
	default:
		return nil, false
	}
	// Within a branch or a loop, a kernel cannot end.
	if !s.hot || s.isolating || s.block.outer != nil || !s.readsOneString(e) || !tree.Exists(e, outweighsLookup) {
		return nil, false
	}
	before := s.block.stmts
	s.block.stmts = nil
	var result pipeline.Operand
	s.isolated(func() { result = s.expr(e) })
	own := s.block.stmts
	s.block.stmts = before
	// An expression that is cut in pieces may hand on a draft, which means nothing in the next batch.
	if len(own) == 0 || size(own...) > s.KernelSize {
		s.block.stmts = append(before, own...)
		return result, true
	}
	s.flush()
	s.drafts = append(s.drafts, draft{stmts: own, whole: true})
	return result, true
}

// isolated keeps the expressions that build emits in one kernel.
func (s *stream) isolated(build func()) {
	was := s.isolating
	s.isolating = true
	build()
	s.isolating = was
}

// readsOneString reports whether e depends on nothing but one column that may arrive as codes.
func (s *stream) readsOneString(e ir.Expr) bool {
	var only *pipeline.Var
	for column := range ir.Uses(e) {
		v, isVar := s.row[column].(*pipeline.Var)
		if !isVar || only != nil && only != v || v.Slot == pipeline.Local || v.Mutable || !isText(v.Type) {
			return false
		}
		only = v
	}
	return only != nil && ir.Deterministic(e)
}

func isText(t *types.Type) bool { return t.Kind == types.StringKind || t.Kind == types.BinaryKind }

// outweighsLookup is false for the nodes that cost no more than finding an earlier result does.
func outweighsLookup(e ir.Expr) bool {
	switch e := e.(type) {
	case *ir.Call:
		return true
	case *ir.Cast:
		return !isText(e.T)
	default:
		return false
	}
}
