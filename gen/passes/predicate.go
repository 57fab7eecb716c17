package passes

import (
	"maps"
	"slices"

	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// maxPredicated is about as many statements as run in the time that one wrongly guessed branch costs.
const maxPredicated = 24

// predicate gives each small If whose blocks are safe for any row a form that runs both, and chooses among their values.
func predicate(_ *pipeline.Query, k *pipeline.Kernel) {
	for _, v := range k.Variants {
		predicateIn(v.Body)
	}
}

func predicateIn(block []pipeline.Stmt) {
	for _, stmt := range block {
		if branch, ok := stmt.(*pipeline.If); ok && canPredicate(branch) {
			branch.Predicated = flatten(branch)
			continue
		}
		for _, nested := range pipeline.Blocks(stmt) {
			predicateIn(nested)
		}
	}
}

func canPredicate(branch *pipeline.If) bool {
	if pipeline.Size(branch) > maxPredicated {
		return false
	}
	for stmt := range pipeline.All([]pipeline.Stmt{branch}) {
		safe := false
		switch s := stmt.(type) {
		case *pipeline.If, *pipeline.AddTo:
			safe = true
		case *pipeline.Call:
			safe = isSafeForAnyRow(s)
		case *pipeline.Declare:
			safe = s.Var.Slot == pipeline.Local
		case *pipeline.Set:
			layout := s.Var.Type.Layout()
			safe = !s.Var.Nullable && layout != types.StringLayout && layout != types.Float32Layout && layout == s.From.DataType().Layout()
		default:
		}
		if !safe {
			return false
		}
	}
	return true
}

func isSafeForAnyRow(call *pipeline.Call) bool {
	return call.IsHarmless() && !call.Func.Go.MayFail && !call.Func.Go.MayBeNull && call.Out.Slot == pipeline.Local
}

// flattener turns assignments into values. Its replacements hold what each variable has been set to so far.
type flattener struct {
	*rewriter
	assigned []*pipeline.Var
	// guards are the conditions of the open blocks.
	guards []guard
}

type guard struct {
	cond  pipeline.Operand
	holds bool
}

func flatten(branch *pipeline.If) []pipeline.Stmt {
	f := &flattener{rewriter: newRewriter(nil)}
	flat := f.nested(func() {
		f.both(branch)
		for _, v := range f.assigned {
			f.emit(&pipeline.Set{Var: v, From: f.operand(v)})
		}
	})
	outer := live{}
	for _, v := range readsOf([]pipeline.Stmt{branch}) {
		outer[v] = true
	}
	return outer.prune(flat)
}

// both runs each block of a branch, and then chooses the value of each variable that they set.
func (f *flattener) both(branch *pipeline.If) {
	cond := f.operand(branch.Cond)
	before := maps.Clone(f.replaced)
	f.guarded(guard{cond, true}, branch.Then)
	then := f.replaced
	f.replaced = before
	f.guarded(guard{cond, false}, branch.Else)
	for _, v := range f.assigned {
		taken := then[v]
		other := f.operand(v)
		if taken == nil {
			taken = v
		}
		if taken != other {
			f.replaced[v] = f.call(v.Name, "$choose", v.Type, cond, taken, other)
		}
	}
}

func (f *flattener) guarded(g guard, block []pipeline.Stmt) {
	f.guards = append(f.guards, g)
	for _, stmt := range block {
		if branch, ok := stmt.(*pipeline.If); ok {
			f.both(branch)
			continue
		}
		switch s := f.simple(stmt).(type) {
		case *pipeline.Set:
			f.assign(s)
		case *pipeline.AddTo:
			f.add(s)
		default:
			f.emit(s)
		}
	}
	f.guards = f.guards[:len(f.guards)-1]
}

func (f *flattener) assign(s *pipeline.Set) {
	if !slices.Contains(f.assigned, s.Var) {
		f.assigned = append(f.assigned, s.Var)
	}
	f.replaced[s.Var] = s.From
}

// add adds 0 where the row would not have reached the statement.
func (f *flattener) add(s *pipeline.AddTo) {
	for _, g := range f.guards {
		if g.holds {
			s.Value = f.call("addend", "$choose", types.BigInt, g.cond, s.Value, bigint(0))
		} else {
			s.Value = f.call("addend", "$choose", types.BigInt, g.cond, bigint(0), s.Value)
		}
	}
	f.emit(s)
}
