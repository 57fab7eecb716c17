package passes

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/internal/registry"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// rewriter copies statements, with some variables replaced. It leaves out the branches that a constant rules out.
type rewriter struct {
	replaced map[*pipeline.Var]pipeline.Operand
	// visit is given the copy of each statement that has no block, and emits what takes its place.
	visit func(stmt pipeline.Stmt)
	// scope identifies the open block.
	scope *[]pipeline.Stmt
	// definitions has the calls that have been emitted.
	definitions map[*pipeline.Var]*pipeline.Call
}

func newRewriter(visit func(pipeline.Stmt)) *rewriter {
	return &rewriter{replaced: map[*pipeline.Var]pipeline.Operand{}, visit: visit, definitions: map[*pipeline.Var]*pipeline.Call{}}
}

func (r *rewriter) emit(stmt pipeline.Stmt) {
	if call, ok := stmt.(*pipeline.Call); ok {
		r.definitions[call.Out] = call
	}
	*r.scope = append(*r.scope, stmt)
}

// nested returns the statements that build emits.
func (r *rewriter) nested(build func()) []pipeline.Stmt {
	outer := r.scope
	inner := new([]pipeline.Stmt)
	r.scope = inner
	build()
	r.scope = outer
	return *inner
}

func (r *rewriter) block(stmts []pipeline.Stmt) []pipeline.Stmt {
	return r.nested(func() { r.copy(stmts) })
}

func (r *rewriter) copy(stmts []pipeline.Stmt) {
	for _, stmt := range stmts {
		switch s := stmt.(type) {
		case *pipeline.If:
			r.branch(s)
		case *pipeline.While:
			test := r.block(s.Test)
			r.emit(&pipeline.While{Test: test, Cond: r.operand(s.Cond), Body: r.block(s.Body)})
		default:
			r.visit(r.simple(stmt))
		}
	}
}

func (r *rewriter) branch(s *pipeline.If) {
	switch cond := r.operand(s.Cond); cond {
	case boolean(true):
		r.copy(s.Then)
	case boolean(false):
		r.copy(s.Else)
	default:
		r.emit(&pipeline.If{Cond: cond, Then: r.block(s.Then), Else: r.block(s.Else)})
	}
}

// simple copies a statement that has no block.
func (r *rewriter) simple(stmt pipeline.Stmt) pipeline.Stmt {
	switch s := stmt.(type) {
	case *pipeline.Call:
		return &pipeline.Call{Invocation: r.invocation(s.Invocation), Out: s.Out, Try: s.Try}
	case *pipeline.Accumulate:
		return &pipeline.Accumulate{Invocation: r.invocation(s.Invocation), Name: s.Name, State: s.State, Group: r.variable(s.Group)}
	case *pipeline.AddTo:
		return &pipeline.AddTo{Subtotal: s.Subtotal, Value: r.operand(s.Value), Group: r.variable(s.Group)}
	case *pipeline.Declare:
		return &pipeline.Declare{Var: s.Var}
	case *pipeline.Set:
		return &pipeline.Set{Var: s.Var, From: r.operand(s.From)}
	case *pipeline.Filter:
		return &pipeline.Filter{Cond: r.operand(s.Cond)}
	case *pipeline.If, *pipeline.While:
	}
	panic("a statement with blocks is not simple")
}

func (r *rewriter) invocation(call pipeline.Invocation) pipeline.Invocation {
	call.Args = slices.Clone(call.Args)
	for i, arg := range call.Args {
		call.Args[i] = r.operand(arg)
	}
	return call
}

func (r *rewriter) operand(operand pipeline.Operand) pipeline.Operand {
	if v, ok := operand.(*pipeline.Var); ok && r.replaced[v] != nil {
		return r.replaced[v]
	}
	return operand
}

// variable is operand for one that can only have been replaced by another, or that is nil.
func (r *rewriter) variable(v *pipeline.Var) *pipeline.Var { return r.operand(v).(*pipeline.Var) }

// builtin returns a call of one of the compiler's own functions, which takes its arguments as they are and cannot fail.
func builtin(name string, result *types.Type, args ...pipeline.Operand) pipeline.Invocation {
	argTypes := make([]*types.Type, len(args))
	for i, arg := range args {
		argTypes[i] = arg.DataType()
	}
	f := registry.Overload(name, argTypes, result)
	return pipeline.Invocation{Instance: pipeline.Instance{Func: f, TypeArgs: pipeline.TypeArgsOf(f.Go, argTypes, result)}, Args: args}
}

// call emits such a call, and returns the variable of that name that it defines.
func (r *rewriter) call(variable, function string, result *types.Type, args ...pipeline.Operand) *pipeline.Var {
	call := &pipeline.Call{Invocation: builtin(function, result, args...)}
	call.Out = &pipeline.Var{Name: variable, Type: result, Nullable: mayGiveNull(call), Slot: pipeline.Local}
	r.emit(call)
	return call.Out
}

func isBuiltin(f *ir.Function) bool { return slices.Contains(registry.Builtins.Overloads(f.Name), f) }

func mayGiveNull(call *pipeline.Call) bool {
	for i, arg := range call.Args {
		if arg.MayBeNull() && !call.Func.Go.Argument(i).Optional {
			return true
		}
	}
	return call.Try || call.Func.Go.MayBeNull
}

func boolean(v bool) pipeline.Operand {
	return pipeline.Const{Type: types.Boolean, Cell: value.Some(value.Pack(v))}
}

func bigint(v int64) pipeline.Operand {
	return pipeline.Const{Type: types.BigInt, Cell: value.Some(value.Pack(v))}
}

func isMutable(operand pipeline.Operand) bool {
	v, ok := operand.(*pipeline.Var)
	return ok && v.Mutable
}

// has reports whether a block, or one within it, has a statement of type S that passes a test, which may be nil.
func has[S pipeline.Stmt](block []pipeline.Stmt, test func(S) bool) bool {
	for stmt := range pipeline.All(block) {
		if s, ok := stmt.(S); ok && (test == nil || test(s)) {
			return true
		}
	}
	return false
}

// refine offers improve the variant for batches with no NULLs, and perhaps that for the others. It returns a better form, or nil.
func refine(k *pipeline.Kernel, alsoWithNulls bool, improve func(*pipeline.Variant) *pipeline.Variant) {
	chosen := []*pipeline.Variant{k.Variants[0]}
	withNulls := k.Variants[slices.IndexFunc(k.Variants, func(v *pipeline.Variant) bool { return len(v.NotNull) == 0 })]
	if withNulls != chosen[0] && alsoWithNulls {
		chosen = append(chosen, withNulls)
	}
	for _, old := range chosen {
		better := improve(old)
		at := slices.Index(k.Variants, old)
		switch {
		case better == nil:
		case better.FewGroups || old.IsEmpty() && !better.IsEmpty(): // many batches will still need the old one
			k.Variants = slices.Insert(k.Variants, at, better)
		default:
			k.Variants[at] = better
		}
	}
}
