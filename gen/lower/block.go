package lower

import (
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// block is statements under construction, and the values that they have computed. A value is reused in the block
// that computed it and in those within, so it is computed once, and never outside the branch that guards it.
type block struct {
	outer    *block
	stmts    []pipeline.Stmt
	computed map[string]pipeline.Operand
}

func (s *stream) emit(stmt pipeline.Stmt) { s.block.stmts = append(s.block.stmts, stmt) }

// nested returns the statements that build emits.
func (s *stream) nested(build func()) []pipeline.Stmt {
	inner := &block{outer: s.block}
	s.block = inner
	build()
	s.block = inner.outer
	return inner.stmts
}

// once returns the value known by key, computing it if no enclosing block has.
func (s *stream) once(key string, compute func() pipeline.Operand) pipeline.Operand {
	for b := s.block; b != nil; b = b.outer {
		if operand, ok := b.computed[key]; ok {
			return operand
		}
	}
	operand := compute()
	if s.block.computed == nil {
		s.block.computed = map[string]pipeline.Operand{}
	}
	s.block.computed[key] = operand
	return operand
}

// variable declares a mutable variable, which is nullable once something nullable is assigned to it.
func (s *stream) variable(name string, t *types.Type) *pipeline.Var {
	v := &pipeline.Var{Name: name, Type: t, Mutable: true, Slot: pipeline.Local}
	s.emit(&pipeline.Declare{Var: v})
	return v
}

func (s *stream) set(v *pipeline.Var, from pipeline.Operand) {
	v.Nullable = v.Nullable || from.MayBeNull()
	s.emit(&pipeline.Set{Var: v, From: from})
}

// when emits a branch. otherwise may be nil.
func (s *stream) when(cond pipeline.Operand, then, otherwise func()) {
	if v, ok := cond.(*pipeline.Var); ok && v.Mutable {
		cond = s.op("$is_true", types.Boolean, cond) // a copy, since a branch may set v and be cut in two
	}
	branch := &pipeline.If{Cond: cond, Then: s.nested(then)}
	if otherwise != nil {
		branch.Else = s.nested(otherwise)
	}
	s.emit(branch)
}

// choose returns the value of one of two branches.
func (s *stream) choose(t *types.Type, cond pipeline.Operand, then, otherwise func() pipeline.Operand) pipeline.Operand {
	result := s.variable("result", t)
	s.when(cond, func() { s.set(result, then()) }, func() { s.set(result, otherwise()) })
	return result
}

func (s *stream) while(test func() pipeline.Operand, body func()) {
	loop := &pipeline.While{}
	loop.Test = s.nested(func() { loop.Cond = test() })
	loop.Body = s.nested(body)
	s.emit(loop)
}

func constant[T value.Fixed](t *types.Type, v T) pipeline.Const {
	return pipeline.Const{Type: t, Cell: value.Some(value.Pack(v))}
}

func null(t *types.Type) pipeline.Const { return pipeline.Const{Type: t, Cell: value.Null} }

func boolean(v bool) pipeline.Const { return constant(types.Boolean, v) }

func integer(v int) pipeline.Const { return constant(types.Int, int32(v)) }

func isNullConst(operand pipeline.Operand) bool {
	c, ok := operand.(pipeline.Const)
	return ok && c.Null
}
