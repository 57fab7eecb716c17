package lower

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// byEntry gives an expression of one column a kernel of its own, which the runtime can then run once for each entry
// of a string's dictionary, or for each day of a date. It reports false for any other expression.
func (s *stream) byEntry(e ir.Expr) (pipeline.Operand, bool) {
	switch e.(type) {
	case *ir.Call, *ir.Cast, *ir.Case, *ir.HigherOrder, *ir.Compare, *ir.In:
	default:
		return nil, false
	}
	if !s.runsByEntry(e) {
		return nil, false
	}
	before := s.block.stmts
	s.block.stmts = nil
	var result pipeline.Operand
	s.isolated(func() { result = s.expr(e) })
	own := s.block.stmts
	s.block.stmts = before
	// An expression that is cut in pieces may hand on an unfinished list, which means nothing in the next batch.
	if len(own) == 0 || pipeline.Size(own...) > s.KernelSize {
		s.block.stmts = append(before, own...)
		return result, true
	}
	if mustFollow(own, before) {
		s.flush()
	}
	s.steps = append(s.steps, pipeline.Step{Kernels: []*pipeline.Kernel{{Body: own, Whole: true}}})
	return result, true
}

// mustFollow reports whether statements cannot run before an open loop, since that drops rows or sets what they read.
func mustFollow(stmts, open []pipeline.Stmt) bool {
	defined := map[pipeline.Operand]bool{}
	for stmt := range pipeline.All(open) {
		if _, filters := stmt.(*pipeline.Filter); filters {
			return true
		}
		if v := pipeline.Defined(stmt); v != nil {
			defined[v] = true
		}
		if set, ok := stmt.(*pipeline.Set); ok {
			defined[set.Var] = true
		}
	}
	for stmt := range pipeline.All(stmts) {
		if slices.ContainsFunc(pipeline.Operands(stmt), func(operand pipeline.Operand) bool { return defined[operand] }) {
			return true
		}
	}
	return false
}

func (s *stream) runsByEntry(e ir.Expr) bool {
	// Within a branch or a loop, a kernel cannot end.
	if !s.hot || s.isolating || s.block.outer != nil {
		return false
	}
	only := s.onlyColumn(e)
	switch {
	case only == nil:
		return false
	case only.Type.Kind == types.DateKind:
		return tree.Exists(e, outweighsDayLookup)
	default:
		return isText(only.Type) && tree.Exists(e, outweighsLookup)
	}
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
	only := s.onlyColumn(e)
	return only != nil && isText(only.Type)
}

// onlyColumn returns the value in a slot that alone decides e, or nil.
func (s *stream) onlyColumn(e ir.Expr) (only *pipeline.Var) {
	for column := range ir.Uses(e) {
		v, isVar := s.row[column].(*pipeline.Var)
		if !isVar || only != nil && only != v || v.Slot == pipeline.Local || v.Mutable {
			return nil
		}
		only = v
	}
	if !ir.Deterministic(e) {
		return nil
	}
	return only
}

func isText(t *types.Type) bool { return t.Kind == types.StringKind || t.Kind == types.BinaryKind }

// outweighsLookup is false for the nodes that cost no more than finding an earlier result does.
func outweighsLookup(e ir.Expr) bool {
	switch e := e.(type) {
	case *ir.Call:
		return true
	case *ir.Cast:
		return !isText(e.T)
	case *ir.Compare, *ir.In:
		return isText(e.Children()[0].Type())
	default:
		return false
	}
}

// outweighsDayLookup is outweighsLookup for a date. To some calls that is no more than a number of days.
func outweighsDayLookup(e ir.Expr) bool {
	switch e := e.(type) {
	case *ir.Call:
		return !slices.Contains([]string{"date_add", "date_sub", "datediff", "unix_date", ir.InSet}, e.Func.Name)
	case *ir.Cast:
		return e.Input.Type().Kind == types.DateKind
	default:
		return false
	}
}
